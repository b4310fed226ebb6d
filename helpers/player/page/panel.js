// The panel beside the map. It shows one actor, or one fact, or else everyone and what has happened so far.

const MOST_IN_FEED = 60;
const KEYS = "Space plays and pauses. ← → step, Page Up and Down go through each line and event, + and − set the " +
  "speed, / finds someone, F fills the screen, and Esc goes back to everyone.";
const part = (id) => html("div", { id });
const heading = (text, ...more) => html("h3", {}, html("span", {}, text), more);
const backButton = (act) => html("button.back", { onclick: act.back }, "‹ Back");
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

// Those whose names hold some letters, first those whose names begin so.
function found(letters) {
  const place = (actor) => plain(actor.name).indexOf(plain(letters.trim()));
  return inOrder(run.actors.filter((actor) => place(actor) >= 0), (actor) => Math.sign(place(actor)));
}

function roster(shown, act) {
  const button = (actor) =>
    html("button", { "aria-label": actor.name, onclick: () => act.choose(actor) }, face(actor), html("span", {}, nameInGroup(actor)));
  const teams = [...new Set(shown.map((actor) => actor.group))].map((group) =>
    html("div.team", {}, group && html("small", {}, group), shown.filter((actor) => actor.group === group).map(button)));
  return teams.length ? teams : html("p.note", {}, "Nobody has that name.");
}

function finder(act) {
  const box = html("input", { id: "find", type: "search", placeholder: "Find someone", "aria-label": "Find someone", autocomplete: "off" });
  const list = html("div.roster", {}, roster(run.actors, act));
  box.addEventListener("input", () => refresh(list, [box.value], () => roster(found(box.value), act)));
  box.addEventListener("keydown", (event) => {
    if (event.key === "Escape") box.blur();
    if (event.key !== "Enter") return;
    event.preventDefault(); // or it would also press the button that gets the focus next
    if (found(box.value).length) act.choose(found(box.value)[0]);
  });
  return [box, list];
}

function said(name, beat, current, act, ...words) {
  const attributes = { onclick: () => act.open(name, beat), "aria-current": beat === current };
  return html("button.said", attributes, face(actors.get(name)), html("span", {}, html("b", {}, name), words));
}

// The newest first, with the lines of a talk together.
function feedItems(past, current, act) {
  return [...new Set(past.map((beat) => beat.talk ?? beat).reverse())].map((item) => {
    const spoken = past.filter((beat) => beat.talk === item);
    if (spoken.length) {
      return html("li", {}, html("small", {}, `${dateOf(spoken[0].at)} · ${item.place}`),
        spoken.map((line) => said(line.speaker, line, current, act, `: ${line.words}`)));
    }
    const words = [" ", html("em", {}, item.title), item.text && ` ${item.text}`];
    return html("li.event", {}, html("small", {}, dateOf(item.at)),
      item.who ? said(item.who, item, current, act, words) : html("p", { "aria-current": item === current }, words));
  });
}

function showEveryone({ time, beat }, act) {
  refresh(byId("panel"), [], () => [
    heading("Choose someone, to see why"), finder(act),
    beats.length > 0 && heading("So far"), html("ul", { id: "feed" }),
    html("p.note", {}, run.note), html("p.note.keys", {}, KEYS),
  ]);
  const count = beats.includes(beat) ? beat.number + 1 : countBy(time, beats);
  refresh(byId("feed"), [count, beat], () => count
    ? feedItems(beats.slice(Math.max(0, count - MOST_IN_FEED), count), beat, act)
    : beats.length > 0 && html("li.note", {}, "Nothing yet. Press play."));
}

function showFact({ time, fact }, act) {
  const reached = fact.tellings.filter((told) => told.at <= time).length;
  refresh(byId("panel"), [fact], () => [html("div.who", {}, html("h2", {}, fact.name), backButton(act)), part("journey")]);
  refresh(byId("journey"), [reached], () => [
    html("p", {}, `It has reached ${reached} of ${run.actors.length}.`),
    html("ul", {}, inOrder(fact.tellings).map((told) => html(told.at <= time ? "li" : "li.ahead", {},
      html("small", {}, dateOf(told.at)),
      html("button.said", { onclick: () => act.seek(told.at) }, face(actors.get(told.who)), html("span", {},
        html("b", {}, told.who), html("em", {}, told.teller ? ` hears it from ${told.teller}: ` : " knows it. "), told.words))))),
    html("p.note", {}, fact.note),
  ]);
}

