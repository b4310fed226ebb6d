// The map itself: where its points fall on the screen, and its roads and buildings.

const MOST_STRETCH = 2.2;
const MOST_NAMED = 70; // corners; any more are drawn as dots until the map is zoomed
const isBuilt = (place) => place.kind !== "corner" && place.kind !== "node";
const BUILT_UP = run.places.some(isBuilt);
const NETWORK = run.places.some((place) => place.kind === "node");
const view = { zoom: 1, shift: [0, 0], width: 0, height: 0, em: 16, scale: [1, 1], version: 0 };

const extent = ["x", "y"].map((axis) => {
  const values = run.places.map((place) => place[axis]).sort((a, b) => a - b);
  return { middle: (values[0] + values.at(-1)) / 2, size: values.at(-1) - values[0] || 1 };
});

function onScreen({ x, y }) {
  return [
    view.width / 2 + view.shift[0] + (x - extent[0].middle) * view.scale[0],
    view.height / 2 + view.shift[1] - (y - extent[1].middle) * view.scale[1],
  ];
}

const pathThrough = (points) => `M${points.map((point) => onScreen(point).map((n) => n.toFixed(1))).join("L")}`;

function fitView() {
  const stage = byId("stage");
  [view.width, view.height] = [stage.clientWidth, stage.clientHeight];
  view.em = clamp(Math.min(view.width / 42, view.height / 36), 9, 30);
  stage.style.fontSize = `${view.em}px`;
  const margins = BUILT_UP ? [12, 10.5] : NETWORK ? [7, 6] : [9.5, 9.5];
  const room = [view.width, view.height].map((size, i) => Math.max(size - margins[i] * view.em, 1) / extent[i].size);
  view.scale = room.map((scale) => view.zoom * Math.min(scale, Math.min(...room) * (run.to_scale ? 1 : MOST_STRETCH)));
  const slack = [view.width, view.height].map((size) => (size * (view.zoom - 1)) / 2);
  view.shift = view.shift.map((shift, i) => clamp(shift, -slack[i], slack[i]));
  view.version += 1;
}

// Buildings are drawn in tenths of an em, standing on the origin.
const SHAPES = {
  home: { wall: "M-13 0v-16h26v16z", roof: "M-17-15l17-14 17 14z", glass: "M-9-11h6v6h-6z", door: "M2 0v-11h7v11z" },
  green: {
    door: "M-14 0v-9h3v9zM10 0v-8h3v8zM-2 0v-10h4v10z",
    leaves: "M-12.5-7a8 8 0 1 1 .1 0zM11.5-6a8 8 0 1 1 .1 0z",
    crown: "M0-8a10.5 10.5 0 1 1 .1 0z",
  },
  building: {
    wall: "M-21 0v-25h42v25z",
    roof: "M-24-19l3-9h42l3 9z",
    glass: "M-17-14h9v8h-9zM8-14h9v8h-9z",
    door: "M-4 0v-14h8v14z",
  },
};

const isDense = () => run.places.length > MOST_NAMED * view.zoom ** 2;
const nameSize = () => Math.max(11, 1.15 * view.em);

// The whole map on the screen. When it is zoomed, most of that lies outside the stage.
const wholeMap = () => boxAround(onScreen({ x: extent[0].middle, y: extent[1].middle }), view.width * view.zoom, view.height * view.zoom);

// Where a place's name stands: over its roof, and within the map.
function nameBox(place) {
  const [[x, y], whole] = [onScreen(place), wholeMap()];
  const box = boxAround([x, y - 2.9 * view.em - 0.35 * nameSize()], widthOf(place.name, nameSize()) + 6, 1.3 * nameSize());
  return { ...box, x: clamp(box.x, whole.x, whole.x + whole.width - box.width) };
}

// What nobody should stand on: the places, their names and the buttons.
function landmarks() {
  const { em } = view;
  const buttons = view.zoom > 1 ? [] : [boxAround([view.width, view.height], 2 * (byId("zoom").offsetWidth + 10), 2 * (byId("zoom").offsetHeight + 10))];
  return [...buttons, ...run.places.flatMap((place) => {
    const [x, y] = onScreen(place);
    if (isBuilt(place)) return [nameBox(place), boxAround([x, y - 1.4 * em], 4.8 * em, 2.8 * em)];
    return place.kind === "corner" && !isDense() ? [boxAround([x, y], em, em)] : [];
  })];
}

function building(place) {
  const parts = Object.entries(SHAPES[place.kind]).map(([part, d]) => svg("path", { class: part, d }));
  const name = nameBox(place);
  const label = { x: name.x + name.width / 2 - onScreen(place)[0], y: -2.9 * view.em, "font-size": nameSize() };
  return [svg("g", { transform: `scale(${view.em / 10})` }, parts), svg("text", label, place.name)];
}

function corner(place) {
  if (isDense()) return [svg("circle", { r: view.em / 4 })];
  return [svg("circle", { r: view.em * 1.05 }), svg("text", { y: "0.35em" }, place.name)];
}

// A network has no ground. Its ties run between the actors, and are drawn with them.
function drawGround() {
  if (NETWORK) return;
  const at = (place) => ({ class: place.kind, transform: `translate(${onScreen(place)})` });
  const roads = run.roads.map((ends) => pathThrough(ends.map((name) => places.get(name)))).join("");
  const plot = (kind, grow) => run.places.filter(isBuilt).map((place) =>
    svg("g", at(place), svg("ellipse", { class: kind, cy: view.em / 2, rx: view.em * 4.4 + grow, ry: view.em * 2.3 + grow })));
  byId("ground").classList.toggle("dense", isDense());
  byId("ground").replaceChildren(
    ...plot("rim", view.em / 8),
    svg("path", { class: "kerb", d: roads }),
    svg("path", { class: "road", d: roads }),
    ...plot("plot", 0),
  );
  byId("places").replaceChildren(...run.places.map((place) => svg("g", at(place), isBuilt(place) ? building(place) : corner(place))));
}
