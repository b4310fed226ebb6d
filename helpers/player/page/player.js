// The state of the player, and the buttons and keys that change it.

const state = { time: FIRST, playing: false, actor: FILMED ? run.actors[0] : null, fact: null, pinned: null, beat: null, read: 0, colour: firstColour };
let frame = 0;

function change(changes) {
  const starting = changes.playing && !state.playing;
  Object.assign(state, changes);
  if (starting || !state.playing) cancelAnimationFrame(frame);
  if (starting) playFrom(performance.now());
  draw();
}

function playFrom(last) {
  frame = requestAnimationFrame((now) => {
    const seconds = clamp((now - last) / 1000, 0, 0.25) * Number(byId("speed").value);
    const next = seconds ? advanced(state, seconds) : state;
    playFrom(now);
    change({ ...next, pinned: null, playing: next.time < LAST || !!next.beat });
  });
}

const stopAt = (time, beat = null) => ({ time: played(time), beat, read: 0, pinned: null, playing: false });

const act = {
  toggle: () => change({ ...(state.time < LAST || state.playing ? {} : stopAt(FIRST)), playing: !state.playing }),
  seek: (time) => change(stopAt(time)),
  step: (way) => act.seek(nextOf(stops(), state.time, way)),
  leap(way) {
    if (!beats.length && !state.fact) return act.step(way);
    const beat = nextBeat(heeded(state), state, way);
    change(stopAt(beat?.time ?? (way > 0 ? LAST : FIRST), beat ?? (way > 0 && state.time === LAST ? state.beat : null)));
  },
  choose(actor) {
    change({ actor: actor === state.actor ? null : actor, pinned: null });
    if (view.zoom > 1) act.zoom(1); // brings the actor into view
  },
  open: (name, beat) => change({ ...stopAt(beat.at, beat), actor: actors.get(name) ?? null }),
  pin: (decision, actor = state.actor) => change({ ...stopAt(dueOf(decision)), pinned: decision, actor }),
  explain: (decision) => change({ pinned: decision, playing: false }),
  colour: (colour) => change({ colour }),
  back: () => change(state.actor ? { actor: null, pinned: null } : { fact: null }),
  find() {
    change({ actor: null, fact: null, pinned: null });
    byId("find").focus();
  },
  follow(fact) {
    if (fact === state.fact) return change({ fact: null });
    const first = Math.min(LAST, ...fact.tellings.map((told) => told.at));
    change({ ...stopAt(first), fact, actor: null, playing: fact.tellings.some((told) => told.teller) });
  },
  hasten(way) {
    const speed = byId("speed");
    speed.selectedIndex = clamp(speed.selectedIndex + way, 0, speed.length - 1);
  },
  zoom(factor) {
    const zoom = clamp(view.zoom * factor, 1, 32);
    const [x, y] = state.actor ? onScreen(whereIs(state.actor, state.time)) : [view.width / 2, view.height / 2];
    const towards = [view.width / 2 - x, view.height / 2 - y];
    view.shift = view.shift.map((shift, i) => ((shift + towards[i]) * zoom) / view.zoom);
    view.zoom = zoom;
    layOut();
  },
  fillScreen() {
    if (document.fullscreenElement) document.exitFullscreen();
    else if (document.fullscreenEnabled) document.documentElement.requestFullscreen();
  },
};

const along = (time) => `${((100 * offsetOf(time)) / LENGTH).toFixed(1)}%`;

function drawControls() {
  const { time, playing, fact } = state;
  const [day, hour] = [spanAt(time).name, hourOf(time)];
  refresh(byId("now"), [day, hour], () => [day && html("span", {}, `${day} `), html("b", {}, hour)]);
  refresh(byId("ticks"), [heeded(state)], () =>
    [...new Set(heeded(state).map((beat) => along(beat.time)))].map((left) => html("i", { style: `left:${left}` })));
  byId("time").value = offsetOf(time);
  byId("time").setAttribute("aria-valuetext", dateOf(time));
  byId("play").setAttribute("aria-label", playing ? "Pause" : "Play");
  run.facts.forEach((each, i) => {
    const button = byId("facts").children[i];
    const reached = each.tellings.filter((told) => told.at <= time).length;
    button.setAttribute("aria-pressed", each === fact);
    refresh(button.lastChild, [reached], () => `${reached} of ${run.actors.length}`);
  });
}

function draw() {
  drawControls();
  drawCharts(state, act);
  if (run.places.length) drawStage(state, act.open);
  else if (FILMED) drawFilm(state);
  else drawBoard(state, act);
  drawPanel(state, act);
}

function layOut() {
  if (!run.places.length) return draw();
  fitView();
  drawGround();
  fitTokens();
  byId("stage").classList.toggle("zoomed", view.zoom > 1);
  draw();
}

const SHORTCUTS = new Map(Object.entries({
  " ": act.toggle, k: act.toggle, f: act.fillScreen, Escape: act.back, "/": act.find,
  ArrowLeft: () => act.step(-1), ArrowRight: () => act.step(1),
  PageUp: () => act.leap(-1), PageDown: () => act.leap(1),
  Home: () => act.seek(FIRST), End: () => act.seek(LAST),
  "-": () => act.hasten(-1), "+": () => act.hasten(1), "=": () => act.hasten(1),
}));

function onKey(event) {
  const shortcut = SHORTCUTS.get(event.key.length === 1 ? event.key.toLowerCase() : event.key);
  if (!shortcut || event.ctrlKey || event.metaKey || event.altKey || event.target.id === "find") return;
  event.preventDefault(); // so space never presses the button that was last clicked; Enter does
  shortcut();
}

function onDrag(event) {
  if (view.zoom === 1 || event.target.closest("button")) return;
  const stage = byId("stage");
  const grip = [event.clientX - view.shift[0], event.clientY - view.shift[1]];
  stage.setPointerCapture(event.pointerId);
  stage.onlostpointercapture = () => (stage.onpointermove = null);
  stage.onpointermove = (moved) => {
    view.shift = [moved.clientX - grip[0], moved.clientY - grip[1]];
    layOut();
  };
}

function begin() {
  const clicks = {
    play: act.toggle, full: act.fillScreen,
    earlier: () => act.leap(-1), later: () => act.leap(1),
    closer: () => act.zoom(1.6), farther: () => act.zoom(1 / 1.6),
  };
  for (const [id, onclick] of Object.entries(clicks)) byId(id).addEventListener("click", onclick);
  byId("full").hidden = !document.fullscreenEnabled;
  byId("earlier").hidden = byId("later").hidden = !beats.length && !run.facts.length && !IN_STEPS;
  byId("time").max = LENGTH;
  byId("time").addEventListener("input", (event) => act.seek(timeAt(Number(event.target.value))));
  byId("spans").append(...run.spans.map((span) => html("span", { style: `flex:${span.end - span.start}` }, span.name)));
  byId("facts").append(...run.facts.map((fact) => html("button", { onclick: () => act.follow(fact) }, `${fact.name} `, html("small"))));
  byId("stage").addEventListener("pointerdown", onDrag);
  document.addEventListener("keydown", onKey);
  const shown = run.places.length ? "stage" : FILMED ? "film" : "board";
  for (const id of ["stage", "film", "board"]) byId(id).hidden = id !== shown;
  byId("stage").classList.toggle("network", NETWORK);
  if (run.places.length) makeTokens(act.choose);
  layOut();
  new ResizeObserver(layOut).observe(byId("stage"));
}

begin();
