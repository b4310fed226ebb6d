# An invented town of 25 people. A run takes the first so many people; the first five make a story by themselves.
format: 1
name: Alderwick
wake: "08:00"
sleep: "20:00"
meet_every: 80

places:
  cafe: {x: 0, y: -0.1, rooms: {dining room: {tables: clean, piano: closed}, kitchen: {stove: "off", oven: warm}}}
  market: {x: 2.2, y: 0.1, rooms: {hall: {fruit stall: stocked, fish stall: stocked}}}
  library: {x: -2.2, y: 0.1, rooms: {reading room: {shelves: tidy, desk: clear}, cellar: {water pipe: dry}}}
  park: {x: 0, y: 3.1, rooms: {lawn: {bench: dry, flower bed: in bloom}}}
  boatyard: {x: 2, y: -1.5, rooms: {shed: {workbench: cluttered, rowing boat: half painted}}}
  school: {x: -2, y: -1.5, rooms: {classroom: {blackboard: clean, piano: in tune}}}
  Mill House: {x: -0.1, y: -1.9, home: true, rooms: {kitchen: {kettle: cold}, bedroom: {bed: made}}}
  Rose Cottage: {x: -3.9, y: 1.7, home: true, rooms: {kitchen: {kettle: cold}, bedroom: {bed: made}}}
  Quay Flats: {x: 3.9, y: 1.7, home: true, rooms: {kitchen: {kettle: cold}, bedroom: {bed: made}}}
  Elm Row: {x: -4, y: -0.9, home: true, rooms: {kitchen: {kettle: cold}, bedroom: {bed: made}}}
  Net Lofts: {x: 4, y: -0.9, home: true, rooms: {kitchen: {kettle: cold}, bedroom: {bed: made}}}
  Chapel Yard: {x: -3.6, y: -2.5, home: true, rooms: {kitchen: {kettle: cold}, bedroom: {bed: made}}}
  Park View: {x: -3.9, y: 3.3, home: true, rooms: {kitchen: {kettle: cold}, bedroom: {bed: made}}}

roads:  # two places, and the minutes between them
  - [cafe, market, 5]
  - [cafe, library, 5]
  - [cafe, park, 5]
  - [cafe, Mill House, 5]
  - [market, boatyard, 5]
  - [market, Quay Flats, 5]
  - [library, school, 5]
  - [library, Rose Cottage, 5]
  - [park, Rose Cottage, 10]
  - [park, Quay Flats, 10]
  - [school, Mill House, 5]
  - [boatyard, Mill House, 10]
  - [library, Elm Row, 5]
  - [boatyard, Net Lofts, 5]
  - [school, Chapel Yard, 5]
  - [park, Park View, 5]

# What the study traces. No agent sees this list. A `dull` fact is known to the same person as a piece of news.
facts:
  - {name: party, source: Odile, words: [party], question: "Is Odile holding a party?", untrue: "Is Odile selling the cafe?"}
  - {name: election, source: Bram, words: [for mayor, election], question: "Is Bram standing for mayor?",
     untrue: "Is Bram moving abroad?"}
  - {name: teapot, source: Odile, words: [teapot], question: "Has Odile bought a teapot?", dull: true}
  - {name: gloves, source: Bram, words: [glove], question: "Has Bram bought gloves?", dull: true}
gathering: {fact: party, place: park, day: 2, start: "17:00", end: "19:00"}

happenings:
  - {day: 2, at: "14:10", place: library, object: water pipe, state: burst and flooding the floor}

