// One decision, opened: the answer, each option's chance, the memories that came to mind, and the prompt.

const MOST_OPTIONS = 5; // the less likely ones wait behind a button
const SCALING = "Each part is scaled among the memories that could have come to mind: 0 is the lowest of them, and 1 the highest. " +
  "“Rated” is a memory's importance before that scaling.";
let promptsOpen = false; // a prompt that was opened stays open from one decision to the next

// The model's chances beside those of the draw, or one column where they are the same.
function chanceTable(options) {
  const [{ model, draw }] = options;
  const alike = options.every((option) => option.model?.text === option.draw?.text);
  const sides = [model && ["model", "the model"], draw && !alike && ["draw", "in the draw"]].filter(Boolean);
  const isSlight = (option, i) => i >= MOST_OPTIONS && !option.taken && options.length > MOST_OPTIONS + 1;
  const rows = options.map((option, i) => html(option.taken ? "tr.taken" : isSlight(option, i) ? "tr.slight" : "tr", {},
    html("th", { scope: "row" }, option.label),
    sides.map(([side]) => html(`td.${side}`, {}, html("div", {}, bar(option[side].length), html("b", {}, option[side].text))))));
  const heads = html("tr", {}, html("th"), sides.map(([, name]) => html("th", { scope: "col" }, name)));
  const table = html("table.chances", {}, html("thead", {}, heads), html("tbody", {}, rows));
  const more = html("button.more.note", { onclick: () => (more.hidden = table.classList.toggle("whole")) }, `All ${options.length} options`);
  return [table, options.some(isSlight) && more];
}

function memoryCard({ text, note, parts }) {
  const scores = parts.map((figure, i) => {
    const name = ["recency", "importance", "relevance"][i];
    return html(`span.${name}`, {}, `${name} `, html("b", {}, figure.text), bar(figure.length));
  });
  return html("li", {}, html("p", {}, text), html("small", {}, note), html("div.scores", {}, scores));
}

function promptBox(question) {
  const box = html("details.prompt", promptsOpen ? { open: "" } : {},
    html("summary", {}, "The prompt"),
    question.system && html("pre.system", {}, question.system),
    html("pre", {}, question.prompt));
  box.addEventListener("toggle", () => (promptsOpen = box.open));
  return box;
}

function questionCard(question) {
  const { label, photo, chances, recalled } = question;
  return html("div.question", {},
    label && html("h4", {}, label),
    chances && html("p.note", {}, `“${question.prompt.split("\n").at(-1)}” `, html("b", {}, chances)),
    photo && html("figure", {}, html("img", { src: photo.address, alt: label }), html("figcaption", {}, photo.credit)),
    (recalled.length > 0 || label || !chances) && html("h5", {}, recalled.length ? "Came to mind" : "Nothing was recalled"),
    html("ul.memories", {}, recalled.map(memoryCard)),
    promptBox(question));
}

function decisionCard(actor, decision) {
  const scored = decision.asked.some((question) => question.recalled.some((memory) => memory.parts.length));
  return [
    html("h4", {}, titleOf(decision), decision.about !== null && ` at ${hourOf(decision.about)}`, " ",
      html("small", {}, `asked ${IN_STEPS ? "at" : "on"} ${dateOf(decision.at)}`)),
    decision.question && html("p.asked", {}, decision.question),
    html("blockquote", {}, decision.answer),
    decision.options.length > 0 && chanceTable(decision.options),
    decision.how && html("p.note.how", {}, decision.how),
    decision.asked.map(questionCard),
    scored && html("small", {}, actor.scoring && `${actor.scoring}. `, SCALING),
  ];
}
