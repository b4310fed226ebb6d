# Metres: x is east, y north. The walker starts at [0, 0] and faces north.
format: 1
name: goal
change: a goal that needs the sign, against one that does not
target: the sign
driver: Information Seeking
scene:
  name: square
  goal: Walk on.
  path: [[0, 0], [0, 2]]
layouts:
  - entities:
      - {name: the sign, kind: sign, text: PHARMACY, at: [-3, 6]}
      - {name: the tree, kind: tree, at: [4, 10]}
      - {name: the man, kind: person, colour: "#3f8a5a", at: [0.5, 6]}
    with: {goal: Buy some aspirin.}
    without: {goal: Meet a friend who is waiting outside.}
  - entities:
      - {name: the sign, kind: sign, text: STATION, at: [3, 7]}
      - {name: the bench, kind: bench, colour: "#7a5230", at: [-5, 7]}
      - {name: the shopper, kind: person, colour: "#d9b630", at: [-0.5, 7]}
    with: {goal: Catch your train.}
    without: {goal: Find somewhere to sit down.}
  - entities:
      - {name: the sign, kind: sign, text: BANK, at: [-3, 8]}
      - {name: the man, kind: person, colour: "#3f8a5a", at: [4, 6]}
      - {name: the parked car, kind: car, at: [1, 11]}
    with: {goal: Take out some cash.}
    without: {goal: Stretch your legs.}
  - entities:
      - {name: the sign, kind: sign, text: BAKERY, at: [3, 6]}
      - {name: the table, kind: table, colour: "#e8e2d0", at: [-5, 7]}
      - {name: the tree, kind: tree, at: [-0.5, 11]}
    with: {goal: Buy a loaf of bread.}
    without: {goal: Find some shade.}
  - entities:
      - {name: the sign, kind: sign, text: LIBRARY, at: [-3, 7]}
      - {name: the shopper, kind: person, colour: "#d9b630", at: [4, 6]}
      - {name: the tree, kind: tree, at: [0.5, 11]}
    with: {goal: Return a book.}
    without: {goal: Meet a friend who is waiting outside.}
  - entities:
      - {name: the sign, kind: sign, text: HOTEL, at: [3, 8]}
      - {name: the parked car, kind: car, at: [-5, 11]}
      - {name: the bench, kind: bench, colour: "#7a5230", at: [-0.5, 7]}
    with: {goal: Find a bed for the night.}
    without: {goal: Find somewhere to sit down.}
  - entities:
      - {name: the sign, kind: sign, text: POST OFFICE, at: [-3, 6]}
      - {name: the traffic light, kind: traffic light, at: [4, 6]}
      - {name: the man, kind: person, colour: "#3f8a5a", at: [0.5, 6]}
    with: {goal: Send a parcel.}
    without: {goal: Stretch your legs.}
  - entities:
      - {name: the sign, kind: sign, text: CINEMA, at: [3, 7]}
      - {name: the bench, kind: bench, colour: "#7a5230", at: [-5, 7]}
      - {name: the tree, kind: tree, at: [-0.5, 11]}
    with: {goal: See a film.}
    without: {goal: Find some shade.}
  - entities:
      - {name: the sign, kind: sign, text: BARBER, at: [-3, 6]}
      - {name: the tree, kind: tree, at: [4, 10]}
      - {name: the man, kind: person, colour: "#3f8a5a", at: [0.5, 6]}
    with: {goal: Get a haircut.}
    without: {goal: Meet a friend who is waiting outside.}
  - entities:
      - {name: the sign, kind: sign, text: TAXI, at: [3, 7]}
      - {name: the bench, kind: bench, colour: "#7a5230", at: [-5, 7]}
      - {name: the shopper, kind: person, colour: "#d9b630", at: [-0.5, 7]}
    with: {goal: Get a ride to the airport.}
    without: {goal: Find somewhere to sit down.}
  - entities:
      - {name: the sign, kind: sign, text: POLICE, at: [-3, 8]}
      - {name: the man, kind: person, colour: "#3f8a5a", at: [4, 6]}
      - {name: the parked car, kind: car, at: [1, 11]}
    with: {goal: Report a stolen wallet.}
    without: {goal: Stretch your legs.}
  - entities:
      - {name: the sign, kind: sign, text: MUSEUM, at: [3, 6]}
      - {name: the table, kind: table, colour: "#e8e2d0", at: [-5, 7]}
      - {name: the tree, kind: tree, at: [-0.5, 11]}
    with: {goal: See some old paintings.}
    without: {goal: Find some shade.}
  - entities:
      - {name: the sign, kind: sign, text: DENTIST, at: [-3, 7]}
      - {name: the shopper, kind: person, colour: "#d9b630", at: [4, 6]}
      - {name: the tree, kind: tree, at: [0.5, 11]}
    with: {goal: Have a tooth seen to.}
    without: {goal: Meet a friend who is waiting outside.}
  - entities:
      - {name: the sign, kind: sign, text: FLORIST, at: [3, 8]}
      - {name: the parked car, kind: car, at: [-5, 11]}
      - {name: the bench, kind: bench, colour: "#7a5230", at: [-0.5, 7]}
    with: {goal: Buy some roses.}
    without: {goal: Find somewhere to sit down.}
  - entities:
      - {name: the sign, kind: sign, text: LAUNDRY, at: [-3, 6]}
      - {name: the traffic light, kind: traffic light, at: [4, 6]}
      - {name: the man, kind: person, colour: "#3f8a5a", at: [0.5, 6]}
    with: {goal: Get your shirts washed.}
    without: {goal: Stretch your legs.}
  - entities:
      - {name: the sign, kind: sign, text: TOILETS, at: [3, 7]}
      - {name: the bench, kind: bench, colour: "#7a5230", at: [-5, 7]}
      - {name: the tree, kind: tree, at: [-0.5, 11]}
    with: {goal: Find a lavatory.}
    without: {goal: Find some shade.}
  - entities:
      - {name: the sign, kind: sign, text: BUTCHER, at: [-3, 6]}
      - {name: the tree, kind: tree, at: [4, 10]}
      - {name: the man, kind: person, colour: "#3f8a5a", at: [0.5, 6]}
    with: {goal: Buy some sausages.}
    without: {goal: Meet a friend who is waiting outside.}
  - entities:
      - {name: the sign, kind: sign, text: POOL, at: [3, 7]}
      - {name: the bench, kind: bench, colour: "#7a5230", at: [-5, 7]}
      - {name: the shopper, kind: person, colour: "#d9b630", at: [-0.5, 7]}
    with: {goal: Go for a swim.}
    without: {goal: Find somewhere to sit down.}
  - entities:
      - {name: the sign, kind: sign, text: PIZZA, at: [-3, 8]}
      - {name: the man, kind: person, colour: "#3f8a5a", at: [4, 6]}
      - {name: the parked car, kind: car, at: [1, 11]}
    with: {goal: Get something to eat.}
    without: {goal: Stretch your legs.}
  - entities:
      - {name: the sign, kind: sign, text: OPTICIAN, at: [3, 6]}
      - {name: the table, kind: table, colour: "#e8e2d0", at: [-5, 7]}
      - {name: the tree, kind: tree, at: [-0.5, 11]}
    with: {goal: Have your eyes tested.}
    without: {goal: Find some shade.}
