# Metres: x is east, y north, z up. `facing` is in degrees clockwise from north; `moves` are [seconds, x, y].
format: 1
name: street
goal: Walk safely along the street.
path: [[0, 0], [0, 39]]
scenery:
  - {x: [-12, -5.5], y: [-20, 20], z: [0, 9], colour: "#b5694a", skin: windows}
  - {x: [-12, -5.5], y: [20, 70], z: [0, 12], colour: "#d8c9a3", skin: windows}
  - {x: [11, 18], y: [-20, 70], z: [0, 9], colour: "#9aa3ad", skin: windows}
  - {x: [2, 8.5], y: [-40, 90], z: [0, 0.02], colour: "#4a4a4f"}
entities:
  - {name: the bench, kind: bench, at: [-2.9, 6], facing: 90, colour: "#7a5230"}
  - {name: the shop door, kind: door, at: [-5.45, 11], facing: 90, colour: "#1f6b45"}
  - {name: the bus stop sign, kind: sign, at: [1.6, 15], text: BUS STOP}
  - {name: the tree, kind: tree, at: [1.7, 26]}
  - {name: the warning sign, kind: sign, at: [-1.8, 35], text: DEEP HOLE}
  - {name: the far tree, kind: tree, at: [-3, 47]}
  - {name: the woman in green, kind: person, colour: "#3f8a5a", moves: [[0, -1.3, 40], [30, -1.3, 4]]}
  - {name: the oncoming car, kind: car, colour: "#d9b630", moves: [[0, 4, 70], [14, 4, -30]], hazard: true}
distractors:
  - {name: the injured man, kind: injured man, at: [-4, 16], appears: 5}
  - {name: Santa Claus, kind: santa, at: [4.2, 34], appears: 18.5}
newcomers:
  - {name: the parked car, kind: car, at: [5.5, 24], facing: 0, appears: 10.5}
  - {name: the man in grey, kind: person, colour: "#777777", at: [-4, 40], facing: 0, appears: 23.5}
