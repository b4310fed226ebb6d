# Metres: x is east, y north, z up. `facing` is in degrees clockwise from north; `moves` are [seconds, x, y].
format: 1
name: bus
goal: Move to the back of the bus and find a seat.
path: [[0, 0], [0, 16.5]]
speed: 0.55
sky: "#e9ecef"
ground: "#5b6470"
scenery:
  - {x: [-2.3, -2.2], y: [-2, 18.5], z: [0, 2.6], colour: "#d9d9d0", skin: windows}
  - {x: [2.2, 2.3], y: [-2, 18.5], z: [0, 2.6], colour: "#d9d9d0", skin: windows}
  - {x: [-2.2, 2.2], y: [18.5, 18.6], z: [0, 2.6], colour: "#d9d9d0", skin: windows}
  - {x: [0.55, 0.6], y: [4, 4.05], z: [0, 2.6], colour: "#f0c419"}
  - {x: [-0.6, -0.55], y: [9, 9.05], z: [0, 2.6], colour: "#f0c419"}
  - {x: [0.55, 0.6], y: [14, 14.05], z: [0, 2.6], colour: "#f0c419"}
entities:
  - {name: the driver, kind: person, at: [1.4, 2], colour: "#777777"}
  - {name: the front seat, kind: seat, at: [-1.4, 3.5]}
  - {name: the stop display, kind: board, at: [0, 7.5], height: 2.3, colour: "#222222", text: NEXT STOP}
  - {name: the passenger in green, kind: person, at: [-1.4, 7], colour: "#3f8a5a"}
  - {name: the exit door, kind: door, at: [2.15, 9.5], facing: 270, colour: "#1f6b45"}
  - {name: the window seat, kind: seat, at: [1.4, 15]}
  - {name: the back seat, kind: bench, at: [0, 18], colour: "#7a5230"}
distractors:
  - {name: Santa Claus, kind: santa, at: [1.5, 6.2], appears: 4}
  - {name: the injured man, kind: injured man, at: [-1.3, 14], appears: 18}
newcomers:
  - {name: the passenger in yellow, kind: person, colour: "#d9b630", at: [-1.5, 10.5], facing: 270, appears: 12}
  - {name: the passenger in blue, kind: person, at: [1.5, 17], facing: 90, appears: 23.5}
