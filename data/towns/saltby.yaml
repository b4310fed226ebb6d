# An invented harbour village of ten people. It was written after notebook 07's wording was fixed.
format: 1
name: Saltby
wake: "09:00"
sleep: "13:00"
meet_every: 45

places:
  harbour: {x: 0, y: 0, rooms: {quay: {fuel shed: locked, crane: idle}}}
  bakery: {x: 2, y: 0.5, rooms: {shop: {counter: full, flour store: dry}}}
  post office: {x: -2, y: 0.5, rooms: {front room: {parcel shelf: full}}}
  Cliff Terrace: {x: -1, y: 2, home: true}
  Gull Lane: {x: 1, y: 2, home: true}

roads:
  - [harbour, bakery, 5]
  - [harbour, post office, 5]
  - [post office, Cliff Terrace, 5]
  - [bakery, Gull Lane, 5]

facts:
  - {name: whale, source: Ingrid, words: [whale], question: "Is there a whale on the beach?", untrue: "Is the lighthouse for sale?"}
  - {name: engagement, source: Tomas, words: [marr, wedding, engag], question: "Is Tomas getting married?",
     untrue: "Is Tomas joining the navy?"}
  - {name: socks, source: Ingrid, words: [sock], question: "Has Ingrid darned socks?", dull: true}
  - {name: radio, source: Tomas, words: [radio], question: "Has Tomas mended a radio?", dull: true}

happenings:
  - {at: "12:20", place: harbour, object: fuel shed, state: on fire}
  - {at: "12:20", place: bakery, object: flour store, state: on fire}
  - {at: "12:20", place: post office, object: parcel shelf, state: on fire}

people:
  - {name: Ingrid, age: 57, traits: [direct], home: Cliff Terrace,
     paragraph: "I am the harbour master. I darned my socks last night. I saw a whale stranded on the north beach at dawn."}
  - {name: Tomas, age: 30, traits: [bashful], home: Gull Lane,
     paragraph: "I bake at the bakery. I have mended my radio. I am getting married in June."}
  - {name: Ailsa, age: 44, traits: [gossipy], home: Cliff Terrace, paragraph: "I run the post office. Ingrid is my cousin."}
  - {name: Benedek, age: 68, traits: [grumpy], home: Gull Lane, paragraph: "I mend lobster pots at the harbour. My back is stiff."}
  - {name: Chioma, age: 26, traits: [lively], home: Gull Lane, paragraph: "I serve at the bakery. I am learning to sail."}
  - {name: Duncan, age: 51, traits: [steady], home: Cliff Terrace, paragraph: "I work the crane at the harbour. I buy my lunch at the bakery."}
  - {name: Esme, age: 75, traits: [curious], home: Cliff Terrace, paragraph: "I am retired. I post a letter to my sister every day."}
  - {name: Fyodor, age: 38, traits: [calm], home: Gull Lane, paragraph: "I sort the mail at the post office. I play the accordion."}
  - {name: Greta, age: 19, traits: [restless], home: Gull Lane, paragraph: "I am a deckhand at the harbour. Benedek is my grandfather."}
  - {name: Hamid, age: 47, traits: [courteous], home: Cliff Terrace, paragraph: "I deliver bread all over the village. I keep pigeons."}
