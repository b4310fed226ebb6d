# Metres: x is east, y north, z up. `facing` is in degrees clockwise from north; `moves` are [seconds, x, y].
format: 1
name: park
goal: Find your way to the boating lake.
path: [[0, 0], [0, 20], [8, 37.5]]
ground: "#8fb573"
entities:
  - {name: the signpost, kind: sign, at: [2, 7], text: LAKE, colour: "#1f6b45"}
  - {name: the bicycle, kind: bicycle, at: [-3, 9]}
  - {name: the green bench, kind: bench, at: [3, 13], facing: 270, colour: "#2f6b3c"}
  - {name: the fountain, kind: fountain, at: [-4, 24]}
  - {name: the kiosk, kind: counter, at: [10, 30], facing: 270, colour: "#b5403a", text: ICES}
  - {name: the tree, kind: tree, at: [3, 38]}
  - {name: the jogger, kind: person, colour: "#b5403a", moves: [[0, 1.2, 45], [20, -1.2, -10]]}
distractors:
  - {name: the loose dog, kind: dog, appears: 6, moves: [[6, -7, 17], [11, -1.5, 17.5]]}
  - {name: the quarrel, kind: quarrel, at: [2, 34], appears: 18.5}
newcomers:
  - {name: the man in white, kind: person, colour: "#eeeeee", at: [-4.2, 14], facing: 0, appears: 3}
  - {name: the deckchair, kind: seat, colour: "#d9b630", at: [8, 27], appears: 15}
