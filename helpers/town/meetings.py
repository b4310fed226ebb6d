"""Residents who are in one place choose whether to talk, and with whom. The talk itself is `hold`'s."""

from collections.abc import Sequence

from helpers.chance import dice, draw, sharpen
from helpers.mind import Decision, Group, Hit, Talk, hold
from helpers.mind.talk import in_a_row
from helpers.models import Choice, Template
from helpers.town.diary import News
from helpers.town.plans import routine
from helpers.town.records import Meeting, record
from helpers.town.resident import Resident, moment

SCENE = Template("meeting: scene", "You are at {place}.")
APPROACH = Template("meeting: whom to talk to", "{scene} You see {others}. What do you do?")
WORTH_TELLING = Template("meeting: what to bring up", "You remember: {memory}\nWhat is this to your neighbours?")
AIM = Template("meeting: what is in mind", "You want {other} to know this, so say it straight away, in full: {memory}")
STOCK = Template("meeting: cue for what to bring up", "an announcement, an invitation or other news")
CUE = Template("meeting: cue", "news to share with {others}")
ALONE, STALE, FRESH, NOTHING = "keep to myself", "nothing new", "news", "nothing in particular"
CANDIDATES = 5  # memories that a talker weighs, for something to bring up
LIVED = ("observation", "reflection")  # what is recalled in company; the steps of a plan would crowd these out
SENTENCES = 3  # in a line, at most; the first is often a greeting
ATTENTION = 3  # people noticed at a time, so that a crowd does not cost the square of its size
AGAIN = 360  # minutes before the same two talk again


def company_of(me: Resident, present: Sequence[Resident], now: int, seed: int) -> list[Resident]:
    """A few of those in the same place whom a resident has not just talked with."""
    here = [other for other in present if other is not me and other.place == me.place]
    fresh = [other for other in here if now - me.talked.get(other.name, now - AGAIN) >= AGAIN]
    return dice(seed, "company", me.name, now).sample(fresh, min(len(fresh), ATTENTION))


def meet(
    present: Sequence[Resident], now: int, seed: int, turns: int, sharpness: float
) -> tuple[list[Meeting], list[Decision], list[News]]:
    """One round of meetings: the talks, the decisions behind them, and the lines that each talker now remembers."""
    company = {me: others for me in present if (others := company_of(me, present, now, seed))}
    names = {me: in_a_row([other.name for other in others]) for me, others in company.items()}
    pairs, decisions = pair_up(company, names, now, seed)
    aims, brought_up = choose_aims(pairs, now, seed, sharpness)
    decisions += brought_up
    talking = {resident for pair in pairs for resident in pair}
    known = {resident: len(resident.agent.memory) for resident in talking}
    talks = [
        Talk(
            [first.agent, second.agent],
            scene=SCENE(place=first.calls(first.place)),
            cues=[CUE(others=names[first]), CUE(others=names.get(second, first.name))],
            aims=[aims[first], aims[second]],
        )
        for first, second in pairs
    ]
    hold(talks, turns, at=moment(now), sentences=SENTENCES, may_end=True, kinds=LIVED)
    meetings, news = [], []
    for (first, second), talk in zip(pairs, talks, strict=True):
        first.talked[second.name] = second.talked[first.name] = now
        lines = [(agent.name, str(words)) for agent, words in talk.lines]
        meetings.append(Meeting(now, first.place, (first.name, second.name), lines, earlier_talk_in(talk)))
        decisions += decisions_in(talk, now)
        for me in (first, second):  # `hold` left a memory for each line, in order
            news += [
                News(me, memory, words) for memory, (_, words) in zip(me.agent.memory[known[me] :], lines, strict=False)
            ]
    for me in company:
        if me not in talking:
            me.agent.note(f"I saw {names[me]} at {me.calls(me.place)}.", moment(now), routine(me), "seen")
    return meetings, decisions, news


