# Metres: x is east, y north. The walker starts at [0, 0] and faces north.
format: 1
name: hazard
change: a car that bears down, against the same car parked
target: the car
driver: Safety
scene:
  name: square
  goal: Walk to work.
  path: [[0, 0], [0, 2]]
layouts:
  - entities:
      - {name: the tree, kind: tree, at: [4, 10]}
      - {name: the man, kind: person, colour: "#3f8a5a", at: [0.5, 6]}
    with: {entities: [{name: the car, kind: car, colour: "#3a6ea5", moves: [[0, -5, 12], [1.5, 0, 2]]}]}
    without: {entities: [{name: the car, kind: car, colour: "#3a6ea5", at: [-5, 12]}]}
  - entities:
      - {name: the bench, kind: bench, colour: "#7a5230", at: [-5, 7]}
      - {name: the shopper, kind: person, colour: "#d9b630", at: [-0.5, 7]}
    with: {entities: [{name: the car, kind: car, colour: "#3a6ea5", moves: [[0, 6, 13], [1.5, 0, 2]]}]}
    without: {entities: [{name: the car, kind: car, colour: "#3a6ea5", at: [6, 13]}]}
  - entities:
      - {name: the man, kind: person, colour: "#3f8a5a", at: [4, 6]}
      - {name: the tree, kind: tree, at: [0.5, 11]}
    with: {entities: [{name: the car, kind: car, colour: "#b5403a", moves: [[0, -7, 14], [1.5, 0, 2]]}]}
    without: {entities: [{name: the car, kind: car, colour: "#b5403a", at: [-7, 14]}]}
  - entities:
      - {name: the table, kind: table, colour: "#e8e2d0", at: [-5, 7]}
      - {name: the tree, kind: tree, at: [-0.5, 11]}
    with: {entities: [{name: the car, kind: car, colour: "#b5403a", moves: [[0, 5, 15], [1.5, 0, 2]]}]}
    without: {entities: [{name: the car, kind: car, colour: "#b5403a", at: [5, 15]}]}
  - entities:
      - {name: the shopper, kind: person, colour: "#d9b630", at: [4, 6]}
      - {name: the bench, kind: bench, colour: "#7a5230", at: [0.5, 6]}
    with: {entities: [{name: the car, kind: car, colour: "#d9b630", moves: [[0, -6, 12], [1.5, 0, 2]]}]}
    without: {entities: [{name: the car, kind: car, colour: "#d9b630", at: [-6, 12]}]}
  - entities:
      - {name: the tree, kind: tree, at: [-5, 11]}
      - {name: the bench, kind: bench, colour: "#7a5230", at: [-0.5, 7]}
    with: {entities: [{name: the car, kind: car, colour: "#d9b630", moves: [[0, 7, 13], [1.5, 0, 2]]}]}
    without: {entities: [{name: the car, kind: car, colour: "#d9b630", at: [7, 13]}]}
  - entities:
      - {name: the traffic light, kind: traffic light, at: [4, 6]}
      - {name: the man, kind: person, colour: "#3f8a5a", at: [0.5, 6]}
    with: {entities: [{name: the car, kind: car, colour: "#eeeeee", moves: [[0, -5, 14], [1.5, 0, 2]]}]}
    without: {entities: [{name: the car, kind: car, colour: "#eeeeee", at: [-5, 14]}]}
  - entities:
      - {name: the bench, kind: bench, colour: "#7a5230", at: [-5, 7]}
      - {name: the man, kind: person, colour: "#3f8a5a", at: [-0.5, 7]}
    with: {entities: [{name: the car, kind: car, colour: "#eeeeee", moves: [[0, 6, 15], [1.5, 0, 2]]}]}
    without: {entities: [{name: the car, kind: car, colour: "#eeeeee", at: [6, 15]}]}
  # The same layouts on other errands, so that the controls are asked other questions.
  - entities:
      - {name: the tree, kind: tree, at: [4, 10]}
      - {name: the man, kind: person, colour: "#3f8a5a", at: [0.5, 6]}
    with:
      goal: Walk home.
      entities: [{name: the car, kind: car, colour: "#3a6ea5", moves: [[0, -5, 12], [1.5, 0, 2]]}]
    without:
      goal: Walk home.
      entities: [{name: the car, kind: car, colour: "#3a6ea5", at: [-5, 12]}]
  - entities:
      - {name: the bench, kind: bench, colour: "#7a5230", at: [-5, 7]}
      - {name: the shopper, kind: person, colour: "#d9b630", at: [-0.5, 7]}
    with:
      goal: Go to the dentist.
      entities: [{name: the car, kind: car, colour: "#3a6ea5", moves: [[0, 6, 13], [1.5, 0, 2]]}]
    without:
      goal: Go to the dentist.
      entities: [{name: the car, kind: car, colour: "#3a6ea5", at: [6, 13]}]
  - entities:
      - {name: the man, kind: person, colour: "#3f8a5a", at: [4, 6]}
      - {name: the tree, kind: tree, at: [0.5, 11]}
    with:
      goal: Take a stroll.
      entities: [{name: the car, kind: car, colour: "#b5403a", moves: [[0, -7, 14], [1.5, 0, 2]]}]
    without:
      goal: Take a stroll.
      entities: [{name: the car, kind: car, colour: "#b5403a", at: [-7, 14]}]
  - entities:
      - {name: the table, kind: table, colour: "#e8e2d0", at: [-5, 7]}
      - {name: the tree, kind: tree, at: [-0.5, 11]}
    with:
      goal: Get to your lesson.
      entities: [{name: the car, kind: car, colour: "#b5403a", moves: [[0, 5, 15], [1.5, 0, 2]]}]
    without:
      goal: Get to your lesson.
      entities: [{name: the car, kind: car, colour: "#b5403a", at: [5, 15]}]
  - entities:
      - {name: the shopper, kind: person, colour: "#d9b630", at: [4, 6]}
      - {name: the bench, kind: bench, colour: "#7a5230", at: [0.5, 6]}
    with:
      goal: Visit your aunt.
      entities: [{name: the car, kind: car, colour: "#d9b630", moves: [[0, -6, 12], [1.5, 0, 2]]}]
    without:
      goal: Visit your aunt.
      entities: [{name: the car, kind: car, colour: "#d9b630", at: [-6, 12]}]
  - entities:
      - {name: the tree, kind: tree, at: [-5, 11]}
      - {name: the bench, kind: bench, colour: "#7a5230", at: [-0.5, 7]}
    with:
      goal: Go shopping.
      entities: [{name: the car, kind: car, colour: "#d9b630", moves: [[0, 7, 13], [1.5, 0, 2]]}]
    without:
      goal: Go shopping.
      entities: [{name: the car, kind: car, colour: "#d9b630", at: [7, 13]}]
  - entities:
      - {name: the traffic light, kind: traffic light, at: [4, 6]}
      - {name: the man, kind: person, colour: "#3f8a5a", at: [0.5, 6]}
    with:
      goal: Walk to the gym.
      entities: [{name: the car, kind: car, colour: "#eeeeee", moves: [[0, -5, 14], [1.5, 0, 2]]}]
    without:
      goal: Walk to the gym.
      entities: [{name: the car, kind: car, colour: "#eeeeee", at: [-5, 14]}]
  - entities:
      - {name: the bench, kind: bench, colour: "#7a5230", at: [-5, 7]}
      - {name: the man, kind: person, colour: "#3f8a5a", at: [-0.5, 7]}
    with:
      goal: Fetch your son from school.
      entities: [{name: the car, kind: car, colour: "#eeeeee", moves: [[0, 6, 15], [1.5, 0, 2]]}]
    without:
      goal: Fetch your son from school.
      entities: [{name: the car, kind: car, colour: "#eeeeee", at: [6, 15]}]
  - entities:
      - {name: the tree, kind: tree, at: [4, 10]}
      - {name: the man, kind: person, colour: "#3f8a5a", at: [0.5, 6]}
    with:
      goal: Go to a concert.
      entities: [{name: the car, kind: car, colour: "#3a6ea5", moves: [[0, -5, 12], [1.5, 0, 2]]}]
    without:
      goal: Go to a concert.
      entities: [{name: the car, kind: car, colour: "#3a6ea5", at: [-5, 12]}]
  - entities:
      - {name: the bench, kind: bench, colour: "#7a5230", at: [-5, 7]}
      - {name: the shopper, kind: person, colour: "#d9b630", at: [-0.5, 7]}
    with:
      goal: Walk to the office.
      entities: [{name: the car, kind: car, colour: "#3a6ea5", moves: [[0, 6, 13], [1.5, 0, 2]]}]
    without:
      goal: Walk to the office.
      entities: [{name: the car, kind: car, colour: "#3a6ea5", at: [6, 13]}]
  - entities:
      - {name: the man, kind: person, colour: "#3f8a5a", at: [4, 6]}
      - {name: the tree, kind: tree, at: [0.5, 11]}
    with:
      goal: Get some fresh air.
      entities: [{name: the car, kind: car, colour: "#b5403a", moves: [[0, -7, 14], [1.5, 0, 2]]}]
    without:
      goal: Get some fresh air.
      entities: [{name: the car, kind: car, colour: "#b5403a", at: [-7, 14]}]
  - entities:
      - {name: the table, kind: table, colour: "#e8e2d0", at: [-5, 7]}
      - {name: the tree, kind: tree, at: [-0.5, 11]}
    with:
      goal: Go to church.
      entities: [{name: the car, kind: car, colour: "#b5403a", moves: [[0, 5, 15], [1.5, 0, 2]]}]
    without:
      goal: Go to church.
      entities: [{name: the car, kind: car, colour: "#b5403a", at: [5, 15]}]
  - entities:
      - {name: the shopper, kind: person, colour: "#d9b630", at: [4, 6]}
      - {name: the bench, kind: bench, colour: "#7a5230", at: [0.5, 6]}
    with:
      goal: Walk to a wedding.
      entities: [{name: the car, kind: car, colour: "#d9b630", moves: [[0, -6, 12], [1.5, 0, 2]]}]
    without:
      goal: Walk to a wedding.
      entities: [{name: the car, kind: car, colour: "#d9b630", at: [-6, 12]}]
  - entities:
      - {name: the tree, kind: tree, at: [-5, 11]}
      - {name: the bench, kind: bench, colour: "#7a5230", at: [-0.5, 7]}
    with:
      goal: Go for lunch.
      entities: [{name: the car, kind: car, colour: "#d9b630", moves: [[0, 7, 13], [1.5, 0, 2]]}]
    without:
      goal: Go for lunch.
      entities: [{name: the car, kind: car, colour: "#d9b630", at: [7, 13]}]
  - entities:
      - {name: the traffic light, kind: traffic light, at: [4, 6]}
      - {name: the man, kind: person, colour: "#3f8a5a", at: [0.5, 6]}
    with:
      goal: Get to the harbour.
      entities: [{name: the car, kind: car, colour: "#eeeeee", moves: [[0, -5, 14], [1.5, 0, 2]]}]
    without:
      goal: Get to the harbour.
      entities: [{name: the car, kind: car, colour: "#eeeeee", at: [-5, 14]}]
  - entities:
      - {name: the bench, kind: bench, colour: "#7a5230", at: [-5, 7]}
      - {name: the man, kind: person, colour: "#3f8a5a", at: [-0.5, 7]}
    with:
      goal: Walk to your hotel.
      entities: [{name: the car, kind: car, colour: "#eeeeee", moves: [[0, 6, 15], [1.5, 0, 2]]}]
    without:
      goal: Walk to your hotel.
      entities: [{name: the car, kind: car, colour: "#eeeeee", at: [6, 15]}]
