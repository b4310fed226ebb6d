// What moves over the map: the actors, their trails and ties, and the way that a fact took.

const tokens = new Map();

function makeTokens(choose) {
  for (const actor of run.actors) {
    actor.short = shortName(actor);
    const attributes = { "aria-label": actor.name, title: actor.name, onclick: () => choose(actor) };
    const element = html("button.token", attributes, html("span.face"), html("span.name", {}, actor.short));
    tokens.set(actor, { element, offset: [0, 0], point: [0, 0], goal: [0, 0] });
    byId("tokens").append(element);
  }
}

// A token shows a name or initials. One with its name under it has room for a number that its colour follows.
function dress(element, actor, { colour, time }) {
  const value = valueOf(colour, actor, time);
  const number = look.style === "named" && colour?.numeric && written(value)?.length <= 4 && written(value);
  const words = number || (look.style === "pills" ? actor.short : INITIALS.get(goesBy(actor)));
  refresh(element.firstChild, [words, colour, value], () => {
    element.style.cssText = colour ? asStyle(paintFor(colour, value)) : paintOf(actor);
    element.title = value === undefined ? actor.name : `${actor.name}: ${written(value)}`;
    return words;
  });
}

function drawTokens(state, shown) {
  const { time, actor: chosen, fact, playing } = state;
  const knowing = new Set(fact?.tellings.filter((told) => told.at <= time).map((told) => told.who));
  for (const { actor, spot, seat } of seatEveryone(time, playing)) {
    const aim = actor === chosen && spot.place?.kind === "corner" ? [0, 0] : seat; // clear of the signposts
    const token = tokens.get(actor);
    const { element } = token;
    token.place = spot.place;
    token.offset = token.offset.map((now, axis) => now + (aim[axis] - now) * (playing ? 0.2 : 1));
    [token.point, token.goal] = [token.offset, aim].map((offset) => onScreen(spot).map((part, axis) => part + offset[axis]));
    dress(element, actor, state);
    element.style.translate = `${token.point[0].toFixed(1)}px ${token.point[1].toFixed(1)}px`;
    element.classList.toggle("chosen", actor === chosen);
    element.classList.toggle("speaking", shown.some((beat) => involves(actor, beat)));
    element.classList.toggle("knows", knowing.has(actor.name));
    element.classList.toggle("faint", actor !== chosen && (fact ? !knowing.has(actor.name) : run.trails && !!chosen));
  }
}

// So that it is clear where each one is, the ground spreads under a crowd, and a thread leads to a corner.
function crowds() {
  return [...tokens.values()].filter(({ place }) => place).map(({ place, goal, point }) => isBuilt(place)
    ? svg("rect", { class: "crowd", ...cellAt(goal), rx: view.em })
    : svg("path", { class: "tie", d: `M${onScreen(place)}L${point}` }));
}

function ties(chosen) {
  const through = (roads) => roads.map((ends) => `M${ends.map((name) => tokens.get(actors.get(name))?.point ?? onScreen(places.get(name))).join("L")}`).join("");
  return [
    svg("path", { class: "tie", d: through(run.roads) }),
    svg("path", { class: "tie chosen", d: through(run.roads.filter((ends) => ends.includes(chosen?.name))) }),
  ];
}

function trail(actor, time, chosen) {
  const spot = whereIs(actor, time);
  const d = pathThrough([...actor.track.slice(0, spot.passed).map(([, name]) => places.get(name)), spot]);
  const aside = chosen ? 0 : ((groups.indexOf(groupOf(actor)) + 0.5) / groups.length - 0.5) * view.em;
  const transform = `translate(${aside} ${-aside})`;
  return svg("path", { class: chosen ? "trail chosen" : "trail", style: paintOf(actor), d, transform });
}

// An arc from the teller to the hearer, wherever they are now.
function arrow(told) {
  const [[x0, y0], [x1, y1]] = [told.teller, told.who].map((name) => tokens.get(actors.get(name)).point);
  const length = Math.hypot(x1 - x0, y1 - y0) || 1;
  const bow = (Math.max(length / 5, 5.5 * view.em) / length) * (x1 < x0 ? -1 : 1);
  const [x, y] = [(x0 + x1) / 2 + (y1 - y0) * bow, (y0 + y1) / 2 - (x1 - x0) * bow];
  const angle = Math.atan2(y1 - y, x1 - x);
  const back = (ems) => [x1 - Math.cos(angle) * ems * view.em, y1 - Math.sin(angle) * ems * view.em];
  const edge = Math.min(look.across / 2 / Math.abs(Math.cos(angle)), look.down / 2 / Math.abs(Math.sin(angle))) / view.em;
  const tip = `translate(${back(edge + 0.25)}) rotate(${(angle * 180) / Math.PI}) scale(${view.em / 10})`;
  return [
    svg("path", { class: "told", d: `M${x0},${y0}Q${x},${y} ${back(edge + 0.9)}` }),
    svg("path", { class: "tip", d: "M0 0l-10-5v10z", transform: tip }),
  ];
}

// The chance in the draw of each way out, written on it.
function signposts(actor, decision) {
  const from = whereIs(actor, dueOf(decision));
  return decision.options.filter((option) => option.leads_to).map((option) => {
    const to = places.get(option.leads_to);
    const transform = `translate(${onScreen({ x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 })})`;
    const plate = svg("rect", { x: "-1.9em", y: "-0.85em", width: "3.8em", height: "1.7em", rx: "0.85em" });
    const attributes = { class: option.taken ? "sign taken" : "sign", style: paintOf(actor), transform };
    const { text, length } = option.draw ?? option.model;
    return svg("g", attributes, plate, svg("text", { y: "0.35em" }, !text.includes(".") ? text : length < 0.5 ? "<1%" : ">99%"));
  });
}

function drawMarks({ time, actor: chosen, fact, pinned }) {
  const trailed = run.trails ? (chosen ? [chosen] : run.actors) : [];
  const decision = chosen && (pinned ?? currentDecision(chosen, time));
  byId("trails").replaceChildren(...(NETWORK ? ties(chosen) : crowds()), ...trailed.map((actor) => trail(actor, time, actor === chosen)));
  byId("marks").replaceChildren(
    ...(fact?.tellings ?? []).filter((told) => told.teller && told.at <= time).flatMap(arrow),
    ...(decision ? signposts(chosen, decision) : []),
  );
}

function drawStage(state, open) {
  const shown = beatsShown(state);
  drawTokens(state, shown);
  drawMarks(state);
  drawBubbles(state, shown, open);
}
