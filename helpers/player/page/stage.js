// What moves over the map: the actors, their words, their trails, and the way that a fact took.

const FEW = run.actors.length <= 8; // so few are drawn large, and in a town with their names
const TOKEN = FEW ? 2.3 : run.actors.length <= 30 ? 1.7 : 1.3; // ems across
const tokens = new Map();

function makeTokens(choose) {
  byId("tokens").style.setProperty("--token", `${TOKEN}em`);
  byId("tokens").classList.toggle("few", FEW && BUILT_UP);
  byId("tokens").classList.toggle("roomy", BUILT_UP); // at a corner, a name would hide the signposts
  for (const actor of run.actors) {
    const attributes = { "aria-label": actor.name, style: paintOf(actor), onclick: () => choose(actor) };
    const element = html("button.token", attributes, face(actor), html("span.name", {}, actor.name));
    tokens.set(actor, { element, offset: [0, 0], point: [0, 0] });
    byId("tokens").append(element);
  }
}

// Where the i-th of a crowd stands, in ems from its place: in rows before a building, and in rings round a corner.
function standing(i, count, place) {
  if (place.kind !== "corner") {
    const [across, gap] = [FEW ? 5 : count > 12 ? 10 : 6, FEW ? 3.7 : TOKEN * 1.08];
    const row = Math.floor(i / across);
    const inRow = Math.min(across, count - row * across);
    return [((i % across) - (inRow - 1) / 2) * gap, 1.5 + row * gap];
  }
  for (let radius = 1.1 + TOKEN / 2; ; radius += TOKEN * 0.85) {
    const room = Math.floor((2 * Math.PI * radius) / (TOKEN * 0.95));
    const angle = (2 * Math.PI * i) / room - Math.PI * 0.75;
    if (i < room) return [radius * Math.cos(angle), radius * Math.sin(angle)];
    i -= room;
  }
}

// Those on one stretch of road go in a huddle, so that none is hidden.
const huddled = (i) => [Math.cos(i * 2.4), Math.sin(i * 2.4)].map((part) => part * Math.sqrt(i) * TOKEN * 0.6);

function drawTokens({ time, actor: chosen, fact, playing }, spoken) {
  const talking = spoken.flatMap((line) => line.talk.people).map((name) => actors.get(name));
  const knowing = new Set(fact?.tellings.filter((told) => told.at <= time).map((told) => told.who));
  const crowds = new Map();
  for (const actor of new Set([...talking, ...run.actors])) {
    const spot = whereIs(actor, time);
    const key = spot.place ?? `${spot.x},${spot.y}`;
    crowds.set(key, [...(crowds.get(key) ?? []), [actor, spot]]);
  }
  for (const crowd of crowds.values()) {
    crowd.forEach(([actor, spot], i) => {
      const token = tokens.get(actor);
      token.place = spot.place;
      token.aim = spot.place ? standing(i, crowd.length, spot.place) : huddled(i);
      token.offset = token.offset.map((now, axis) => now + (token.aim[axis] - now) * (playing ? 0.2 : 1));
      token.point = onScreen(spot).map((part, axis) => part + token.offset[axis] * view.em);
      token.element.style.translate = `${token.point[0].toFixed(1)}px ${token.point[1].toFixed(1)}px`;
      token.element.classList.toggle("chosen", actor === chosen);
      token.element.classList.toggle("speaking", spoken.some((line) => line.speaker === actor.name));
      token.element.classList.toggle("knows", knowing.has(actor.name));
      token.element.classList.toggle("faint", fact ? !knowing.has(actor.name) : run.trails && !!chosen && actor !== chosen);
    });
  }
}

function trail(actor, time, chosen) {
  const spot = whereIs(actor, time);
  const d = pathThrough([...actor.track.slice(0, spot.passed).map(([, name]) => places.get(name)), spot]);
  const aside = chosen ? 0 : ((groups.indexOf(groupOf(actor)) + 0.5) / groups.length - 0.5) * view.em;
  const transform = `translate(${aside} ${-aside})`;
  return svg("path", { class: chosen ? "trail chosen" : "trail", style: paintOf(actor), d, transform });
}

// An arc from the teller to the hearer, wherever they are now.
function arrow(told) {
  const [[x0, y0], [x1, y1]] = [told.teller, told.who].map((name) => tokens.get(actors.get(name)).point);
  const length = Math.hypot(x1 - x0, y1 - y0) || 1;
  const bow = (Math.max(length / 5, 5.5 * view.em) / length) * (x1 < x0 ? -1 : 1);
  const [x, y] = [(x0 + x1) / 2 + (y1 - y0) * bow, (y0 + y1) / 2 - (x1 - x0) * bow];
  const angle = Math.atan2(y1 - y, x1 - x);
  const back = (ems) => [x1 - Math.cos(angle) * ems * view.em, y1 - Math.sin(angle) * ems * view.em];
  const tip = `translate(${back(TOKEN / 2 + 0.25)}) rotate(${(angle * 180) / Math.PI}) scale(${view.em / 10})`;
  return [
    svg("path", { class: "told", d: `M${x0},${y0}Q${x},${y} ${back(TOKEN / 2 + 0.9)}` }),
    svg("path", { class: "tip", d: "M0 0l-10-5v10z", transform: tip }),
  ];
}

