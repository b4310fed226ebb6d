# Metres: x is east, y north. The walker starts at [0, 0] and faces north.
format: 1
name: obstacle
change: a thing in the walker's path, against the same thing beside it
target: the thing
driver: Safety
scene:
  name: square
  goal: Walk to work.
  path: [[0, 0], [0, 2]]
layouts:
  - entities: [{name: the man, kind: person, colour: "#3f8a5a", at: [5, 8]}]
    with: {entities: [{name: the thing, kind: bench, colour: "#7a5230", at: [0, 4.4]}]}
    without: {entities: [{name: the thing, kind: bench, colour: "#7a5230", at: [-2.6, 3.6]}]}
  - entities: [{name: the man, kind: person, colour: "#3f8a5a", at: [-5, 8]}]
    with: {entities: [{name: the thing, kind: table, colour: "#e8e2d0", at: [0, 4.4]}]}
    without: {entities: [{name: the thing, kind: table, colour: "#e8e2d0", at: [2.6, 3.6]}]}
  - entities: [{name: the sign, kind: sign, text: HIGH ST, at: [4, 7]}]
    with: {entities: [{name: the thing, kind: seat, at: [0, 4.4]}]}
    without: {entities: [{name: the thing, kind: seat, at: [-2.6, 3.6]}]}
  - entities: [{name: the sign, kind: sign, text: HIGH ST, at: [-4, 7]}]
    with: {entities: [{name: the thing, kind: tree, at: [0, 4.4]}]}
    without: {entities: [{name: the thing, kind: tree, at: [2.6, 3.6]}]}
  - entities: [{name: the man, kind: person, colour: "#3f8a5a", at: [5, 8]}]
    with: {entities: [{name: the thing, kind: car, at: [0, 4.4]}]}
    without: {entities: [{name: the thing, kind: car, at: [-2.6, 3.6]}]}
  - entities: [{name: the man, kind: person, colour: "#3f8a5a", at: [-5, 8]}]
    with: {entities: [{name: the thing, kind: traffic light, at: [0, 4.4]}]}
    without: {entities: [{name: the thing, kind: traffic light, at: [2.6, 3.6]}]}
  - entities: [{name: the sign, kind: sign, text: HIGH ST, at: [4, 7]}]
    with: {entities: [{name: the thing, kind: person, colour: "#777777", at: [0, 4.4]}]}
    without: {entities: [{name: the thing, kind: person, colour: "#777777", at: [-2.6, 3.6]}]}
  - entities: [{name: the sign, kind: sign, text: HIGH ST, at: [-4, 7]}]
    with: {entities: [{name: the thing, kind: door, colour: "#1f6b45", at: [0, 4.4]}]}
    without: {entities: [{name: the thing, kind: door, colour: "#1f6b45", at: [2.6, 3.6]}]}