// The day's plan as it stood at a time. What was given up by then is struck out.
function planRows(actor, time) {
  const span = spanAt(time);
  const today = actor.plan.filter((entry) => entry.made <= time && entry.start < span.end && entry.end > span.start);
  return inOrder(today, (entry) => entry.start).map((entry) => {
    if (entry.dropped !== null && entry.dropped <= time) return [entry, "dropped"];
    return [entry, time >= entry.end ? "past" : time >= entry.start ? "current" : "coming"];
  });
}

function showPlan(actor, time, act) {
  const rows = planRows(actor, time);
  const open = (entry) => {
    act.seek(entry.start);
    byId("panel").scrollTop = 0;
  };
  refresh(byId("plan"), rows.flat(), () => rows.length > 0 && [
    heading("Plan"),
    html("ul.plan", {}, rows.map(([entry, tense]) => html(`li.${tense}`, {},
      html("button", { title: entry.activity, onclick: () => open(entry) },
        html("small", {}, hourOf(entry.start)), html("span", {}, html("b", {}, entry.place), ` ${entry.activity}`))))),
  ]);
}

function showDecision(actor, decision, act) {
  const number = actor.decisions.indexOf(decision);
  const step = (id, label, sign, to) =>
    html("button", { id, "aria-label": label, onclick: () => act.pin(to), ...(to ? {} : { disabled: "" }) }, sign);
  const focused = document.activeElement.id;
  refresh(byId("decision"), [decision], () => actor.decisions.length > 0 && [
    heading(decision ? `Decision ${number + 1} of ${actor.decisions.length}` : "No decision yet",
      step("before", "Previous decision", "‹", actor.decisions[number - 1]),
      step("after", "Next decision", "›", actor.decisions[number + 1])),
    decision && decisionCard(actor, decision),
  ]);
  if (["before", "after"].includes(focused)) byId("decision").querySelector(byId(focused).disabled ? "h3 :enabled" : `#${focused}`)?.focus({ preventScroll: true });
}

function allDecisions(actor, act) {
  const open = (decision) => {
    act.pin(decision);
    byId("panel").scrollTop = 0;
  };
  const rows = actor.decisions.map((decision) => html("li", {}, html("button", { onclick: () => open(decision) },
    html("small", {}, `${dateOf(dueOf(decision))} · ${titleOf(decision)}`), html("span", {}, decision.answer))));
  return rows.length > 0 && html("details.all", {}, html("summary", {}, `All ${rows.length} decisions`), html("ul", {}, rows));
}

// The decision that put an actor where it is: the latest that was made for a time.
const whyHere = (actor, time) => actor.decisions.findLast((made) => made.about !== null && dueOf(made) <= time);

function showActor({ time, actor, pinned }, act) {
  refresh(byId("panel"), [actor], () => html("div", { style: paintOf(actor) },
    html("div.who", {}, face(actor), html("h2", {}, actor.name), backButton(act)),
    html("p.note", {}, actor.about), part("doing"), part("values"), part("decision"), part("plan"), allDecisions(actor, act)));
  const [doing, cause] = [valueAt(actor.doing, time), whyHere(actor, time)];
  refresh(byId("doing"), [doing, cause], () => [
    !FILMED && html("span", {}, doing), cause && html("button.why", { onclick: () => act.explain(cause) }, "Why here?")]);
  const values = valuesOf(actor, time);
  refresh(byId("values"), values.flat(), () => values.map(([name, value]) => html("span", {}, `${name} `, html("b", {}, value))));
  showPlan(actor, time, act);
  showDecision(actor, pinned ?? currentDecision(actor, time), act);
}

function drawPanel(state, act) {
  const panel = byId("panel");
  const [before, hadFocus] = [panel.shown, panel.contains(document.activeElement)];
  (state.actor ? showActor : state.fact ? showFact : showEveryone)(state, act);
  if (panel.shown === before) return;
  panel.scrollTop = 0;
  if (hadFocus) panel.focus({ preventScroll: true }); // so that Tab goes on from here, and ↑ ↓ scroll
}
