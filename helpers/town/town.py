"""A town's clock, roads, objects and log. It asks nobody anything: notebook 07 does."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any

from helpers.chance import dice
from helpers.errors import InputError
from helpers.mind import Agent, Decision, Decisions, Words
from helpers.report.display import card
from helpers.settings import require
from helpers.town.layout import DAY, TICK, Fact, Layout, minute_of, spoken, the
from helpers.town.resident import Entry, Resident, moment

SETTLING_IN = 30  # minutes from waking to the first meetings, by when most have arrived
ATTENTION = 3  # people noticed at a time, so that a crowd does not cost the square of its size
AGAIN = 360  # minutes before the same two can talk again
WEEK = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]


@dataclass(frozen=True)
class Replan:
    """A change of plan: whose, at which minute, why, and the entries that were given up."""

    agent: str
    at: int
    cause: str
    dropped: tuple[Entry, ...]


@dataclass
class Meeting:
    """A talk in a town: when, where, between whom, and each line's speaker and words."""

    at: int
    place: str
    people: tuple[str, str]
    lines: list[tuple[str, str]] = field(default_factory=list)

    def words_of(self, name: str) -> str:
        """All that one of the two said."""
        return " ".join(words for who, words in self.lines if who == name)

    def _repr_html_(self) -> str:
        note = f"{moment(self.at):%A} {spoken(self.at)}, {self.place}"
        return card(" and ".join(self.people), *(f"{who}: {words}" for who, words in self.lines), note=note)


