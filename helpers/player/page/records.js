// The run's records, as packing.py wrote them, and look-ups in them.

function unpack(entries) {
  const values = [];
  for (const entry of entries) {
    values.push(Array.isArray(entry) ? assemble(entry[0], entry.slice(1).map((place) => values[place])) : entry);
  }
  return values.at(-1);
}

function assemble(kind, parts) {
  const [LIST, LINES, RECORD] = [0, 1, 2];
  if (kind === LIST) return parts;
  if (kind === LINES) return parts.join("\n");
  if (kind === RECORD) return Object.fromEntries(parts[0].map((key, i) => [key, parts[i + 1]]));
  return parts.flatMap((key, i) => (i % 2 ? [] : [[key, parts[i + 1]]]));
}

// How many items of a list in order of time have come by `time`.
function countBy(time, items, timeOf = (item) => item.at) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (timeOf(items[middle]) <= time) low = middle + 1;
    else high = middle;
  }
  return low;
}

const inOrder = (items, timeOf = (item) => item.at) => [...items].sort((a, b) => timeOf(a) - timeOf(b));
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const dueOf = (decision) => Math.max(decision.at, decision.about ?? decision.at);
const groupOf = (actor) => actor.group || actor.name;

const run = Object.fromEntries(unpack(JSON.parse(document.getElementById("records").textContent)));
const places = new Map(run.places.map((place) => [place.name, place]));
const actors = new Map(run.actors.map((actor) => [actor.name, actor]));
const groups = [...new Set(run.actors.map(groupOf))];
const titles = new Map(run.titles);
const talks = run.talks.filter((talk) => talk.lines.length);
const lines = inOrder(
  talks.flatMap((talk) => talk.lines.map((line, i) => ({ ...line, talk, until: talk.lines[i + 1]?.at ?? talk.until }))),
);
for (const actor of run.actors) actor.decisions = inOrder(actor.decisions, dueOf);

const titleOf = (decision) => titles.get(decision.kind) ?? decision.kind;
const involves = (actor, beat) => (beat.talk?.people ?? [beat.who]).includes(actor?.name);
const linesAt = (time) => lines.filter((line) => line.at <= time && time < line.until);
const currentDecision = (actor, time) => actor.decisions.findLast((made) => !run.asides.includes(made.kind) && dueOf(made) <= time);

// Where an actor is, in the map's own units. `place` is null on the way, and `passed` counts its track so far.
function whereIs(actor, time) {
  const passed = Math.max(1, countBy(time, actor.track, (stop) => stop[0]));
  const [left, here] = actor.track[passed - 1];
  const [arrives, there] = actor.track[passed] ?? [Infinity, here];
  const share = here === there || time <= left ? 0 : (time - left) / (arrives - left);
  const [from, to] = [places.get(here), places.get(there)];
  return { x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y), place: share ? null : from, passed };
}
