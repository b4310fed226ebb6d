// Draws the chart that chart.py puts in #data. Texts reach the page through textContent alone.
"use strict";

const byId = (id) => document.getElementById(id);
const chart = JSON.parse(byId("data").textContent);
const svg = byId("map");
const few = chart.marks.length <= 60;
const RADIUS = few ? 11 : 6; // of a dot, in pixels
const SIDES = [[0, -1], [1, 0], [-1, 0], [0, 1], [1, -1], [-1, -1], [1, 1], [-1, 1]]; // of a dot, for its label
const camera = { x: 0, y: 0, unit: 1 }; // the centre, and the length of a pixel
let chosen = null;

function add(parent, tag, text = "", className = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  element.textContent = text;
  if (className) element.classList.add(className);
  return parent.appendChild(element);
}

const trace = (points) => "M" + points.map(([x, y]) => `${x},${-y}`).join("L");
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
  shape.addEventListener("click", () => visit(mark));
  shape.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    visit(mark);
  });
  const label = few && isDot ? add(byId("labels"), "text") : null;
  label?.addEventListener("click", () => visit(mark));
  return { shape, isDot, tip: add(shape, "title"), label };
});

byId("unplaced").hidden = !chart.unplaced.length;
add(byId("unplaced"), "summary", `Rated, but with no position: ${chart.unplaced.length}`);
byId("unplaced").open = chart.unplaced.length <= 10;
for (const mark of chart.unplaced) add(byId("unplaced"), "button", mark.name).addEventListener("click", () => visit(mark));

// On a phone the details lie under the map.
function visit(mark) {
  choose(mark);
  byId("detail").firstChild.scrollIntoView({ block: "nearest" });
}

function addTable(parent, rows) {
  if (!rows.length) return;
  const table = add(parent, "table");
  const [head, body] = [add(table, "thead"), add(table, "tbody")];
  rows.forEach((cells, r) => {
    const row = add(r ? body : head, "tr");
    cells.forEach((cell, c) => add(row, r && c ? "td" : "th", cell));
  });
}

function choose(mark) {
  chosen = mark;
  shapes.forEach(({ shape }, i) => shape.classList.toggle("chosen", chart.marks[i] === mark));
  const detail = byId("detail");
  detail.replaceChildren();
  add(detail, "h2", mark.name);
  addTable(detail, mark.table);
  for (const photo of mark.photos) {
    const frame = add(detail, "figure");
    if (photo.src) Object.assign(add(frame, "img"), { src: photo.src, alt: photo.caption });
    add(frame, "figcaption", photo.caption);
    addTable(frame, photo.table);
  }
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
  shapes.forEach(({ shape, isDot, tip }, i) => {
    shape.setAttribute(isDot ? "fill" : "stroke", layer.colours[i]);
    tip.textContent = `${chart.marks[i].name}: ${layer.values[i]}`;
    shapes[i].figure = layer.values[i];
  });
  byId("meaning").textContent = layer.legend;
  byId("ramp").style.background = `linear-gradient(to right, ${layer.ramp.join(",")})`;
  byId("ticks").replaceChildren();
  for (const tick of layer.ticks) add(byId("ticks"), "span", tick);
  if (chosen) choose(chosen);
  placeLabels();
}

// Each label goes where it meets nothing else and no other dot is nearer, with a line to its own. Where the name finds
// no room, the figure stands alone until the map is zoomed. Lengths are in pixels from the middle of the map.
function placeLabels() {
  const middle = svg.getBoundingClientRect();
  const centres = chart.marks.map(({ points: [[x, y]] }) => [(x - camera.x) / camera.unit, (camera.y - y) / camera.unit]);
  const controls = ["zoom", "scale"].map((id) => byId(id).getBoundingClientRect()).map(({ x, y, width, height }) => ({
    x: x + width / 2 - middle.x - middle.width / 2, y: y + height / 2 - middle.y - middle.height / 2, across: width / 2, down: height / 2,
  }));
  const taken = [...controls, ...centres.map(([x, y]) => ({ x, y, across: RADIUS + 1, down: RADIUS + 1 }))];
  const meets = (a, b) => Math.abs(a.x - b.x) < a.across + b.across && Math.abs(a.y - b.y) < a.down + b.down;
  const inView = (box) => Math.abs(box.x) + box.across < middle.width / 2 && Math.abs(box.y) + box.down < middle.height / 2;
  const within = (value, centre, reach) => Math.min(Math.max(value, centre - reach), centre + reach);
  const nearestPoint = (box, [x, y]) => [within(x, box.x, box.across), within(y, box.y, box.down)];
  const gap = (box, centre) => Math.hypot(...nearestPoint(box, centre).map((part, axis) => part - centre[axis]));

  function roomFor(label, words, centre) {
    label.textContent = words;
    const [across, down] = [label.getComputedTextLength() / 2 + 2, 9];
    const boxes = [5, 20].flatMap((space) => SIDES.map(([right, below]) => (
      { x: centre[0] + right * (across + RADIUS + space), y: centre[1] + below * (down + RADIUS + space), across, down })));
    return boxes.find((box) => inView(box) && !taken.some((other) => meets(box, other)) &&
      centres.every((other) => other === centre || gap(box, other) > gap(box, centre) + 4));
  }

  let leaders = "";
  shapes.forEach(({ label, figure }, i) => {
    if (!label) return;
    const box = roomFor(label, `${brief(chart.marks[i].name)}: ${figure}`, centres[i]) ?? roomFor(label, figure, centres[i]);
    label.style.visibility = box ? "" : "hidden";
    if (!box) return;
    taken.push(box);
    label.setAttribute("x", box.x);
    label.setAttribute("y", box.y + 4);
    leaders += `M${centres[i]}L${nearestPoint(box, centres[i])}`;
  });
  byId("leaders").setAttribute("d", leaders);
  for (const id of ["leaders", "labels"]) byId(id).setAttribute("transform", `translate(${camera.x},${-camera.y}) scale(${camera.unit})`);
}

// Moving about

function look() {
  const [width, height] = [svg.clientWidth * camera.unit, svg.clientHeight * camera.unit];
  svg.setAttribute("viewBox", [camera.x - width / 2, -camera.y - height / 2, width, height].join(" "));
  for (const { shape, isDot } of shapes) if (isDot) shape.setAttribute("r", RADIUS * camera.unit);
  const power = 10 ** Math.floor(Math.log10(200 * camera.unit));
  const metres = power * [5, 2, 1].find((step) => step * power <= 200 * camera.unit || step === 1);
  Object.assign(byId("scale"), { hidden: !chart.metres, textContent: `${metres.toLocaleString("en")} m · N ↑` });
  byId("scale").style.width = `${metres / camera.unit}px`;
  placeLabels();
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
svg.addEventListener("keydown", (event) => {
  const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key];
  if (!way) return;
  event.preventDefault();
  camera.x += way[0] * 60 * camera.unit;
  camera.y += way[1] * 60 * camera.unit;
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