people:
  - name: Odile
    age: 52
    gender: woman
    traits: [warm, talkative]
    home: Mill House
    paragraph: >-
      I run the cafe, and I work there all day. Bram is my old friend. I have bought a new teapot.
      I am inviting everyone to my party in the park on Tuesday at 5 pm.
  - name: Bram
    age: 63
    gender: man
    traits: [proud, sociable]
    home: Quay Flats
    paragraph: >-
      I sell fish at the market. I start each day with coffee at the cafe, which my old friend Odile runs.
      Tuva is my niece. I have bought new gloves. I am standing for mayor in next month's election.
  - name: Tuva
    age: 24
    gender: woman
    traits: [curious, chatty]
    home: Quay Flats
    paragraph: >-
      I sell fruit at the market. In the afternoon I study at the library.
      Bram is my uncle. Ilyas is my friend.
  - name: Ilyas
    age: 37
    gender: man
    traits: [quiet, helpful]
    home: Rose Cottage
    paragraph: >-
      I am the librarian, and I work at the library. I eat my lunch in the park.
      Tuva is my friend. I am writing a history of the town.
  - name: Wren
    age: 29
    gender: woman
    traits: [shy, observant]
    home: Rose Cottage
    paragraph: >-
      I am a painter, and I moved here last week. I sketch in the park, and I read at the library.
      I know nobody here, and I would like to make friends.
  - {name: Casper, age: 45, gender: man, traits: [gruff, exact], home: Chapel Yard,
     paragraph: "I build boats at the boatyard. I eat lunch at the cafe. Nell is my wife. I must finish a rowing boat this week."}
  - {name: Nell, age: 43, gender: woman, traits: [brisk, kind], home: Chapel Yard,
     paragraph: "I teach at the school. I shop at the market after class. Casper is my husband. I am planning a school concert."}
  - {name: Jory, age: 19, gender: man, traits: [eager, clumsy], home: Net Lofts,
     paragraph: "I am an apprentice at the boatyard. Casper is my master. I play football in the park. I am saving for a bicycle."}
  - {name: Petra, age: 71, gender: woman, traits: [sharp, frugal], home: Rose Cottage,
     paragraph: "I am a retired doctor. I read the papers at the library. Ilyas is my neighbour. I want the park's paths repaired."}
  - {name: Idris, age: 34, gender: man, traits: [calm, funny], home: Mill House,
     paragraph: "I bake at the cafe. Odile is my employer. I buy fruit at the market. I am trying a new recipe for plum cake."}
  - {name: Sanne, age: 28, gender: woman, traits: [bold, restless], home: Quay Flats,
     paragraph: "I write the town's newsletter. I work at a table in the cafe. Tuva is my flatmate. I need a story by tomorrow."}
  - {name: Hugo, age: 58, gender: man, traits: [slow, gentle], home: Park View,
     paragraph: "I am the gardener of the park. Petra is my sister. I eat at the cafe. I am planting roses this week."}
  - {name: Mirela, age: 39, gender: woman, traits: [strict, fair], home: Chapel Yard,
     paragraph: "I am the head of the school. Nell is my colleague. I borrow books at the library. I am looking for an art teacher."}
  - {name: Anselm, age: 80, gender: man, traits: [nostalgic, witty], home: Net Lofts,
     paragraph: "I used to be a sailor. I spend my mornings at the boatyard. Bram is my chess partner. I want my stories written down."}
  - {name: Yara, age: 31, gender: woman, traits: [practical, frank], home: Park View,
     paragraph: "I am a plumber, and I work all over town. Hugo is my landlord. I eat lunch in the park. I want more customers."}
  - {name: Dov, age: 47, gender: man, traits: [anxious, honest], home: Mill House,
     paragraph: "I sell cheese at the market. Bram has the stall next to mine. I walk in the park. I worry that the rent will rise."}
  - {name: Lumi, age: 22, gender: woman, traits: [dreamy, musical], home: Net Lofts,
     paragraph: "I play the piano at the cafe. I give lessons at the school. Jory is my brother. I am writing a song."}
  - {name: Osric, age: 66, gender: man, traits: [pompous, generous], home: Elm Row,
     paragraph: "I am a retired judge. I read at the library. Petra is my friend. I collect old maps."}
  - {name: Kezia, age: 41, gender: woman, traits: [cheerful, busy], home: Elm Row,
     paragraph: "I deliver the post all over town. Idris is my cousin. I rest at the cafe. I am training for a long race."}
  - {name: Matteo, age: 26, gender: man, traits: [charming, idle], home: Mill House,
     paragraph: "I wait at tables in the cafe. Odile is my employer. I doze in the park. I would like to ask Lumi to a dance."}
  - {name: Runa, age: 55, gender: woman, traits: [blunt, loyal], home: Net Lofts,
     paragraph: "I mend nets at the boatyard. Anselm is my father. I shop at the market. I want to visit my son abroad."}
  - {name: Farid, age: 36, gender: man, traits: [patient, studious], home: Elm Row,
     paragraph: "I teach science at the school. Mirela is my head teacher. I watch birds in the park. I am building a telescope."}
  - {name: Bettine, age: 69, gender: woman, traits: [nosy, lively], home: Quay Flats,
     paragraph: "I sell flowers at the market. Dov is my neighbour. I take tea at the cafe. I like to know everything first."}
  - {name: Cormac, age: 49, gender: man, traits: [silent, reliable], home: Park View,
     paragraph: "I am the caretaker of the school. Yara is my friend. I fish by the boatyard. I must mend the school's roof."}
  - {name: Zofia, age: 33, gender: woman, traits: [ambitious, tidy], home: Elm Row,
     paragraph: "I keep the accounts of the market. Kezia is my flatmate. I work at the library. I plan to open a bookshop."}
