// Making elements. Children that are strings become text nodes, so nothing that a model wrote is ever markup.

const byId = (id) => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "onclick") element.addEventListener("click", value);
    else element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

// html("p.note", {title: "…"}, "Some text"). Children that are false or empty are left out.
function html(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  return filled(element, attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

// Build an element's children again only if `key` has changed, so that reading and clicking go on during play.
function refresh(element, key, build) {
  if (element.shown?.length === key.length && key.every((part, i) => part === element.shown[i])) return;
  element.shown = key;
  element.replaceChildren(...[build()].flat(Infinity).filter(Boolean));
}

// Okabe-Ito first, for colour-blind readers, each with an ink that reads on it.
const PAINTS = [
  ["#0072b2", "#fff"], ["#d55e00", "#fff"], ["#009e73", "#fff"], ["#cc79a7", "#111"],
  ["#e69f00", "#111"], ["#56b4e9", "#111"], ["#3d3d4a", "#fff"],
];

// Where colours follow a value, none stands for a person.
function paintOf(actor) {
  const number = run.colour ? PAINTS.length - 1 : groups.indexOf(groupOf(actor));
  return asStyle(PAINTS[number] ?? [`hsl(${Math.round(number * 137.5) % 360} 52% 38%)`, "#fff"]);
}

const asStyle = ([paint, ink]) => `--paint:${paint};--on-paint:${ink}`;

// Within its group, "Ada Vik, run 2" is "run 2".
function nameInGroup({ name, group }) {
  return group && name.startsWith(`${group}, `) ? name.slice(group.length + 2) : name;
}

// For each name, a letter or two that no other has, as far as its letters allow. "Person 12" is 12.
function initials(names) {
  const firsts = names.map((name) => [...name][0]);
  const given = new Map();
  for (const name of names) {
    const [first, ...rest] = name;
    const alone = firsts.indexOf(first) === firsts.lastIndexOf(first);
    const seconds = [...name.split(" ").slice(1).map((word) => [...word][0]), ...rest].filter((letter) => letter?.trim());
    const tries = [name.match(/\d{1,3}$/)?.[0], alone && first, ...seconds.map((second) => first + second)].filter(Boolean);
    given.set(name, tries.find((letters) => ![...given.values()].includes(letters)) ?? first);
  }
  return given;
}

// The runs of several agents go by their agents' initials.
const goesBy = (actor) => (groups.length > 1 && nameInGroup(actor) !== actor.name ? actor.group : actor.name);
const INITIALS = initials([...new Set(run.actors.map(goesBy))]);
const face = (actor) => html("span.face", { style: paintOf(actor), "aria-hidden": true }, INITIALS.get(goesBy(actor)));

function shortName({ name }) {
  const [first] = name.split(" ");
  return run.actors.some((other) => other.name !== name && other.name.split(" ")[0] === first) ? name : first;
}

const ruler = document.createElement("canvas").getContext("2d");

function widthOf(text, pixels) {
  ruler.font = `700 ${pixels}px ${getComputedStyle(document.body).fontFamily}`;
  return ruler.measureText(text).width;
}

const boxAround = ([x, y], width, height) => ({ x: x - width / 2, y: y - height / 2, width, height });

const overlap = (a, b) =>
  Math.max(0, Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x)) *
  Math.max(0, Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y));

const bar = (share) => html("span.bar", {}, html("i", { style: `width:${clamp(share, 0, 1) * 100}%` }));
