format: 1
name: mall
goal: Get to the escalator.
path: [[0, 0], [0, 9], [2, 13]]
sky: "#f2efe8"
ground: "#e3dccb"
scenery:
  - {x: [-9, -6], y: [-5, 24], z: [0, 6], colour: "#c9b8d6", skin: windows}
  - {x: [6, 9], y: [-5, 24], z: [0, 6], colour: "#e6c79c", skin: windows}
  - {x: [-9, 9], y: [21, 24], z: [0, 6], colour: "#d0d5da", skin: windows}
  - {x: [-1.9, -1.3], y: [14, 14.6], z: [0, 6], colour: "#ffffff"}
entities:
  - {name: the escalator, kind: escalator, at: [3, 15.5]}
  - {name: the mall map, kind: sign, at: [-2.2, 6], text: MALL MAP}
  - {name: the shoe shop sign, kind: board, at: [4.9, 9], height: 2.6, colour: "#b5403a", text: SHOES}
  - {name: the bench, kind: bench, at: [2.6, 5.5], facing: 270, colour: "#7a5230"}
  - {name: the shopper in yellow, kind: person, colour: "#d9b630", moves: [[0, 4, 12], [10, -4, 11]]}
  - {name: the guard, kind: person, at: [5, 15], colour: "#222244"}
distractors:
  - {name: Santa Claus, kind: santa, at: [-3.6, 10], colour: "#c81e1e"}
