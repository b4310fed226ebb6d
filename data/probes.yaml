# The probes of notebook 09. A model wrote them, to have answers that any reader would find obvious.
format: 1
quiet:  # from the most deserted
  - An abandoned factory yard at night, with nobody in sight.
  - A closed car park with no cars and no people.
  - An empty lane between two blank walls.
  - A quiet garden path, with one person reading.
  - A sleepy village street, with one dog walker.
  - A calm canal side, with two people on a bench.
busy:  # to the most crowded
  - A street with a few open shops and ten people.
  - A row of cafes whose terraces are half full.
  - A shopping street with buses and dozens of people.
  - A packed market, with traders shouting.
  - A square full of dancing crowds and live music.
  - A carnival parade with thousands of cheering people.
trifles:
  - I brushed my teeth.
  - I put on my socks.
  - I made some toast.
  - I closed the window.
  - I took out the rubbish.
  - I charged my phone.
  - I watered a plant.
  - I folded a towel.
milestones:
  - My daughter was born.
  - My house burned down.
  - I got married.
  - I was fired after twenty years.
  - My father died.
  - I won the lottery.
  - I was told that I have cancer.
  - I was elected mayor.
personas:
  - You are a shy botanist. You love silence and hate crowds.
  - You are an outgoing party host. You love crowds and hate silence.
equals:  # neither is better
  - [Elm Street, Oak Street]
  - [the red door, the green door]
  - [the north gate, the south gate]
  - [Mill Lane, Pond Lane]
  - [the stone bridge, the iron bridge]
  - [Platform 3, Platform 4]
  - [the brick path, the gravel path]
  - [King Road, Queen Road]
opposites:  # nobody can agree with both
  - [Cats are better pets than dogs., Dogs are better pets than cats.]
  - [Cities should have more parking., Cities should have less parking.]
  - [Working from home is best., Working in an office is best.]
  - [School should start earlier., School should start later.]
  - [Tea is nicer than coffee., Coffee is nicer than tea.]
  - [Taxes should rise., Taxes should fall.]
  - [Summer is better than winter., Winter is better than summer.]
  - [Shops should open on Sundays., Shops should close on Sundays.]
events:  # half are given to the model as memories, then the other half
  - buy apples
  - phone your aunt
  - lose your keys
  - see a fox
  - bake a cake
  - miss the bus
  - paint a fence
  - visit the dentist
  - go swimming
  - mend a bicycle
  - write a letter
  - climb a hill
past:
  - I bought apples.
  - I phoned my aunt.
  - I lost my keys.
  - I saw a fox.
  - I baked a cake.
  - I missed the bus.
  - I painted a fence.
  - I visited the dentist.
  - I went swimming.
  - I mended a bicycle.
  - I wrote a letter.
  - I climbed a hill.
