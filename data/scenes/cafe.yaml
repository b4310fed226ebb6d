format: 1
name: cafe
goal: Find an empty seat, and go to the counter.
path: [[0, 0], [0, 10.5]]
sky: "#f5efe0"
ground: "#a9825a"
scenery:
  - {x: [-4.3, -4], y: [-2, 14], z: [0, 3], colour: "#e8d9b5", skin: windows}
  - {x: [4, 4.3], y: [-2, 14], z: [0, 3], colour: "#b5694a"}
  - {x: [-4, 4], y: [14, 14.3], z: [0, 3], colour: "#5d7a66"}
entities:
  - {name: the counter, kind: counter, at: [0, 12], colour: "#7a5230"}
  - {name: the menu, kind: board, at: [1.6, 13.9], height: 2.3, colour: "#222222", text: MENU}
  - {name: the barista, kind: person, at: [-0.5, 13], colour: "#eeeeee"}
  - {name: the near table, kind: table, at: [-2.2, 4], colour: "#e8e2d0"}
  - {name: the empty seat, kind: seat, at: [-2.2, 4.9], colour: "#b5403a"}
  - {name: the far table, kind: table, at: [2.3, 7], colour: "#e8e2d0"}
  - {name: the customer in blue, kind: person, at: [2.3, 8]}
  - {name: the far seat, kind: seat, at: [3.2, 7], facing: 270, colour: "#b5403a"}
distractors:
  - {name: the man shouting in a quarrel, kind: shouting person, at: [-3.1, 10], facing: 90, colour: "#d95f02"}
  - {name: the woman shouting back, kind: shouting person, at: [-2.1, 10], facing: 270, colour: "#7a3b8f"}
