// The run's time: how it is written, where it lies on the slider, and how fast it passes.

const IN_STEPS = run.clock === "steps";
const TICK = IN_STEPS ? 1 : 5; // what an arrow key moves by
const PACE = IN_STEPS ? 0.6 : 7; // of the run's time in a second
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
  if (IN_STEPS) return `step ${Math.floor(Math.min(time, LAST - 1))}`;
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

// The time after some seconds of play. It never leaps over a line, and each line lasts long enough to be read.
function advanced(time, seconds, fact) {
  const heeded = fact ? lines.filter((line) => carries(fact, line)) : lines;
  const spoken = heeded.filter((line) => line.at <= time && time < line.until);
  const paces = spoken.map((line) => (line.until - line.at) / clamp(line.words.length / 22, 2, 7));
  const pace = Math.min(fact ? HURRY * PACE : PACE, ...paces);
  return played(Math.min(time + pace * seconds, heeded[countBy(time, heeded)]?.at ?? LAST));
}
