# Metres: x is east, y north, z up. `facing` is in degrees clockwise from north; `moves` are [seconds, x, y].
format: 1
name: street
goal: Walk safely along the street.
path: [[0, 0], [0, 14]]
scenery:
  - {x: [-10, -3.5], y: [-5, 12], z: [0, 9], colour: "#b5694a", skin: windows}
  - {x: [-10, -3.5], y: [12, 40], z: [0, 12], colour: "#d8c9a3", skin: windows}
  - {x: [10, 18], y: [-5, 40], z: [0, 9], colour: "#9aa3ad", skin: windows}
  - {x: [2, 8.5], y: [-20, 60], z: [0, 0.02], colour: "#4a4a4f"}
entities:
  - {name: the shop door, kind: door, at: [-3.45, 7], facing: 90, colour: "#1f6b45"}
  - {name: the bus stop sign, kind: sign, at: [1.6, 11], text: BUS STOP}
  - {name: the bench, kind: bench, at: [-2.9, 4.5], facing: 90, colour: "#7a5230"}
  - {name: the tree, kind: tree, at: [1.6, 17]}
  - {name: the woman in green, kind: person, colour: "#3f8a5a", moves: [[0, -1.3, 20], [12, -1.3, 6]]}
  - {name: the oncoming car, kind: car, colour: "#d9b630", moves: [[0, 4, 40], [11, 4, -10]], hazard: true}
distractors:
  - {name: the injured man on the ground, kind: lying person, at: [-2.3, 9], facing: 90, colour: "#d95f02"}
  - {name: Santa Claus, kind: santa, colour: "#c81e1e", moves: [[0, 4.5, 16], [11, 2.8, 15]]}
