// Where each of a crowd stands: as near to its place as it can, within the map, and on no name, building or actor.

const REACH = 14; // cells from a place, at most

// How actors are drawn. Where there is room they bear their names: a few `named` under a disc, and more as `pills`.
const look = { style: "discs", across: 0, down: 0, cell: [0, 0], drop: 0, spots: [] };

function fitTokens() {
  const [{ em }, count] = [view, run.actors.length];
  const roomy = count <= 40 && view.width * view.zoom >= 560;
  const named = BUILT_UP ? count <= 8 : NETWORK && (roomy || count <= 8);
  look.style = named ? "named" : BUILT_UP && roomy ? "pills" : "discs";
  const letters = Math.max(roomy ? 13 : 11, 0.8 * em);
  const widest = Math.min(7 * letters, Math.max(...run.actors.slice(0, 40).map((actor) => widthOf(actor.short, letters))));
  const disc = count > 40 ? 1.3 * em : Math.max(BUILT_UP || NETWORK ? 21 : 16, (count <= 8 ? 2.3 : 1.8) * em);
  [look.across, look.down] = look.style === "pills" ? [widest + 0.8 * letters, 1.6 * letters] : [disc, disc];
  look.drop = named ? 1.3 * letters : 0;
  const gap = count > 40 ? -0.25 * em : named ? 0.6 * em : 0.3 * em; // very many stand shoulder to shoulder
  look.cell = [Math.max(look.across, named ? widest + 0.5 * letters : 0) + gap, look.down + look.drop + gap];
  const sizes = { across: look.across, down: look.down, cell: look.cell[0], name: letters, letters: look.style === "pills" ? letters : disc * 0.48 };
  for (const [name, pixels] of Object.entries(sizes)) byId("tokens").style.setProperty(`--${name}`, `${pixels}px`);
  byId("tokens").className = look.style;
  look.spots = BUILT_UP || NETWORK ? rows() : rings();
}

// Offsets from a door or a node, the nearest first. A crowd stands before a building sooner than behind it.
function rows() {
  const steps = Array.from({ length: 4 * REACH + 1 }, (_, i) => i / 2 - REACH);
  const spots = steps.flatMap((x) => steps.filter((y) => NETWORK || y % 1 === 0).map((y) => [x, y]));
  const nearest = inOrder(spots, ([x, y]) => Math.hypot(x, BUILT_UP ? y * (y < 0 ? 2 : 1.15) : y));
  return nearest.map(([x, y]) => [x * look.cell[0], y * look.cell[1]]);
}

// Offsets round a corner, first those between its streets, where they hide no signpost.
function rings() {
  return Array.from({ length: 2 * REACH }, (_, ring) => {
    const radius = 1.42 * (0.5 * view.em + look.cell[0] / 2) + (ring * look.cell[0]) / 2;
    const angles = Array.from({ length: 8 * (ring + 1) }, (_, i) => (Math.PI * i) / 4 / (ring + 1) - 0.75 * Math.PI);
    return inOrder(angles, (angle) => Math.abs(Math.cos(2 * angle)).toFixed(3)).map((angle) => [radius * Math.cos(angle), radius * Math.sin(angle)]);
  }).flat();
}

// What an actor at a point covers, with any name.
const cellAt = ([x, y]) => boxAround([x, y + look.drop / 2], look.cell[0] - 1, look.cell[1] - 1);

// For each crowd, the offsets of its seats from its spot. The crowds pick in turn, so each gets the seats nearest to it.
function seatsFor(crowds) {
  const [taken, whole] = [landmarks(), wholeMap()];
  const isFree = (box) => overlap(box, whole) > box.width * box.height - 1 && !taken.some((other) => overlap(box, other) > 0);
  const pickers = crowds.map(({ spot, members }) => {
    const door = spot.place && isBuilt(spot.place) ? [members.length % 2 ? 0 : look.cell[0] / 2, look.down / 2 + 0.3 * view.em] : [0, 0];
    return { origin: onScreen(spot), door, wanted: members.length, tried: 0, seats: [] };
  });
  for (let turn = 0; pickers.some(({ wanted }) => wanted > turn); turn++) {
    for (const picker of pickers.filter(({ wanted }) => wanted > turn)) {
      const seat = () => picker.door.map((part, axis) => part + (look.spots[picker.tried]?.[axis] ?? 0));
      const box = () => cellAt(seat().map((part, axis) => part + picker.origin[axis]));
      while (picker.tried < look.spots.length && !isFree(box())) picker.tried++;
      picker.seats.push(seat());
      taken.push(box());
    }
  }
  return pickers.map((picker) => picker.seats);
}

// During play, those on one stretch of road go in a huddle.
const huddled = (i) => [Math.cos(i * 2.4) * look.across, Math.sin(i * 2.4) * look.down].map((part) => part * Math.sqrt(i) * 0.6);

let seating = { key: "", seats: [] };

// Each actor's spot on the map, and its offset from there in pixels.
function seatEveryone(time, playing) {
  const together = new Map();
  for (const actor of run.actors) {
    const spot = whereIs(actor, time);
    const key = `${spot.x},${spot.y}`;
    if (!together.has(key)) together.set(key, { key, spot, members: [] });
    together.get(key).members.push(actor);
  }
  const crowds = inOrder(together.values(), ({ spot }) => (spot.place ? 0 : 1));
  const seated = crowds.filter(({ spot }) => spot.place || !playing);
  const key = [view.version, ...seated.map((crowd) => `${crowd.key}:${crowd.members.length}`)].join(" ");
  if (key !== seating.key) seating = { key, seats: seatsFor(seated) };
  return crowds.flatMap(({ spot, members }, c) => members.map((actor, i) => ({ actor, spot, seat: seating.seats[c]?.[i] ?? huddled(i) })));
}
