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

function paintOf(actor) {
  const number = groups.indexOf(groupOf(actor));
  const [paint, ink] = PAINTS[number] ?? [`hsl(${Math.round(number * 137.5) % 360} 52% 38%)`, "#fff"];
  return `--paint:${paint};--on-paint:${ink}`;
}

function initialsOf(actor) {
  const name = [...groupOf(actor)];
  const shared = groups.filter((other) => other.startsWith(name[0])).length > 1;
  return name.slice(0, shared ? 2 : 1).join("");
}

const face = (actor) => html("span.face", { style: paintOf(actor), "aria-hidden": true }, initialsOf(actor));

function percent(chance) {
  if (chance < 0.01) return "<1%";
  return chance > 0.99 && chance < 1 ? ">99%" : `${Math.round(chance * 100)}%`;
}
