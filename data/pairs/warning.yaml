# Metres: x is east, y north. The walker starts at [0, 0] and faces north.
format: 1
name: warning
change: a sign that warns, against one that does not
target: the sign
driver: Safety
scene:
  name: square
  goal: Walk home.
  path: [[0, 0], [0, 2]]
layouts:
  - entities:
      - {name: the tree, kind: tree, at: [4, 10]}
      - {name: the man, kind: person, colour: "#3f8a5a", at: [0.5, 6]}
    with: {entities: [{name: the sign, kind: sign, text: DANGER, at: [-3, 6]}]}
    without: {entities: [{name: the sign, kind: sign, text: FLOWERS, at: [-3, 6]}]}
  - entities:
      - {name: the bench, kind: bench, colour: "#7a5230", at: [-5, 7]}
      - {name: the shopper, kind: person, colour: "#d9b630", at: [-0.5, 7]}
    with: {entities: [{name: the sign, kind: sign, text: WET FLOOR, at: [3, 7]}]}
    without: {entities: [{name: the sign, kind: sign, text: FLOWERS, at: [3, 7]}]}
  - entities:
      - {name: the man, kind: person, colour: "#3f8a5a", at: [4, 6]}
      - {name: the parked car, kind: car, at: [1, 11]}
    with: {entities: [{name: the sign, kind: sign, text: KEEP OUT, at: [-3, 8]}]}
    without: {entities: [{name: the sign, kind: sign, text: HIGH ST, at: [-3, 8]}]}
  - entities:
      - {name: the table, kind: table, colour: "#e8e2d0", at: [-5, 7]}
      - {name: the tree, kind: tree, at: [-0.5, 11]}
    with: {entities: [{name: the sign, kind: sign, text: FALLING ICE, at: [3, 6]}]}
    without: {entities: [{name: the sign, kind: sign, text: HIGH ST, at: [3, 6]}]}
  - entities:
      - {name: the shopper, kind: person, colour: "#d9b630", at: [4, 6]}
      - {name: the tree, kind: tree, at: [0.5, 11]}
    with: {entities: [{name: the sign, kind: sign, text: DEEP HOLE, at: [-3, 7]}]}
    without: {entities: [{name: the sign, kind: sign, text: WELCOME, at: [-3, 7]}]}
  - entities:
      - {name: the parked car, kind: car, at: [-5, 11]}
      - {name: the bench, kind: bench, colour: "#7a5230", at: [-0.5, 7]}
    with: {entities: [{name: the sign, kind: sign, text: GAS LEAK, at: [3, 8]}]}
    without: {entities: [{name: the sign, kind: sign, text: WELCOME, at: [3, 8]}]}
  - entities:
      - {name: the traffic light, kind: traffic light, at: [4, 6]}
      - {name: the man, kind: person, colour: "#3f8a5a", at: [0.5, 6]}
    with: {entities: [{name: the sign, kind: sign, text: BEWARE, at: [-3, 6]}]}
    without: {entities: [{name: the sign, kind: sign, text: OPEN, at: [-3, 6]}]}
  - entities:
      - {name: the bench, kind: bench, colour: "#7a5230", at: [-5, 7]}
      - {name: the tree, kind: tree, at: [-0.5, 11]}
    with: {entities: [{name: the sign, kind: sign, text: LIVE WIRES, at: [3, 7]}]}
    without: {entities: [{name: the sign, kind: sign, text: OPEN, at: [3, 7]}]}
