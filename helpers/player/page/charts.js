// A gauge and a chart for each number that changes, and the shares of each answer. They are 100 units each way.

const across = (time) => (100 * offsetOf(time)) / LENGTH;
const MIDDLE = IN_STEPS ? 0.5 : 0; // a step's value is drawn in its middle
const knownAt = (measure, time) => [...measure.own.values()].map((points) => valueAt(points, time)).filter((value) => value !== undefined);
const timesOf = (measure) => [...new Set([...measure.own.values()].flat().map((point) => point[0]))].sort((a, b) => a - b);
const meanOf = (values) => (values.length ? values.reduce((sum, value) => sum + value) / values.length : undefined);

// The world's numbers are drawn from zero, so that a stock shows how near it is to running out.
const rangeOf = ({ shared, values }) => [shared ? Math.min(0, values[0]) : values[0], values.at(-1)];

function curves(measure, chosen) {
  const [low, high] = rangeOf(measure);
  const curve = (kind, points) => {
    const corners = points.map(([time, value]) => [across(time + MIDDLE), high > low ? (100 * (high - value)) / (high - low) : 50]);
    return svg("path", { class: kind, d: `M${corners.join("L")}h0` });
  };
  return [
    measure.shared || measure.own.size > 60 ? [] : [...measure.own.values()].map((points) => curve("", points)),
    curve("main", timesOf(measure).map((time) => [time, meanOf(knownAt(measure, time))])),
    measure.own.has(chosen?.name) && curve("chosen", measure.own.get(chosen.name)),
  ];
}

function stacks(measure) {
  return timesOf(measure).map((time, i, times) => {
    const known = knownAt(measure, time);
    const [x, width] = [across(time), across(times[i + 1] ?? LAST) - across(time)];
    let y = 100;
    return measure.values.map((value) => {
      const height = (100 * known.filter((other) => other === value).length) / known.length;
      y -= height;
      return height > 0 && svg("rect", { x, y, width: width * 0.94, height, fill: paintFor(measure, value)[0] });
    });
  });
}

function legend(measure, known) {
  if (measure.numeric) {
    const style = `background:linear-gradient(to right,${RAMP.map((colour) => `rgb(${colour})`)})`;
    return [written(measure.values[0]), html("i.ramp", { style }), written(measure.values.at(-1))];
  }
  return measure.values.map((value) => html("span", {}, html("i", { style: asStyle(paintFor(measure, value)) }),
    `${value} `, html("b", {}, `${known.filter((other) => other === value).length}`)));
}

function chartParts(measure, time, chosen) {
  const { name, shared, numeric } = measure;
  const known = knownAt(measure, time);
  const title = (...reading) => html("span.reading", {}, html("span", {}, name), reading);
  if (shared && !numeric) return [title(), written(known[0])];
  const [[low, high], mean] = [numeric ? rangeOf(measure) : [], numeric ? meanOf(known) : undefined];
  const now = across(IN_STEPS ? time + 1 : time);
  const plot = svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": true },
    numeric ? curves(measure, chosen) : stacks(measure),
    svg("rect", { class: "veil", x: now, y: -4, width: 100 - now, height: 108 }),
    numeric && svg("path", { class: "cursor", d: `M${across(time + MIDDLE)},0v100` }));
  const ends = numeric && html("small", {}, html("span", {}, written(high)), html("span", {}, written(low)));
  return [
    numeric ? title(!shared && html("small", {}, "mean"), html("b", {}, written(mean) ?? "none yet")) : title(),
    shared && bar(((mean ?? low) - low) / (high - low || 1)),
    html("span.plotted", {}, ends, plot),
    !shared && html("span.legend", {}, legend(measure, known)),
  ];
}

// A click on a chart of the actors' own values makes their colours follow it.
function drawCharts({ time, actor, colour }, act) {
  const charted = measures.filter((measure) => measure.shared || measure.coloured);
  refresh(byId("charts"), [], () => charted.map((measure) => measure.shared
    ? html("div.chart")
    : html("button.chart", { title: `Colour by ${measure.name}`, onclick: () => act.colour(measure) })));
  const moment = IN_STEPS ? Math.floor(Math.min(time, LAST - 1)) : Math.floor(time);
  charted.forEach((measure, i) => {
    const chart = byId("charts").children[i];
    if (!measure.shared) chart.setAttribute("aria-pressed", measure === colour);
    refresh(chart, [moment, actor], () => chartParts(measure, moment, actor));
  });
}
