# Questions of Twin-2K-500 (Toubia et al. 2025), in our words. `column` is the question's name in their data, and
# `mean` is that of all who answered it there. Two questions with one `experiment` are its arms.
# Every other policy is `known`: it is not asked, and a person's answer to it is part of their full profile.
format: 1
name: Ten policies and three experiments
questions:
  - id: carbon tax
    column: False Cons. self _1
    known: true
    text: Where do you stand on taxing carbon emissions?
    options: &stands [strongly against, somewhat against, neutral, somewhat in favor, strongly in favor]
    ordered: true
  - id: green spending for the poor
    column: False Cons. self _2
    text: Where do you stand on reserving 40% of new clean energy spending for poorer communities?
    options: *stands
    ordered: true
  - id: clean electricity
    column: False Cons. self _3
    known: true
    text: Where do you stand on federal spending to make all electricity carbon-free by 2035?
    options: *stands
    ordered: true
  - id: Medicare for All
    column: False Cons. self _4
    text: Where do you stand on Medicare for All, one government health plan that covers every American?
    options: *stands
    ordered: true
  - id: public option
    column: False Cons. self _5
    known: true
    text: Where do you stand on a public option, a government health plan that anyone may choose to buy?
    options: *stands
    ordered: true
  - id: path to citizenship
    column: False Cons. self _6
    text: Where do you stand on letting undocumented immigrants who already live here become citizens?
    options: *stands
    ordered: true
  - id: paid family leave
    column: False Cons. self _7
    known: true
    text: Where do you stand on making employers give parents paid leave?
    options: *stands
    ordered: true
  - id: wealth tax
    column: False Cons. self _8
    text: Where do you stand on taxing fortunes above $50 million at 2%?
    options: *stands
    ordered: true
  - id: more deportations
    column: False Cons. self _9
    known: true
    text: Where do you stand on deporting more of the people who are in the country illegally?
    options: *stands
    ordered: true
  - id: Medicare vouchers
    column: False Cons. self _10
    text: Where do you stand on giving older people vouchers for private health plans instead of the usual Medicare?
    options: *stands
    ordered: true

  - id: told as lives saved
    experiment: framing
    column: Q157
    mean: 2.845
    text: >-
      An epidemic threatens 600 lives, and there are two plans. Plan A saves 200 for certain.
      Plan B has one chance in three of saving all 600, and two in three of saving none. Which do you prefer?
    options: &plans [definitely A, probably A, perhaps A, perhaps B, probably B, definitely B]
    ordered: true
  - id: told as lives lost
    experiment: framing
    column: Q158
    mean: 3.837
    text: >-
      An epidemic threatens 600 lives, and there are two plans. Plan A lets 400 die for certain.
      Plan B has one chance in three that none die, and two in three that all 600 die. Which do you prefer?
    options: *plans
    ordered: true

  - id: a bank teller
    experiment: conjunction
    column: Q159_3
    mean: 2.427
    text: >-
      Linda, 31, is clever, unmarried and speaks her mind. She studied philosophy, and in those years campaigned
      against injustice and nuclear power. How likely is it that she now works as a bank teller?
    options: &odds [extremely unlikely, very unlikely, a little likely, fairly likely, very likely, extremely likely]
    ordered: true
  - id: a feminist bank teller
    experiment: conjunction
    column: Q160_3
    mean: 3.378
    text: >-
      Linda, 31, is clever, unmarried and speaks her mind. She studied philosophy, and in those years campaigned
      against injustice and nuclear power. How likely is it that she now works as a bank teller and is an active feminist?
    options: *odds
    ordered: true

  - id: without a card
    experiment: sunk cost
    column: Q181
    mean: 14.884
    text: >-
      Two cafes make equally good coffee. The near one is on your block and charges $2.00. The far one is a ten-minute
      drive away and charges you $1.50. Of your next 20 coffees, how many do you buy at the near one?
    low: 0
    high: 20
  - id: after paying for a card
    experiment: sunk cost
    column: Q182
    mean: 10.636
    text: >-
      Two cafes make equally good coffee. The near one is on your block and charges $2.00. The far one is a ten-minute
      drive away and charges you $1.50, thanks to its discount card, for which you have just paid $50.
      Of your next 20 coffees, how many do you buy at the near one?
    low: 0
    high: 20
