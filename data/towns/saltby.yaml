# An invented harbour of two people, with an event that is set for "tomorrow".
format: 1
name: Saltby
wake: "11:00"
sleep: "13:00"

places:
  harbour: {x: 0, y: 0, rooms: {quay: {nets: tangled}}}
  chapel: {x: 1.5, y: 1, rooms: {nave: {organ: closed}}}
  Gull Row: {x: -1.5, y: 1, home: true, rooms: {kitchen: {kettle: cold}}}

roads:
  - [harbour, chapel, 5]
  - [harbour, Gull Row, 5]

facts:
  - {name: recital, source: Maud, words: [recital], question: "Is Maud giving a recital?", untrue: "Is Maud buying a boat?"}
gathering: {fact: recital, place: chapel, day: 2, start: "12:00", end: "13:00"}

people:
  - {name: Maud, age: 58, home: Gull Row,
     paragraph: "I mend nets at the harbour all day. I am giving a recital at the chapel tomorrow at noon, and all are welcome."}
  - {name: Finn, age: 31, home: Gull Row, paragraph: "I repair boats at the harbour all day. I love music."}
