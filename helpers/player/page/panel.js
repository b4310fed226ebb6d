// The panel beside the map. It shows one actor, or one fact, or else everyone and what has happened so far.

const MOST_IN_FEED = 40;
const KEYS = "Space plays and pauses. ← → step, Page Up and Down go from event to event, + and − set the speed, " +
  "F fills the screen, and Esc goes back to everyone.";
const feed = inOrder([...talks.map((talk) => ({ at: talk.lines[0].at, talk })), ...run.events]);
const part = (id) => html("div", { id });
const heading = (text, ...more) => html("h3", {}, html("span", {}, text), more);
const backButton = (act) => html("button.back", { onclick: act.back }, "‹ Back");

function roster(act) {
  return groups.map((group) => {
    const team = run.actors.filter((actor) => groupOf(actor) === group);
    const button = (actor, ...label) => html("button", { "aria-label": actor.name, onclick: () => act.choose(actor) }, label);
    if (team.length === 1) return html("span.team", {}, button(team[0], face(team[0]), group));
    return html("span.team.several", {}, face(team[0]), html("span", {}, group), team.map((actor, i) => button(actor, `${i + 1}`)));
  });
}

function said(name, at, act, ...words) {
  const actor = actors.get(name);
  return html("button.said", { onclick: () => act.open(name, at) }, face(actor), html("span", {}, html("b", {}, name), words));
}

function feedItem({ at, talk, who, title, text }, time, act) {
  if (talk) {
    const spoken = talk.lines.filter((line) => line.at <= time).map((line) => said(line.speaker, line.at, act, `: ${line.words}`));
    return html("li", {}, html("small", {}, `${dateOf(at)} · ${talk.place}`), spoken);
  }
  const words = [" ", html("em", {}, title), text && ` ${text}`];
  return html("li.event", {}, html("small", {}, dateOf(at)), who ? said(who, at, act, words) : html("p", {}, words));
}

function showEveryone({ time }, act) {
  refresh(byId("panel"), [], () => [
    heading("Choose someone, to see why"), html("div.roster", {}, roster(act)),
    heading("So far"), html("ul", { id: "feed" }),
    html("p.note", {}, run.note), html("p.note.keys", {}, KEYS),
  ]);
  const count = countBy(time, feed);
  refresh(byId("feed"), [count, countBy(time, lines)], () => count
    ? feed.slice(Math.max(0, count - MOST_IN_FEED), count).reverse().map((item) => feedItem(item, time, act))
    : html("li.note", {}, "Nothing yet. Press play."));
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
  refresh(byId("plan"), rows.flat(), () => rows.length > 0 && [
    heading("Plan"),
    html("ul.plan", {}, rows.map(([entry, tense]) => html(`li.${tense}`, {},
      html("button", { title: entry.activity, onclick: () => act.seek(entry.start) },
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
  if (["before", "after"].includes(focused)) byId(focused).focus({ preventScroll: true });
}

function allDecisions(actor, act) {
  const open = (decision) => {
    act.pin(decision);
    byId("panel").scrollTop = byId("decision").offsetTop;
  };
  const rows = actor.decisions.map((decision) => html("li", {}, html("button", { onclick: () => open(decision) },
    html("small", {}, `${dateOf(dueOf(decision))} · ${decision.title}`), html("span", {}, decision.answer))));
  return rows.length > 0 && html("details.all", {}, html("summary", {}, `All ${rows.length} decisions`), html("ul", {}, rows));
}

function showActor({ time, actor, pinned }, act) {
  refresh(byId("panel"), [actor], () => html("div", { style: paintOf(actor) },
    html("div.who", {}, face(actor), html("h2", {}, actor.name), backButton(act)),
    html("p.note", {}, actor.about), part("doing"), part("plan"), part("decision"), allDecisions(actor, act)));
  const doing = actor.doing[countBy(time, actor.doing, (entry) => entry[0]) - 1]?.[1];
  refresh(byId("doing"), [doing], () => doing);
  showPlan(actor, time, act);
  showDecision(actor, pinned ?? currentDecision(actor, time), act);
}

function drawPanel(state, act) {
  const before = byId("panel").shown;
  (state.actor ? showActor : state.fact ? showFact : showEveryone)(state, act);
  if (byId("panel").shown !== before) byId("panel").scrollTop = 0;
}
