# An invented town, small enough for a local model. Alderwick is a larger one, of 25 people.
format: 1
name: Fernhill
wake: "10:00"
sleep: "16:00"

places:
  cafe: {x: 0, y: 0, rooms: {dining room: {tables: clean, stove: "off"}}}
  market: {x: 2, y: 0.4, rooms: {hall: {stalls: stocked}}}
  library: {x: -1.9, y: 0.7, rooms: {reading room: {shelves: tidy, water pipe: dry}}}
  park: {x: 0.2, y: 1.8, rooms: {lawn: {bench: dry, pond: calm}}}
  Mill House: {x: -0.1, y: -1.6, home: true, rooms: {kitchen: {kettle: cold}}}
  Rose Cottage: {x: -1.8, y: 2.4, home: true, rooms: {kitchen: {kettle: cold}}}
  Quay Flats: {x: 2.3, y: 2.2, home: true, rooms: {kitchen: {kettle: cold}}}

roads:  # two places, and the minutes between them
  - [cafe, market, 5]
  - [cafe, library, 5]
  - [cafe, park, 5]
  - [cafe, Mill House, 5]
  - [market, Quay Flats, 5]
  - [library, Rose Cottage, 5]
  - [park, Rose Cottage, 10]
  - [park, Quay Flats, 10]

# What the study traces. No agent sees this list. `untrue` asks about something like it that never happened.
facts:
  - {name: party, source: Odile, words: [party], question: "Is Odile holding a party?", untrue: "Is Odile selling the cafe?"}
  - {name: election, source: Bram, words: [mayor, election], question: "Is Bram standing for mayor?",
     untrue: "Is a circus coming to town?"}
gathering: {fact: party, place: park, day: 2, start: "15:00", end: "16:00"}

happenings:
  - {at: "11:30", place: library, object: water pipe, state: leaking}

people:
  - {name: Odile, age: 52, traits: [talkative], home: Mill House,
     paragraph: "I run the cafe all day. Bram is my old friend. I am inviting everyone to my party in the park on Tuesday at 3 pm."}
  - {name: Bram, age: 63, traits: [proud], home: Quay Flats,
     paragraph: "I sell fish at the market. I eat lunch at my friend Odile's cafe. I am standing for mayor, and I need votes."}
  - {name: Tuva, age: 24, traits: [chatty], home: Quay Flats,
     paragraph: "I sell fruit at the market in the morning. I study at the library in the afternoon. Ilyas is my friend."}
  - {name: Ilyas, age: 37, traits: [helpful], home: Rose Cottage,
     paragraph: "I work at the library. I eat lunch at the cafe. Tuva is my friend."}
  - {name: Wren, age: 29, traits: [shy], home: Rose Cottage,
     paragraph: "I am a painter, and I sketch in the cafe. I moved here last week, and I would like to make friends."}
