// Draws the chart that chart.py puts in #data. Texts reach the page through textContent alone.
"use strict";

const byId = (id) => document.getElementById(id);
const chart = JSON.parse(byId("data").textContent);
const svg = byId("map");
const few = chart.marks.length <= 60;
const camera = { x: 0, y: 0, unit: 1 }; // the centre, and the length of a pixel
let chosen = null;

function add(parent, tag, text = "", className = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  element.textContent = text;
  if (className) element.classList.add(className);
  return parent.appendChild(element);
}

const trace = (points) => "M" + points.map(([x, y]) => `${x},${-y}`).join("L");
const figure = (value) => (value === null ? "none" : Number.isInteger(value) ? `${value}` : value.toFixed(2));
const brief = (name) => (name.length > 24 ? `${name.slice(0, 11)}…${name.slice(-12)}` : name);

// The marks

byId("streets").setAttribute("d", chart.streets.map(trace).join(""));
const shapes = chart.marks.map((mark, i) => {
  const isDot = mark.points.length === 1;
  const shape = add(byId("marks"), isDot ? "circle" : "path");
  if (isDot) {
    shape.setAttribute("cx", mark.points[0][0]);
    shape.setAttribute("cy", -mark.points[0][1]);
  } else {
    shape.setAttribute("d", trace(mark.points));
  }
  shape.setAttribute("tabindex", 0);
  shape.setAttribute("role", "button");
  shape.addEventListener("click", () => choose(i));
  shape.addEventListener("keydown", (event) => event.key === "Enter" && choose(i));
  return { shape, isDot, tip: add(shape, "title"), label: few && isDot ? add(byId("labels"), "text") : null };
});

function choose(i) {
  chosen = i;
  shapes.forEach(({ shape }, j) => shape.classList.toggle("chosen", i === j));
  const mark = chart.marks[i];
  const detail = byId("detail");
  detail.replaceChildren();
  add(detail, "h2", mark.name);
  for (const photo of mark.photos) {
    const frame = add(detail, "figure");
    if (photo.src) Object.assign(add(frame, "img"), { src: photo.src, alt: photo.caption });
    add(frame, "figcaption", photo.caption);
  }
  const table = add(detail, "table");
  const [head, body] = [add(table, "thead"), add(table, "tbody")];
  mark.table.forEach((cells, r) => {
    const row = add(r ? body : head, "tr");
    cells.forEach((cell, c) => add(row, r && c ? "td" : "th", cell));
  });
  const onTopic = (reason) => reason.topic === byId("topic").value;
  for (const reason of [...mark.reasons].sort((a, b) => onTopic(b) - onTopic(a))) {
    add(add(detail, "blockquote", reason.text), "div", reason.who, "quiet");
  }
}

// The switches and the legend

function offer(select, names) {
  const kept = select.value;
  select.replaceChildren(...[...new Set(names)].map((name) => new Option(name, name, false, name === kept)));
}

function colour() {
  const layers = chart.layers.filter((layer) => layer.topic === byId("topic").value);
  offer(byId("view"), layers.map((layer) => layer.view));
  const layer = layers.find((each) => each.view === byId("view").value);
  shapes.forEach(({ shape, isDot, tip, label }, i) => {
    shape.setAttribute(isDot ? "fill" : "stroke", layer.colours[i]);
    tip.textContent = `${chart.marks[i].name}: ${figure(layer.values[i])}`;
    if (label) label.textContent = `${brief(chart.marks[i].name)}: ${figure(layer.values[i])}`;
  });
  const [low, high] = layer.span;
  byId("meaning").textContent = layer.legend;
  byId("ramp").style.background = `linear-gradient(to right, ${layer.ramp.join(",")})`;
  byId("ticks").replaceChildren();
  for (const tick of [low, (low + high) / 2, high]) add(byId("ticks"), "span", figure(tick));
  if (chosen !== null) choose(chosen);
}

// Moving about

function look() {
  const [width, height] = [svg.clientWidth * camera.unit, svg.clientHeight * camera.unit];
  svg.setAttribute("viewBox", [camera.x - width / 2, -camera.y - height / 2, width, height].join(" "));
  shapes.forEach(({ shape, isDot, label }, i) => {
    const [x, y] = chart.marks[i].points[0];
    if (isDot) shape.setAttribute("r", (few ? 13 : 6) * camera.unit);
    if (label) label.setAttribute("transform", `translate(${x},${-y - 19 * camera.unit}) scale(${camera.unit})`);
  });
  const power = 10 ** Math.floor(Math.log10(200 * camera.unit));
  const metres = power * [5, 2, 1].find((step) => step * power <= 200 * camera.unit || step === 1);
  Object.assign(byId("scale"), { hidden: !chart.metres, textContent: `${metres.toLocaleString("en")} m · N ↑` });
  byId("scale").style.width = `${metres / camera.unit}px`;
}

function showAll() {
  const [[west, south], [east, north]] = chart.bounds;
  const unit = Math.max((east - west) / (svg.clientWidth || 1), (north - south) / (svg.clientHeight || 1));
  Object.assign(camera, { x: (west + east) / 2, y: (south + north) / 2, unit });
  look();
}

// What lies `right` and `down` pixels from the centre stays where it is.
function zoom(factor, right = 0, down = 0) {
  camera.x += right * camera.unit * (1 - factor);
  camera.y -= down * camera.unit * (1 - factor);
  camera.unit *= factor;
  look();
}

svg.addEventListener("wheel", (event) => {
  event.preventDefault();
  const box = svg.getBoundingClientRect();
  zoom(event.deltaY > 0 ? 1.2 : 1 / 1.2, event.clientX - box.x - box.width / 2, event.clientY - box.y - box.height / 2);
});
svg.addEventListener("pointermove", (event) => {
  if (!event.buttons) return;
  camera.x -= event.movementX * camera.unit;
  camera.y += event.movementY * camera.unit;
  look();
});
byId("closer").addEventListener("click", () => zoom(1 / 1.5));
byId("further").addEventListener("click", () => zoom(1.5));
byId("whole").addEventListener("click", showAll);
byId("topic").addEventListener("change", colour);
byId("view").addEventListener("change", colour);

offer(byId("topic"), chart.layers.map((layer) => layer.topic));
colour();
showAll();
new ResizeObserver(showAll).observe(byId("frame"));
