# An invented village of three people, with an event that is set for "tomorrow". No prompt was shaped on it.
format: 1
name: Thornley
wake: "11:00"
sleep: "13:00"

places:
  forge: {x: 0, y: 0, rooms: {yard: {anvil: cold}}}
  orchard: {x: 2, y: 0, rooms: {rows: {ladder: leaning}}}
  dairy: {x: -2, y: 0, rooms: {shed: {churn: empty}}}
  barn: {x: 0, y: 1.5, rooms: {floor: {benches: stacked}}}
  Lane End: {x: 0, y: -1.5, home: true, rooms: {kitchen: {kettle: cold}}}

roads:
  - [forge, orchard, 5]
  - [forge, dairy, 5]
  - [forge, barn, 5]
  - [forge, Lane End, 5]

facts:
  - {name: auction, source: Edda, words: [auction], question: "Is Edda holding an auction?"}
gathering: {fact: auction, place: barn, day: 2, start: "12:00", end: "13:00"}

people:
  - {name: Edda, age: 61, home: Lane End,
     paragraph: "I work at the forge all day. I am holding an auction at the barn tomorrow at noon."}
  - {name: Piet, age: 35, home: Lane End,
     paragraph: "I work in the orchard all day. Edda has invited me to her auction at the barn tomorrow at noon."}
  - {name: Rosa, age: 48, home: Lane End,
     paragraph: "I work at the dairy all day. I want to buy a plough at the auction at the barn tomorrow at noon."}
