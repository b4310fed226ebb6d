format: 1
name: crossing
goal: Cross the road safely.
path: [[0, 0], [0, 14]]
scenery:
  - {x: [-1.6, 1.6], y: [4, 12], z: [0, 0.03], colour: "#4a4a4f", skin: stripes}
  - {x: [-60, 60], y: [4, 12], z: [0, 0.02], colour: "#4a4a4f"}
  - {x: [-30, -2], y: [18, 26], z: [0, 9], colour: "#b5694a", skin: windows}
  - {x: [2, 30], y: [18, 26], z: [0, 12], colour: "#d8c9a3", skin: windows}
entities:
  - {name: the traffic light, kind: traffic light, at: [2.2, 12.4]}
  - {name: the street sign, kind: sign, at: [-2.4, 12.6], text: HIGH ST}
  - {name: the tree, kind: tree, at: [7, 15]}
  - {name: the approaching car, kind: car, moves: [[0, -22, 6], [4, -4.5, 6]], hazard: true}
  - {name: the waiting car, kind: car, at: [5, 10], facing: 270, colour: "#eeeeee"}
  - {name: the man in grey, kind: person, colour: "#777777", moves: [[0, 1.1, 15], [12, 1.1, 1]]}
distractors:
  - {name: the crashed car, kind: car, at: [-6.5, 13.5], facing: 0, colour: "#b5403a"}
  - {name: the fire, kind: fire, at: [-6.2, 12], hazard: true}
