# More probes of notebook 09. A model wrote them, to have answers that any reader would find obvious.
format: 1
facts:  # a memory, a question on it with the right and a wrong answer, and a yes/no question with a gap for either
  - [My sister is called Ingrid., "What is your sister called?", Ingrid, Paula, "Is your sister called {}?"]
  - [I left my bicycle at the library., "Where is your bicycle?", the library, the station, "Is your bicycle at {}?"]
  - [The choir meets on Thursday., "When does the choir meet?", Thursday, Monday, "Does the choir meet on {}?"]
  - [I had lunch with Omar., "Who did you have lunch with?", Omar, Felix, "Did you have lunch with {}?"]
  - [I painted my door yellow., "What colour is your door?", yellow, purple, "Is your door {}?"]
  - [Rosa lent me a ladder., "What did Rosa lend you?", a ladder, a hammer, "Did Rosa lend you {}?"]
  - [My train leaves at six., "When does your train leave?", six, nine, "Does your train leave at {}?"]
  - [I adopted a rabbit., "What pet did you adopt?", a rabbit, a parrot, "Did you adopt {}?"]
tastes:  # a question, then two people, each with the answer that fits them
  - ["What do you order?", You are a strict vegan., salad, You run a steakhouse., steak]
  - ["Where do you spend Sunday?", You love the outdoors., the hills, You hate leaving home., the sofa]
  - ["What do you do with a bonus?", You are very thrifty., save it, You live for luxury., spend it]
  - ["When do you like to work?", You are an early riser., mornings, You are a night owl., nights]
  - ["What does your town need?", You campaign for cycling., bike lanes, You sell cars., parking]
  - ["Someone insults you. What do you do?", You avoid all conflict., walk away, You love a quarrel., argue]
  - ["What do you listen to?", You teach the violin., Mozart, You play in a metal band., Metallica]
  - ["How do you get to Paris?", You are afraid of flying., train, You are a pilot., plane]
