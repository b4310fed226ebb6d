// The run's time: how it is written, where it lies on the slider, and how fast it passes.

const IN_STEPS = run.clock === "steps";
const TICK = IN_STEPS ? 1 : 5; // what an arrow key moves by
const PACE = IN_STEPS ? run.pace : 7; // of the run's time in a second
const HURRY = 5; // times faster between the tellings of a fact that is followed
const [FIRST, LAST] = [run.spans[0].start, run.spans.at(-1).end];

const spanAt = (time) => run.spans.find((span) => time < span.end) ?? run.spans.at(-1);
const played = (time) => clamp(time, spanAt(time).start, LAST); // a time between two spans becomes the next one's start
const offsetOf = (time) => run.spans.reduce((sum, span) => sum + clamp(time, span.start, span.end) - span.start, 0);
const LENGTH = offsetOf(LAST);

function timeAt(offset) {
  for (const span of run.spans) {
    if (offset < span.end - span.start) return span.start + offset;
    offset -= span.end - span.start;
  }
  return LAST;
}

function hourOf(time) {
  const step = Math.floor(Math.min(time, LAST - 1));
  if (IN_STEPS) return run.steps[step] ?? `step ${step}`;
  const [hour, minute] = [Math.floor(time / 60) % 24, Math.floor(time % 60)];
  return `${hour % 12 || 12}:${String(minute).padStart(2, "0")}\u00a0${hour < 12 ? "am" : "pm"}`;
}

const dateOf = (time) => `${spanAt(time).name} ${hourOf(time)}`.trim();

// Where the arrow keys stop: at each tick, and at each line of a talk.
function stops() {
  const ticks = run.spans.flatMap(({ start, end }) =>
    Array.from({ length: Math.ceil((end - start) / TICK) }, (_, i) => start + i * TICK));
  return [...ticks, ...lines.map((line) => line.at), LAST];
}

// The nearest of some times after this one, or with a `way` of -1 before it.
function nextOf(times, time, way) {
  const ahead = times.map(played).filter((other) => (other - time) * way > 0);
  return ahead.reduce((best, other) => ((other - best) * way < 0 ? other : best), way > 0 ? LAST : FIRST);
}

// A beat is a line or an event. Those of one moment come in turn, while the clock stands still.
const beats = inOrder([...run.events, ...lines]);
beats.forEach((beat, number) => Object.assign(beat, { number, time: played(beat.at) }));

for (const fact of run.facts) {
  fact.beats = inOrder(fact.tellings).filter((told) => told.teller || told.at > FIRST).map((told) =>
    lines.find((line) => line.at === told.at && line.speaker === told.teller) ??
    { at: told.at, time: played(told.at), who: told.who, title: "comes to know it.", text: told.words });
  fact.beats = [...new Set(fact.beats)];
}
for (const actor of run.actors) actor.beats = beats.filter((beat) => involves(actor, beat));

// The beats of the fact or the actor that is followed, or else all.
const heeded = ({ fact, actor }) => (fact ?? actor)?.beats ?? beats;

function nextBeat(among, { time, beat }, way) {
  if (among.includes(beat)) return among[among.indexOf(beat) + way];
  return way > 0 ? among.find((other) => other.time >= time) : among.findLast((other) => other.time < time);
}

const secondsToRead = (line) => clamp(line.words.length / 18, 2, 15);

// The time after some seconds of play. It stops at each line that is heeded, for long enough to read it.
function advanced(state, seconds) {
  const { time, beat, read } = state;
  if (beat?.talk && read + seconds < secondsToRead(beat)) return { time, beat, read: read + seconds };
  const next = nextBeat(heeded(state).filter((each) => each.talk || each === beat), state, 1);
  const reached = time + (state.fact ? HURRY : 1) * PACE * seconds;
  if (next && next.time <= reached) return { time: next.time, beat: next, read: 0 };
  return { time: played(reached), beat: null, read: 0 };
}
