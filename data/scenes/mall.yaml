# Metres: x is east, y north, z up. `facing` is in degrees clockwise from north; `moves` are [seconds, x, y].
format: 1
name: mall
goal: Get to the escalator.
path: [[0, 0], [0, 34], [3, 38]]
sky: "#f2efe8"
ground: "#e3dccb"
scenery:
  - {x: [-9, -6], y: [-8, 50], z: [0, 6], colour: "#c9b8d6", skin: windows}
  - {x: [7, 10], y: [-8, 50], z: [0, 6], colour: "#e6c79c", skin: windows}
  - {x: [-9, 10], y: [47, 50], z: [0, 6], colour: "#d0d5da", skin: windows}
  - {x: [-1.9, -1.3], y: [24, 24.6], z: [0, 6], colour: "#ffffff"}
entities:
  - {name: the mall map, kind: sign, at: [-2.2, 8], text: MALL MAP}
  - {name: the bench, kind: bench, at: [2.6, 6], facing: 270, colour: "#7a5230"}
  - {name: the shoe shop sign, kind: board, at: [5.5, 14], height: 2.6, colour: "#222222", text: SHOES}
  - {name: the table, kind: table, at: [-2.6, 21], colour: "#e8e2d0"}
  - {name: the toilet sign, kind: sign, at: [2.4, 28], text: TOILETS}
  - {name: the guard, kind: person, at: [-2.5, 39], colour: "#777777"}
  - {name: the escalator, kind: escalator, at: [5, 41.5]}
  - {name: the shopper in yellow, kind: person, colour: "#d9b630", moves: [[0, 5, 22], [16, -5, 17]]}
distractors:
  - {name: Santa Claus, kind: santa, at: [-4.2, 15], appears: 4}
  - {name: the quarrel, kind: quarrel, at: [-4.2, 33], appears: 17.5}
newcomers:
  - {name: the shopper in green, kind: person, colour: "#3f8a5a", at: [4.2, 22], facing: 90, appears: 9.5}
  - {name: the chair, kind: seat, at: [3.6, 32], appears: 18.5}
