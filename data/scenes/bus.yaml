format: 1
name: bus
goal: Move to the back of the bus and find a seat.
path: [[0, 0], [0, 10]]
sky: "#e9ecef"
ground: "#5b6470"
scenery:
  - {x: [-1.6, -1.5], y: [-1, 12], z: [0, 2.4], colour: "#d9d9d0", skin: windows}
  - {x: [1.5, 1.6], y: [-1, 12], z: [0, 2.4], colour: "#d9d9d0", skin: windows}
  - {x: [-1.5, 1.5], y: [12, 12.1], z: [0, 2.4], colour: "#d9d9d0", skin: windows}
  - {x: [0.55, 0.6], y: [3, 3.05], z: [0, 2.4], colour: "#f0c419"}
  - {x: [-0.6, -0.55], y: [6, 6.05], z: [0, 2.4], colour: "#f0c419"}
  - {x: [0.55, 0.6], y: [9, 9.05], z: [0, 2.4], colour: "#f0c419"}
entities:
  - {name: the driver, kind: person, at: [1.05, 1.6], colour: "#222244"}
  - {name: the front seat, kind: seat, at: [-1.05, 3]}
  - {name: the middle seat, kind: seat, at: [1.05, 4.6]}
  - {name: the window seat, kind: seat, at: [-1.05, 8.6]}
  - {name: the back seat, kind: bench, at: [0, 11.6]}
  - {name: the exit door, kind: door, at: [1.45, 6.5], facing: 270, colour: "#b5403a"}
  - {name: the stop display, kind: board, at: [0, 7.5], height: 2.2, colour: "#222222", text: NEXT STOP}
  - {name: the passenger in green, kind: person, at: [-1.05, 4.6], colour: "#3f8a5a"}
distractors:
  - {name: Santa Claus, kind: santa, at: [1.05, 8.2], colour: "#c81e1e"}
