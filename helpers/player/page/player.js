// The state of the player, and the buttons and keys that change it.

const state = { time: FIRST, playing: false, actor: null, fact: null, pinned: null };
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
    const time = advanced(state.time, seconds, state.fact);
    playFrom(now);
    change({ time, pinned: null, playing: time < LAST });
  });
}

const eventTimes = () => (state.fact?.tellings ?? feed).map((item) => item.at);

const act = {
  toggle: () => change({ playing: !state.playing, time: state.time < LAST ? state.time : FIRST }),
  seek: (time) => change({ time: played(time), pinned: null, playing: false }),
  step: (way) => act.seek(nextOf(stops(), state.time, way)),
  leap: (way) => act.seek(nextOf(eventTimes(), state.time, way)),
  choose: (actor) => change({ actor: actor === state.actor ? null : actor, pinned: null }),
  open: (name, at) => change({ actor: actors.get(name), time: played(at), pinned: null, playing: false }),
  pin: (decision) => change({ pinned: decision, time: played(dueOf(decision)), playing: false }),
  back: () => change(state.actor ? { actor: null, pinned: null } : { fact: null }),
  follow(fact) {
    if (fact === state.fact) return change({ fact: null });
    const time = played(Math.min(LAST, ...fact.tellings.map((told) => told.at)));
    change({ fact, actor: null, pinned: null, time, playing: fact.tellings.some((told) => told.teller) });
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

const along = (time) => `${(100 * offsetOf(time)) / LENGTH}%`;

function drawControls() {
  const { time, playing, fact } = state;
  const [day, hour] = [spanAt(time).name, hourOf(time)];
  refresh(byId("now"), [day, hour], () => [day && html("span", {}, `${day} `), html("b", {}, hour)]);
  refresh(byId("ticks"), [fact], () => [...new Set(eventTimes())].map((at) => html("i", { style: `left:${along(at)}` })));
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
  drawStage(state, act.open);
  drawPanel(state, act);
}

function layOut() {
  fitView();
  drawGround();
  byId("stage").classList.toggle("zoomed", view.zoom > 1);
  draw();
}

const SHORTCUTS = new Map(Object.entries({
  " ": act.toggle, k: act.toggle, f: act.fillScreen, Escape: act.back,
  ArrowLeft: () => act.step(-1), ArrowRight: () => act.step(1),
  PageUp: () => act.leap(-1), PageDown: () => act.leap(1),
  Home: () => act.seek(FIRST), End: () => act.seek(LAST),
  "-": () => act.hasten(-1), "+": () => act.hasten(1), "=": () => act.hasten(1),
}));

function onKey(event) {
  const shortcut = SHORTCUTS.get(event.key.length === 1 ? event.key.toLowerCase() : event.key);
  if (!shortcut || event.ctrlKey || event.metaKey || event.altKey) return;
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
  byId("earlier").hidden = byId("later").hidden = !feed.length;
  byId("time").max = LENGTH;
  byId("time").addEventListener("input", (event) => act.seek(timeAt(Number(event.target.value))));
  byId("spans").append(...run.spans.map((span) => html("span", { style: `flex:${span.end - span.start}` }, span.name)));
  byId("facts").append(...run.facts.map((fact) => html("button", { onclick: () => act.follow(fact) }, `${fact.name} `, html("small"))));
  byId("stage").addEventListener("pointerdown", onDrag);
  document.addEventListener("keydown", onKey);
  makeTokens(act.choose);
  layOut();
  new ResizeObserver(layOut).observe(byId("stage"));
}

begin();