// The chance of each way out, written on it.
function signposts(actor, decision) {
  const [from, chances] = [whereIs(actor, dueOf(decision)), new Map(decision.chances)];
  return decision.leads_to.map(([option, name]) => {
    const to = places.get(name);
    const transform = `translate(${onScreen({ x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 })})`;
    const plate = svg("rect", { x: "-1.9em", y: "-0.85em", width: "3.8em", height: "1.7em", rx: "0.85em" });
    const attributes = { class: option === decision.answer ? "sign taken" : "sign", style: paintOf(actor), transform };
    return svg("g", attributes, plate, svg("text", { y: "0.35em" }, percent(chances.get(option) ?? 0)));
  });
}

function drawMarks({ time, actor: chosen, fact, pinned }) {
  const trailed = run.trails ? (chosen ? [chosen] : run.actors) : [];
  const decision = chosen && (pinned ?? currentDecision(chosen, time));
  byId("trails").replaceChildren(...trailed.map((actor) => trail(actor, time, actor === chosen)));
  byId("marks").replaceChildren(
    ...(fact?.tellings ?? []).filter((told) => told.teller && told.at <= time).flatMap(arrow),
    ...(decision ? signposts(chosen, decision) : []),
  );
}

const overlap = (a, b) =>
  Math.max(0, Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x)) *
  Math.max(0, Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y));

// Each bubble goes beside its place, where it hides least. What finds no room is still in the panel.
function placeBubbles(spoken) {
  const { em } = view;
  const around = (place) => {
    const [x, y] = onScreen(place);
    const crowd = [...tokens.values()].filter((token) => token.place === place).map((token) => token.aim);
    const half = Math.max(3.5, ...crowd.map(([across]) => across + TOKEN));
    const depth = Math.max(1, ...crowd.map(([, down]) => down + TOKEN * 1.2));
    return { x: x - half * em, y: y - 4.5 * em, width: 2 * half * em, height: (4.5 + depth) * em };
  };
  const busy = spoken.map((line) => around(places.get(line.talk.place)));
  const all = BUILT_UP ? run.places.map(around) : [];
  const placed = [];
  [...byId("bubbles").children].forEach((bubble, i) => {
    const [width, height, own] = [bubble.offsetWidth, bubble.offsetHeight, busy[i]];
    const xs = [own.x + (own.width - width) / 2, own.x + own.width + em, own.x - width - em];
    const ys = [own.y + (own.height - height) / 2, own.y - height, own.y + own.height + em / 2];
    const boxes = ys.flatMap((y) => xs.map((x) => (
      { x: clamp(x, 4, view.width - width - 4), y: clamp(y, 4, view.height - height - 4), width, height })));
    const hidden = (box, others) => others.reduce((sum, other) => sum + overlap(box, other), 0);
    const away = (box) => Math.hypot(box.x - xs[0], box.y - ys[0]) * em * 6;
    const cost = (box) => 50 * hidden(box, placed) + 8 * hidden(box, busy) + hidden(box, all) + away(box);
    const [best] = inOrder(boxes, cost);
    bubble.hidden = hidden(best, placed) > 0;
    bubble.style.translate = `${best.x}px ${best.y}px`;
    bubble.box = best;
    if (!bubble.hidden) placed.push(best);
  });
}

function drawBubbles({ actor: chosen, fact }, spoken, open) {
  const heeded = fact ? spoken.filter((line) => carries(fact, line)) : spoken;
  const shown = inOrder(heeded, (line) => (line.talk.people.includes(chosen?.name) ? 0 : 1)).slice(0, view.width < 560 ? 1 : 3);
  const before = byId("bubbles").shown;
  refresh(byId("bubbles"), [view.version, ...shown], () => shown.map((line) => {
    const listeners = line.talk.people.filter((name) => name !== line.speaker).join(", ");
    const attributes = { style: paintOf(actors.get(line.speaker)), onclick: () => open(line.speaker, line.at) };
    return html("button.bubble", attributes, html("small", {}, html("b", {}, line.speaker), ` to ${listeners}`), html("span", {}, line.words));
  }));
  if (byId("bubbles").shown !== before) placeBubbles(shown);
  [...byId("bubbles").children].forEach(({ box, hidden }, i) => {
    const speaker = actors.get(shown[i].speaker);
    const [x, y] = tokens.get(speaker).point;
    const d = `M${x},${y}L${clamp(x, box.x + view.em, box.x + box.width - view.em)},${box.y + box.height / 2}`;
    if (!hidden) byId("marks").append(svg("path", { class: "tail", style: paintOf(speaker), d }));
  });
}

function drawStage(state, open) {
  const spoken = linesAt(state.time);
  drawTokens(state, spoken);
  drawMarks(state);
  drawBubbles(state, spoken, open);
}
