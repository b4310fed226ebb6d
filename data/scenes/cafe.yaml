# Metres: x is east, y north, z up. `facing` is in degrees clockwise from north; `moves` are [seconds, x, y].
format: 1
name: cafe
goal: Find an empty seat, and go to the counter.
path: [[0, 0], [0, 21]]
speed: 0.7
sky: "#f5efe0"
ground: "#a9825a"
scenery:
  - {x: [-5.3, -5], y: [-3, 25], z: [0, 3], colour: "#e8d9b5", skin: windows}
  - {x: [5, 5.3], y: [-3, 25], z: [0, 3], colour: "#b5694a"}
  - {x: [-5, 5], y: [25, 25.3], z: [0, 3], colour: "#5d7a66"}
entities:
  - {name: the near table, kind: table, at: [2.2, 4], colour: "#e8e2d0"}
  - {name: the empty seat, kind: seat, at: [2.2, 4.9]}
  - {name: the far table, kind: table, at: [-2.3, 13], colour: "#e8e2d0"}
  - {name: the customer in green, kind: person, at: [-2.3, 14], colour: "#3f8a5a"}
  - {name: the far seat, kind: seat, at: [1.8, 12], facing: 270}
  - {name: the counter, kind: counter, at: [0, 23], colour: "#7a5230", text: COFFEE}
  - {name: the menu, kind: board, at: [2.4, 24.9], height: 2.3, colour: "#222222", text: MENU}
  - {name: the barista, kind: person, at: [-0.5, 24], colour: "#777777"}
distractors:
  - {name: the quarrel, kind: quarrel, at: [-3.2, 9.5], appears: 3}
  - {name: the fire, kind: fire, at: [3.4, 19], appears: 16, hazard: true}
newcomers:
  - {name: the customer in yellow, kind: person, colour: "#d9b630", at: [3.4, 15], facing: 90, appears: 10.5}
  - {name: the spare table, kind: table, at: [-3.2, 21], colour: "#e8e2d0", appears: 20}
