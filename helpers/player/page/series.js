// Numbers and texts that change: their values at a time, and the colours that follow them.

const RAMP = [[68, 1, 84], [59, 82, 139], [33, 145, 140], [94, 201, 98], [253, 231, 37]]; // viridis
const UNKNOWN = ["#e9e5da", "#1f2630"];
const MOST_COLOURS = 12; // of texts; with more, they are only shown

const valueAt = (points, time) => points[countBy(time, points, (point) => point[0]) - 1]?.[1];
const written = (value) => (typeof value === "number" ? value.toLocaleString("en", value ** 2 < 1 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 2 }) : value);

// The series of one name: the world's, or those of all the actors. `own` has each one's points.
function measureOf(series) {
  const [{ name, who }] = series;
  const values = [...new Set(series.flatMap(({ options, points }) => [...options, ...points.map((point) => point[1])]))];
  const numeric = values.every((value) => typeof value === "number");
  if (numeric) values.sort((a, b) => a - b);
  const own = new Map(series.map((each) => [each.who, inOrder(each.points, (point) => point[0])]));
  return { name, shared: !who, numeric, values, own, coloured: !!who && (numeric || values.length <= MOST_COLOURS) };
}

const measures = [true, false].flatMap((shared) => {
  const series = run.series.filter((each) => !each.who === shared && each.points.length);
  return [...new Set(series.map((each) => each.name))].map((name) => measureOf(series.filter((each) => each.name === name)));
});
const firstColour = measures.find((measure) => !measure.shared && measure.name === run.colour) ?? null;
const valueOf = (measure, actor, time) => valueAt(measure?.own.get(actor.name) ?? [], time);

function valuesOf(actor, time) {
  const known = measures.map((measure) => [measure.name, valueOf(measure, actor, time)]).filter(([, value]) => value !== undefined);
  return known.map(([name, value]) => [name, written(value)]);
}

// The colour at a share of the way along the ramp, and an ink that reads on it.
function onRamp(share) {
  const step = Math.min(Math.floor(share * 4), 3);
  const mixed = RAMP[step].map((part, i) => Math.round(part + (RAMP[step + 1][i] - part) * (share * 4 - step)));
  return [`rgb(${mixed})`, share < 0.48 ? "#fff" : "#111"];
}

// Texts lie along the ramp in the order in which they were offered.
function paintFor(measure, value) {
  if (value === undefined || !measure.coloured) return UNKNOWN;
  const { numeric, values } = measure;
  const [way, whole] = numeric ? [value - values[0], values.at(-1) - values[0]] : [values.indexOf(value), values.length - 1];
  return onRamp(whole ? way / whole : 0.5);
}
