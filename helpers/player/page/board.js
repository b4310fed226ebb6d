// Where there is no map: a table with a row for each actor, a column for each time, and a button for each decision.

const columns = [...new Set(run.actors.flatMap((actor) => actor.decisions.map(dueOf)))].sort((a, b) => a - b);
const cells = new Map(); // each decision's button

// Where the colours follow one kind of answer, the other kinds stay plain.
function cell(actor, decision, colour, act) {
  const otherKind = decision.kind !== colour?.name && actor.decisions.some((made) => made.kind === colour?.name);
  const style = asStyle(paintFor(colour, otherKind ? undefined : valueOf(colour, actor, dueOf(decision))));
  const attributes = { style, title: `${titleOf(decision)}: ${decision.answer}`, tabindex: -1, onclick: () => act.pin(decision, actor) };
  cells.set(decision, html("button", attributes, decision.answer.length > 24 ? `${decision.answer.slice(0, 22)}…` : decision.answer));
  return cells.get(decision);
}

function table(colour, act) {
  const heads = columns.map((time) => html("th", { scope: "col" }, html("button", { tabindex: -1, onclick: () => act.seek(time) }, dateOf(time))));
  const rows = run.actors.map((actor) => html("tr", {},
    html("th", { scope: "row" }, html("button", { onclick: () => act.choose(actor) }, actor.name)),
    columns.map((time) => html("td", {}, actor.decisions.filter((made) => dueOf(made) === time).map((made) => cell(actor, made, colour, act))))));
  return html("table", {}, html("thead", {}, html("tr", {}, html("th"), heads)), html("tbody", {}, rows));
}

function drawBoard({ time, actor: chosen, pinned, colour }, act) {
  const board = byId("board");
  board.classList.toggle("few", run.actors.length <= 8);
  refresh(board, [colour], () => table(colour, act));
  const [count, open] = [countBy(time, columns, (at) => at), chosen && (pinned ?? currentDecision(chosen, time))];
  const marks = [colour, count, chosen, open];
  if (marks.every((mark, i) => mark === board.marks?.[i])) return;
  board.marks = marks;
  [...board.firstChild.rows].forEach((row, r) => {
    row.classList.toggle("chosen", run.actors[r - 1] === chosen);
    [...row.cells].forEach((each, c) => each.classList.toggle(r ? "ahead" : "current", r ? c > count : c > 0 && c === count));
  });
  board.querySelector(".open")?.classList.remove("open");
  cells.get(open)?.classList.add("open");
  bringIntoView(board, cells.get(open) ?? board.querySelector(".current"), !!open);
}

// `scrollIntoView` would also scroll the notebook that holds the player.
function bringIntoView(board, element, upOrDown) {
  if (!element) return;
  const [box, frame, corner] = [element, board, board.querySelector("th")].map((each) => each.getBoundingClientRect());
  board.scrollLeft += clamp(0, box.right + 8 - frame.right, box.left - corner.right);
  if (upOrDown) board.scrollTop += clamp(0, box.bottom + 8 - frame.bottom, box.top - corner.bottom);
}
