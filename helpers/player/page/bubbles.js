// Words over the map. Each bubble goes near its speaker, where it hides least, and never over the chosen actor.

const MOST_BUBBLES = 3;
const speakerOf = (beat) => actors.get(beat.speaker ?? beat.who);

// One beat while it is read. Between beats, the lines of that moment, with the chosen actor's first.
function beatsShown(state) {
  if (state.beat) return [state.beat];
  const spoken = linesAt(state.time).filter((line) => heeded(state).includes(line) || !(state.playing || state.fact));
  return inOrder(spoken, (line) => (involves(state.actor, line) ? 0 : 1)).slice(0, view.width < 560 ? 1 : MOST_BUBBLES);
}

function bubble(beat, open) {
  const speaker = speakerOf(beat);
  const listeners = beat.talk && ` to ${beat.talk.people.filter((name) => name !== beat.speaker).join(", ")}`;
  const attributes = { style: speaker ? paintOf(speaker) : "", onclick: () => open(speaker?.name, beat) };
  const words = beat.talk ? beat.words : `${beat.title} ${beat.text}`;
  return html(words.length < 130 ? "button.bubble.short" : "button.bubble", attributes,
    html("small", {}, html("b", {}, speaker?.name), listeners),
    html("span", {}, words));
}

// What finds no room is still in the panel.
function placeBubbles(shown, chosen) {
  const boxOf = (actor) => cellAt(tokens.get(actor).goal);
  const hidden = (box, others) => others.reduce((sum, other) => sum + overlap(box, other), 0);
  const talkers = run.actors.filter((actor) => shown.some((beat) => involves(actor, beat))).map(boxOf);
  const names = run.places.filter(isBuilt).map(nameBox);
  const others = [...landmarks(), ...run.actors.map(boxOf)];
  const forbidden = chosen ? [boxOf(chosen), cellAt(tokens.get(chosen).point)] : [];
  const range = (room) => Array.from({ length: 25 }, (_, i) => 4 + (Math.max(0, room - 8) * i) / 24);
  [...byId("bubbles").children].forEach((element, i) => {
    element.hidden = false;
    const [width, height] = [element.offsetWidth, element.offsetHeight];
    const [x, y] = tokens.get(speakerOf(shown[i]))?.goal ?? [view.width / 2, 0];
    const away = (box) => Math.hypot(x - clamp(x, box.x, box.x + width), y - clamp(y, box.y, box.y + height));
    const boxes = range(view.width - width).flatMap((x) => range(view.height - height).map((y) => ({ x, y, width, height })));
    const costs = boxes.filter((box) => !hidden(box, forbidden)).map((box) =>
      ({ box, cost: 60 * hidden(box, talkers) + 8 * hidden(box, names) + 3 * hidden(box, others) + away(box) * view.em * 3 }));
    element.box = inOrder(costs, ({ cost }) => cost)[0]?.box;
    element.hidden = !element.box;
    if (element.hidden) return;
    element.style.translate = `${element.box.x}px ${element.box.y}px`;
    forbidden.push(element.box);
  });
}

function drawBubbles(state, shown, open) {
  const [all, chosen] = [byId("bubbles"), state.actor];
  const before = all.shown;
  refresh(all, [view.version, chosen, ...shown], () => shown.map((beat) => bubble(beat, open)));
  const inTheWay = chosen && [...all.children].some(({ box }) => box && overlap(box, cellAt(tokens.get(chosen).point)));
  if (shown.length && (all.shown !== before || inTheWay)) placeBubbles(shown, chosen);
  [...all.children].forEach(({ box }, i) => {
    const speaker = speakerOf(shown[i]);
    if (!box || !speaker) return;
    const [x, y] = tokens.get(speaker).point;
    const d = `M${x},${y}L${clamp(x, box.x + view.em, box.x + box.width - view.em)},${box.y + box.height / 2}`;
    byId("marks").append(svg("path", { class: "tail", style: paintOf(speaker), d }));
  });
}