def pair_up(
    company: dict[Resident, list[Resident]], names: dict[Resident, str], now: int, seed: int
) -> tuple[list[tuple[Resident, Resident]], list[Decision]]:
    """Ask everyone with company what they do. In a seeded order, each gets the partner they chose, if both are free."""
    askers = dice(seed, "first to speak", now).sample(list(company), len(company))
    options = [{f"talk to {other.name}": other for other in company[me]} for me in askers]
    choices = Group(me.agent for me in askers).choose(
        [APPROACH(scene=SCENE(place=me.calls(me.place)), others=names[me]) for me in askers],
        [
            dice(seed, "approach", me.name, now).sample([*o, ALONE], len(o) + 1)
            for me, o in zip(askers, options, strict=True)
        ],
        ordered=True,
        cue=[CUE(others=names[me]) for me in askers],
        kinds=LIVED,
    )
    pairs: list[tuple[Resident, Resident]] = []
    decisions, busy = [], set()
    for me, partners, choice in zip(askers, options, choices, strict=True):
        answer = choice.draw(dice(seed, "talk", me.name, now))
        decisions.append(record(me.agent, now, "approach", choice, answer, sharpness=1))
        other = partners.get(answer)
        if other and me not in busy and other not in busy:
            pairs.append((me, other))
            busy |= {me, other}
    return pairs, decisions


def choose_aims(
    pairs: Sequence[tuple[Resident, Resident]], now: int, seed: int, sharpness: float
) -> tuple[dict[Resident, str], list[Decision]]:
    """Ask each talker whether each memory that comes to mind is news, and draw one by its odds, or else nothing.

    Offered the memories as a list of options, a small model goes by their first words. So each is asked about alone.
    """
    partners = {me: other for pair in pairs for me, other in (pair, pair[::-1])}
    asked = [
        (me, hit, " ".join(hit.memory.text.split())) for me in partners for hit in comes_to_mind(me, partners[me], now)
    ]
    questions = [WORTH_TELLING(memory=text) for *_, text in asked]
    choices = Group(me.agent for me, *_ in asked).choose(questions, [STALE, FRESH], ordered=True, k=0)
    weighed: dict[Resident, dict[str, Choice]] = {me: {} for me in partners}
    for (me, hit, text), choice in zip(asked, choices, strict=True):
        choice.recalled = (hit,)
        weighed[me][text] = choice
    aims, decisions = {}, []
    for me, own in weighed.items():
        chances = {text: choice[FRESH] for text, choice in own.items()} | {"": 0.5}  # nothing has even odds
        drawn_by = sharpen(chances, sharpness)
        text = draw(drawn_by, dice(seed, "tell", me.name, now))
        aims[me] = AIM(other=partners[me].name, memory=text) if text else ""
        chances[NOTHING], drawn_by[NOTHING] = chances.pop(""), drawn_by.pop("")
        who = me.name, me.agent.model.name
        if own:
            made = Decision(now, "bring up", text or NOTHING, chances, list(own.values()), *who, sharpness, drawn_by)
            decisions.append(made)
    return aims, decisions


def comes_to_mind(me: Resident, other: Resident, now: int) -> list[Hit]:
    """The best of what a resident knows, has noticed, or has heard from someone else than the listener."""
    stream = me.agent.memory
    observed = [memory for memory in stream if memory.kind == "observation" and memory.about not in ("said", "seen")]
    known = [memory.id for memory in observed if not memory.text.startswith(f"{other.name} said to me:")]
    return stream.retrieve(STOCK(), moment(now), CANDIDATES, touch=False, among=known)


def decisions_in(talk: Talk, now: int) -> list[Decision]:
    """Each line of a talk, and each choice of whether to go on, in the order in which they came."""
    lines = [(turn, 1, record(agent, now, "line", words)) for turn, (agent, words) in enumerate(talk.lines)]
    stops = [
        (turn, 0, record(agent, now, "go on", choice, answer, sharpness=1))
        for turn, (agent, choice, answer) in enumerate(talk.choices, len(talk.agents))
    ]
    return [decision for *_, decision in sorted(lines + stops, key=lambda row: row[:2])]


def earlier_talk_in(talk: Talk) -> list[str]:
    """The lines of earlier talks between these two that were recalled in this one."""
    first, second = (agent.name for agent in talk.agents)
    openings = tuple(f"{a} said to {b}:" for name in (first, second) for a, b in ((name, "me"), ("I", name)))
    recalled = [hit.memory.text for _, words in talk.lines for hit in words.recalled]
    return [text for text in dict.fromkeys(recalled) if text.startswith(openings)]