class Town:
    """A layout with agents in it. Notebook 07's `live` lets time pass there.

        layout = read_town("fernhill")
        town = Town(layout, study.agents(layout.personas()))
        from_notebook("07").live(town, until="12:00")
        town["Wren"].interview("What did you do this morning?")

    Each agent bears the name of one of the layout's people, whose paragraph becomes its first memories. Times are
    minutes from midnight of the first day. The log is in `decisions`, `talks`, `replans`, `track` and the plans.
    """

    def __init__(self, layout: Layout, agents: Sequence[Agent]) -> None:
        people, names = {person.name: person for person in layout.people}, [agent.name for agent in agents]
        if not names or len(set(names)) < len(names) or not set(names) <= set(people):
            raise InputError(f"The agents {names} are not {layout.name}'s people. Make them from `layout.personas()`.")
        self.layout, self.seed = layout, agents[0].seed
        self.now, self.today = minute_of(layout.wake), 1
        self.facts = [fact for fact in layout.facts if fact.source in ("", *names)]  # those that are traced
        self.changed: dict[tuple[str, str], str] = {}  # each (place, object) that is not as the file has it
        self.events: list[tuple[int, str]] = []  # the minute and the words of each change
        self.decisions = Decisions()
        self.talks: list[Meeting] = []
        self.replans: list[Replan] = []
        self.track: list[tuple[int, str, str, str]] = []  # minute, agent, place ("" on the road), activity
        self.residents = []
        for agent in agents:
            home, known = people[agent.name].home, tuple((text, "self") for text in people[agent.name].sentences)
            twin = replace(agent.copy(), log=self.decisions)
            self.residents.append(Resident(twin, home, home, layout.open_to(home), unheard=known))

    def __getitem__(self, name: str) -> Resident:
        """A resident, to interview or chat with: `town["Wren"].interview("Who have you met?")`."""
        for resident in self.residents:
            if resident.name == name:
                return resident
        raise InputError(f"Nobody is called {name!r}. The town has {', '.join(r.name for r in self.residents)}.")

    def __repr__(self) -> str:
        return f"<{self.layout.name}, day {self.today}, {spoken(self.now)}, {len(self.residents)} residents>"

    # The clock

    def ticks(self, until: str | None = None, day: int | None = None) -> list[int]:
        """The waking minutes from now to a time, by default bedtime, on a day counted from 1."""
        end = self.layout.end(until, self.layout.day_of(self.now) if day is None else day)
        return [minute for minute in range(self.now, end, TICK) if self.layout.awake_from(minute) == minute]

    @contextmanager
    def tick(self) -> Iterator[None]:
        """Five minutes. If they are stopped halfway, the town is as before them, and the journal keeps their calls."""
        agents = [resident.agent for resident in self.residents]
        logs: list[list[Any]] = [self.decisions, self.talks, self.replans, self.track, self.events]
        lengths, memories = [len(log) for log in logs], [list(agent.memory) for agent in agents]
        states = [(thing, fields_of(thing)) for thing in (self, *self.residents, *agents)]
        try:
            self._begin_tick()
            yield
            for r in self.residents:
                self.track.append((self.now, r.name, r.place * (r.arrives <= self.now), r.step(self.now).activity))
            self.now += TICK
        except BaseException:
            for thing, state in states:
                vars(thing).update(state)
            for log, length in zip(logs, lengths, strict=True):
                del log[length:]
            for agent, earlier in zip(agents, memories, strict=True):
                agent.memory.rewind(earlier)
            raise

    def _begin_tick(self) -> None:
        self.now = self.layout.awake_from(self.now)
        self.today = self.layout.day_of(self.now)
        for resident in self.residents if self.is_dawn else []:
            resident.place, resident.arrives, resident.noticed = resident.home, self.now, {}
        for happening in self.layout.happenings:
            if self.layout.minute(happening.at, happening.day) == self.now:
                self.change(happening.place, happening.object, happening.state)
        for rumour in self.layout.rumours:
            if self.layout.minute(rumour.at, rumour.day) == self.now and rumour.to in [r.name for r in self.residents]:
                self.tell(rumour.to, rumour.text)

    @property
    def is_dawn(self) -> bool:
        """Whether this is the day's first tick."""
        return self.now == self.layout.minute(self.layout.wake, self.today)

    @property
    def bedtime(self) -> int:
        """The minute at which today ends."""
        return self.layout.minute(self.layout.sleep, self.today)

    @property
    def weekday(self) -> str:
        """Today's name. The first day is a Monday."""
        return WEEK[(self.today - 1) % 7]

    def days_ahead(self) -> dict[str, int]:
        """The words for each of the next seven days, and that day's number."""
        named = {WEEK[(day - 1) % 7]: day for day in range(self.today, self.today + 7)}
        return {"today": self.today, "tomorrow": self.today + 1, **named}

    # Who is where, and what they see

    def move(self) -> None:
        """Those who are not on the road set out for wherever their plan has them."""
        for resident in self.residents:
            if resident.arrives <= self.now and (there := resident.hour(self.now).place) != resident.place:
                resident.arrives = self.now + self.layout.minutes(resident.place, there)
                resident.place, resident.noticed = there, {}

    def present(self, place: str) -> list[Resident]:
        """Who is at a place."""
        return [resident for resident in self.residents if resident.place == place and resident.arrives <= self.now]

    def unheard(self) -> list[tuple[Resident, str, str]]:
        """Take what residents have yet to learn: their paragraphs, and what they were told. Each comes with a tag."""
        news = [(resident, text, tag) for resident in self.residents for text, tag in resident.unheard]
        for resident in self.residents:
            resident.unheard = ()
        return news

    def sights(self) -> Iterator[tuple[str, str, list[Resident]]]:
        """Each changed object's place and name, with those who have just caught sight of it."""
        for (place, thing), state in list(self.changed.items()):
            if seers := [resident for resident in self.present(place) if resident.noticed.get(thing) != state]:
                yield place, thing, seers
                for resident in seers:  # they also see what came of their own doing
                    resident.noticed[thing] = self.changed[place, thing]

    def company(self) -> dict[Resident, list[Resident]]:
        """If it is time to meet: a few people near each resident, with whom it has not just talked."""
        since_waking = self.now - self.layout.minute(self.layout.wake, self.today)
        if (since_waking - SETTLING_IN) % self.layout.meet_every:
            return {}
        rng, company = dice(self.seed, "company", self.now), {}
        for me in rng.sample(self.residents, len(self.residents)):
            here = self.present(me.place)
            others = [o for o in here if o is not me and self.now - me.talked.get(o.name, -DAY) >= AGAIN]
            if me in here and others:
                company[me] = rng.sample(others, min(len(others), ATTENTION))
        return company

    # The log

    def meet(self, one: Resident, other: Resident) -> Meeting:
        """Open the record of a talk."""
        one.talked[other.name] = other.talked[one.name] = self.now
        self.talks.append(Meeting(self.now, one.place, (one.name, other.name)))
        return self.talks[-1]

    def keep(self, kind: str, resident: Resident, words: Words) -> str:
        """Put on record what a resident wrote or said, with its prompt, and give it as plain text."""
        self.decisions.append(
            Decision(self.now, kind, str(words), {}, [words], resident.name, resident.agent.model.name)
        )
        return " ".join(words.split())

    def replan(self, resident: Resident, entry: Entry, cause: str) -> None:
        """Put an entry into a resident's plan. If that gives up something else, it is on record with its cause."""
        if dropped := resident.put(entry):
            self.replans.append(Replan(resident.name, self.now, cause, dropped))

    # Experiments

    def branch(self, seed: int | None = None) -> "Town":
        """A copy that goes its own way from this moment. With another `seed` it has other draws."""
        twin = copy(self)
        vars(twin).update({name: copy(value) for name, value in vars(self).items() if isinstance(value, list | dict)})
        twin.seed, twin.residents = self.seed if seed is None else seed, []
        for resident in self.residents:
            agent = replace(resident.agent.copy(), log=twin.decisions, seed=twin.seed)
            twin.residents.append(replace(Resident(**fields_of(resident)), agent=agent))
        return twin

    def tell(self, name: str, text: str) -> None:
        """One resident alone learns something at the next tick: `town.tell("Ilyas", "The bridge is to be shut.")`."""
        require(isinstance(text, str) and bool(text.strip()), f"Give {name} something to hear, as text; got {text!r}.")
        self[name].unheard += ((text, "told"),)

    def change(self, place: str, thing: str, state: str) -> None:
        """Change an object, as in `town.change("cafe", "stove", "on fire")`. Those who are there notice."""
        if not self.layout.room_of(place, thing):
            known = "; ".join(
                f"{name}: {', '.join(t for room in p.rooms.values() for t in room)}"
                for name, p in self.layout.places.items()
            )
            raise InputError(f"There is no {thing!r} at {place!r}. The town has {known}.")
        self.changed[place, thing] = state
        self.events.append((self.now, self.sight_of(place, thing)))

    def sight_of(self, place: str, thing: str) -> str:
        """A changed object, as a sentence."""
        return f"The {thing} at {the(place)} is {self.changed[place, thing]}."

    def trace(self, name: str, words: Sequence[str], question: str) -> None:
        """Follow a rumour or an event by its words: `town.trace("bridge", ["bridge"], "Is the bridge to be shut?")`."""
        require(not isinstance(words, str) and bool(words) and all(words), f'Give the words as a list: ["{name}"].')
        self.facts = [fact for fact in self.facts if fact.name != name]
        self.facts.append(Fact(name=name, words=list(words), question=question))


def fields_of(thing: object) -> dict[str, Any]:
    """An object's fields as they are now. Its dictionaries are copied."""
    return {name: dict(value) if isinstance(value, dict) else value for name, value in vars(thing).items()}
