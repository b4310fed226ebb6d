// One decision, opened: the answer, each option's chance, the memories that came to mind, and the prompt.

let promptsOpen = false; // a prompt that was opened stays open from one decision to the next

const bar = (share) => html("span.bar", {}, html("i", { style: `width:${clamp(share, 0, 1) * 100}%` }));

function chanceRows(chances, answer) {
  const rows = inOrder(chances, ([, chance]) => -chance).map(([option, chance]) =>
    html(option === answer ? "li.taken" : "li", {}, html("span", {}, option), bar(chance), html("b", {}, percent(chance))));
  return html("ul.chances", {}, rows);
}

function memoryCard(memory) {
  if (memory.score === null) return html("li", {}, html("p", {}, memory.text), html("small", {}, memory.note));
  const scores = ["recency", "importance", "relevance"].map((name) =>
    html(`span.${name}`, {}, `${name} `, html("b", {}, memory[name].toFixed(2)), bar(memory[name])));
  return html("li", {},
    html("p", {}, memory.text),
    html("small", {}, `${memory.note} · score ${memory.score.toFixed(2)}`),
    html("div.scores", {}, scores));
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
    photo && html("figure", {}, html("img", { src: photo.address, alt: label }), html("figcaption", {}, photo.credit)),
    chances.length > 0 && [html("h5", {}, "The model's chances"), chanceRows(chances)],
    html("h5", {}, recalled.length ? "Came to mind" : "Nothing was recalled"),
    html("ul.memories", {}, recalled.map(memoryCard)),
    promptBox(question));
}

function decisionCard(actor, decision) {
  const ahead = dueOf(decision) > decision.at ? `, for ${hourOf(dueOf(decision))}` : "";
  return [
    html("h4", {}, decision.title),
    html("small", {}, `asked ${IN_STEPS ? "at" : "on"} ${dateOf(decision.at)}${ahead}`),
    html("blockquote", {}, decision.answer),
    decision.chances.length > 0 && [html("h5", {}, decision.basis), chanceRows(decision.chances, decision.answer)],
    decision.questions.map(questionCard),
    decision.questions.some((question) => question.recalled.length) && html("small", {}, actor.scoring),
  ];
}
