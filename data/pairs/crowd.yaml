# Metres: x is east, y north. The walker starts at [0, 0] and faces north.
format: 1
name: crowd
change: three people who all look one way, against three who look different ways
target: the sight
driver: Social Schema
scene:
  name: square
  goal: Walk to work.
  path: [[0, 0], [0, 2]]
layouts:
  - entities:
      - {name: the sight, kind: tree, at: [-6, 8]}
      - {name: the bench, kind: bench, colour: "#7a5230", at: [4, 5]}
    with:
      entities:
        - {name: onlooker 1, kind: person, colour: "#3f8a5a", at: [-0.9, 5], facing: 270}
        - {name: onlooker 2, kind: person, colour: "#d9b630", at: [0, 6], facing: 270}
        - {name: onlooker 3, kind: person, colour: "#777777", at: [0.9, 5], facing: 270}
    without:
      entities:
        - {name: onlooker 1, kind: person, colour: "#3f8a5a", at: [-0.9, 5], facing: 270}
        - {name: onlooker 2, kind: person, colour: "#d9b630", at: [0, 6], facing: 180}
        - {name: onlooker 3, kind: person, colour: "#777777", at: [0.9, 5], facing: 90}
  - entities:
      - {name: the sight, kind: bench, colour: "#7a5230", at: [4, 5]}
      - {name: the tree, kind: tree, at: [-6, 8]}
    with:
      entities:
        - {name: onlooker 1, kind: person, colour: "#3f8a5a", at: [-0.9, 5], facing: 90}
        - {name: onlooker 2, kind: person, colour: "#d9b630", at: [0, 6], facing: 90}
        - {name: onlooker 3, kind: person, colour: "#777777", at: [0.9, 5], facing: 90}
    without:
      entities:
        - {name: onlooker 1, kind: person, colour: "#3f8a5a", at: [-0.9, 5], facing: 270}
        - {name: onlooker 2, kind: person, colour: "#d9b630", at: [0, 6], facing: 180}
        - {name: onlooker 3, kind: person, colour: "#777777", at: [0.9, 5], facing: 90}
  - entities:
      - {name: the sight, kind: car, at: [-6, 8]}
      - {name: the tree, kind: tree, at: [6, 8]}
    with:
      entities:
        - {name: onlooker 1, kind: person, colour: "#3f8a5a", at: [-0.9, 5], facing: 270}
        - {name: onlooker 2, kind: person, colour: "#d9b630", at: [0, 6], facing: 270}
        - {name: onlooker 3, kind: person, colour: "#777777", at: [0.9, 5], facing: 270}
    without:
      entities:
        - {name: onlooker 1, kind: person, colour: "#3f8a5a", at: [-0.9, 5], facing: 270}
        - {name: onlooker 2, kind: person, colour: "#d9b630", at: [0, 6], facing: 180}
        - {name: onlooker 3, kind: person, colour: "#777777", at: [0.9, 5], facing: 90}
  - entities:
      - {name: the sight, kind: tree, at: [6, 8]}
      - {name: the parked car, kind: car, at: [-6, 8]}
    with:
      entities:
        - {name: onlooker 1, kind: person, colour: "#3f8a5a", at: [-0.9, 5], facing: 90}
        - {name: onlooker 2, kind: person, colour: "#d9b630", at: [0, 6], facing: 90}
        - {name: onlooker 3, kind: person, colour: "#777777", at: [0.9, 5], facing: 90}
    without:
      entities:
        - {name: onlooker 1, kind: person, colour: "#3f8a5a", at: [-0.9, 5], facing: 270}
        - {name: onlooker 2, kind: person, colour: "#d9b630", at: [0, 6], facing: 180}
        - {name: onlooker 3, kind: person, colour: "#777777", at: [0.9, 5], facing: 90}
  - entities:
      - {name: the sight, kind: table, colour: "#e8e2d0", at: [-4, 5]}
      - {name: the bench, kind: bench, colour: "#7a5230", at: [4, 5]}
    with:
      entities:
        - {name: onlooker 1, kind: person, colour: "#3f8a5a", at: [-0.9, 5], facing: 270}
        - {name: onlooker 2, kind: person, colour: "#d9b630", at: [0, 6], facing: 270}
        - {name: onlooker 3, kind: person, colour: "#777777", at: [0.9, 5], facing: 270}
    without:
      entities:
        - {name: onlooker 1, kind: person, colour: "#3f8a5a", at: [-0.9, 5], facing: 270}
        - {name: onlooker 2, kind: person, colour: "#d9b630", at: [0, 6], facing: 180}
        - {name: onlooker 3, kind: person, colour: "#777777", at: [0.9, 5], facing: 90}
  - entities:
      - {name: the sight, kind: bench, colour: "#7a5230", at: [4, 5]}
      - {name: the table, kind: table, colour: "#e8e2d0", at: [-4, 5]}
    with:
      entities:
        - {name: onlooker 1, kind: person, colour: "#3f8a5a", at: [-0.9, 5], facing: 90}
        - {name: onlooker 2, kind: person, colour: "#d9b630", at: [0, 6], facing: 90}
        - {name: onlooker 3, kind: person, colour: "#777777", at: [0.9, 5], facing: 90}
    without:
      entities:
        - {name: onlooker 1, kind: person, colour: "#3f8a5a", at: [-0.9, 5], facing: 270}
        - {name: onlooker 2, kind: person, colour: "#d9b630", at: [0, 6], facing: 180}
        - {name: onlooker 3, kind: person, colour: "#777777", at: [0.9, 5], facing: 90}
  - entities:
      - {name: the sight, kind: traffic light, at: [-4, 5]}
      - {name: the tree, kind: tree, at: [6, 8]}
    with:
      entities:
        - {name: onlooker 1, kind: person, colour: "#3f8a5a", at: [-0.9, 5], facing: 270}
        - {name: onlooker 2, kind: person, colour: "#d9b630", at: [0, 6], facing: 270}
        - {name: onlooker 3, kind: person, colour: "#777777", at: [0.9, 5], facing: 270}
    without:
      entities:
        - {name: onlooker 1, kind: person, colour: "#3f8a5a", at: [-0.9, 5], facing: 270}
        - {name: onlooker 2, kind: person, colour: "#d9b630", at: [0, 6], facing: 180}
        - {name: onlooker 3, kind: person, colour: "#777777", at: [0.9, 5], facing: 90}
  - entities:
      - {name: the sight, kind: car, at: [6, 8]}
      - {name: the bench, kind: bench, colour: "#7a5230", at: [-4, 5]}
    with:
      entities:
        - {name: onlooker 1, kind: person, colour: "#3f8a5a", at: [-0.9, 5], facing: 90}
        - {name: onlooker 2, kind: person, colour: "#d9b630", at: [0, 6], facing: 90}
        - {name: onlooker 3, kind: person, colour: "#777777", at: [0.9, 5], facing: 90}
    without:
      entities:
        - {name: onlooker 1, kind: person, colour: "#3f8a5a", at: [-0.9, 5], facing: 270}
        - {name: onlooker 2, kind: person, colour: "#d9b630", at: [0, 6], facing: 180}
        - {name: onlooker 3, kind: person, colour: "#777777", at: [0.9, 5], facing: 90}
