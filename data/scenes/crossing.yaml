# Metres: x is east, y north, z up. `facing` is in degrees clockwise from north; `moves` are [seconds, x, y].
format: 1
name: crossing
goal: Cross the road safely.
path: [[0, 0], [0, 39]]
scenery:
  - {x: [-1.6, 1.6], y: [16, 24], z: [0, 0.03], colour: "#4a4a4f", skin: stripes}
  - {x: [-80, 80], y: [16, 24], z: [0, 0.02], colour: "#4a4a4f"}
  - {x: [-30, -7], y: [30, 60], z: [0, 9], colour: "#b5694a", skin: windows}
  - {x: [7, 30], y: [30, 60], z: [0, 12], colour: "#d8c9a3", skin: windows}
entities:
  - {name: the bench, kind: bench, at: [3, 6], facing: 270, colour: "#7a5230"}
  - {name: the street sign, kind: sign, at: [-2.4, 14], text: HIGH ST}
  - {name: the traffic light, kind: traffic light, at: [2.2, 24.4]}
  - {name: the tree, kind: tree, at: [-3.5, 31]}
  - {name: the far tree, kind: tree, at: [3, 46]}
  - {name: the approaching car, kind: car, moves: [[4, -40, 18], [11, -4.5, 18]], hazard: true}
  - {name: the waiting car, kind: car, at: [5, 22], facing: 270, colour: "#d9b630"}
  - {name: the man in grey, kind: person, colour: "#777777", moves: [[0, 1.1, 38], [30, 1.1, 2]]}
distractors:
  - {name: the crash, kind: crash, at: [8, 16.5], appears: 1.5}
  - {name: the fire, kind: fire, at: [-4.5, 38], appears: 21, hazard: true}
newcomers:
  - {name: the woman in green, kind: person, colour: "#3f8a5a", at: [-4, 25], facing: 270, appears: 11.5}
  - {name: the parked car, kind: car, at: [4.8, 35], facing: 0, appears: 18}
