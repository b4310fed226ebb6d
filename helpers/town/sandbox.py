"""A town whose residents make every decision. Code keeps the clock, the roads and the log."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from helpers.errors import InputError
from helpers.mind import Agent, Answer, Decision, Group, Preset
from helpers.models import Template
from helpers.models.calls import sentence_ends
from helpers.settings import at_least, within
from helpers.town import diary, meetings, plans, reactions
from helpers.town.diary import News
from helpers.town.layout import DAY, TICK, Layout
from helpers.town.resident import Entry, Resident, moment
from helpers.town.state import Replan, TownState
from helpers.town.undoing import all_or_nothing

DATE = Template("town: the date", "Today is {weekday} {day} {month}.")
LOOK_BACK = Template("town: the day's reflection", "What mattered most to you on {weekday}?")
SMALLVILLE = Preset(recency=0.5, importance=2.0, relevance=3.0)  # the weights in the paper's released code
REACTION_MINUTES = 30
SETTLING_IN = 30  # minutes from the start of an hour to its meetings, by when most have arrived


class Sandbox(TownState[Resident]):
    """A town in which the model plans, talks and reacts for each agent.

        layout = read_town("fernhill")
        town = Sandbox(layout, study.agents(layout.personas()))
        town.run(until="12:00", day=2)
        town["Wren"].interview("What did you do yesterday?")

    Each agent bears the name of one of the layout's people, whose paragraph becomes its first memories. `turns` is
    the most lines in a talk. A place, or a thing to bring up, is drawn by its chance raised to `sharpness`.
    The log is in `decisions`, `talks`, `replans`, `track` and each resident's `plan`.
    """

    def __init__(
        self, layout: Layout, agents: Sequence[Agent], seed: int = 0, turns: int = 3, sharpness: float = 2.0
    ) -> None:
        at_least(2, turns=turns)
        within(0, sharpness=sharpness)
        super().__init__(layout, seed)
        self.turns, self.sharpness = turns, sharpness
        self.decisions: list[Decision] = []
        self.handled: dict[tuple[str, str], str] = {}  # the state in which a resident left each object
        self.today = 0  # the last day that was planned
        people, names = {person.name: person for person in layout.people}, [agent.name for agent in agents]
        if not names or len(set(names)) < len(names) or not set(names) <= set(people):
            raise InputError(f"The agents {names} are not {layout.name}'s people. Make them from `layout.personas()`.")
        for agent in agents:
            home = people[agent.name].home
            twin = replace(agent.copy(), time_format=agent.time_format or "%A %H:%M")
            self.residents.append(Resident(twin, home, home, lives_apart=layout.places[home].home, town_chat=self.chat))
        self._settings = {agent.name: agent.setting for agent in agents}
        self.think([(r, text) for r in self.residents for text in sentences_of(people[r.name].paragraph)])

    @property
    def agents(self) -> Group:
        """The residents' agents, to be asked as one batch."""
        return Group(resident.agent for resident in self.residents)

    def tick(self) -> None:
        """Five minutes. Unless the day begins, it is time to meet or an object has changed, no model is called."""
        with all_or_nothing(self):
            self._tick()

    def _tick(self) -> None:
        self.now = self.upcoming()
        if self.layout.day_of(self.now) > self.today:
            self.wake()
        self.happen()
        for resident in self.residents:
            self.move(resident)
        present = [resident for resident in self.residents if resident.arrives <= self.now]
        for resident in present:
            self.notice_things(resident, present)
        if (
            self.now - self.layout.minute(self.layout.wake, self.today)
        ) % self.layout.meet_every == self.meeting_minute:
            self.meet(present)
        for r in self.residents:
            self.track.append((self.now, r.name, r.place if r in present else "", r.step(self.now).activity))
        self.now += TICK

    @property
    def meeting_minute(self) -> int:
        return SETTLING_IN % self.layout.meet_every

    def wake(self) -> None:
        """Reflect on the day before, learn the date, and plan every hour."""
        if self.today:
            self.look_back()
        self.today = self.layout.day_of(self.now)
        date = moment((self.today - 1) * DAY)
        for resident in self.residents:
            resident.place, resident.arrives, resident.room = resident.home, self.now, ""
            today = DATE(weekday=f"{date:%A}", day=date.day, month=f"{date:%B}")
            resident.agent.setting = f"{self._settings[resident.name]} {today}".strip()
        self.choose_places([(r, start) for r in self.residents for start in self.layout.hours(self.today)])
        self.lay_out(dict.fromkeys(self.residents, (self.now, self.bedtime)))

    @property
    def bedtime(self) -> int:
        """The minute at which today ends."""
        return self.layout.minute(self.layout.sleep, self.today)

    def look_back(self) -> None:
        night, weekday = self.bedtime - TICK, f"{moment((self.today - 1) * DAY):%A}"
        insights = self.agents.reflect(moment(night), LOOK_BACK(weekday=weekday))
        news = [News(r, m, m.text) for r, own in zip(self.residents, insights, strict=True) for m in own]
        self.decisions += diary.enter(news, self.layout, night)

    def choose_places(self, asked: Sequence[tuple[Resident, int]]) -> None:
        self.decisions += plans.choose_places(asked, self.layout, self.now, self.seed, self.sharpness)

    def lay_out(self, spans: dict[Resident, tuple[int, int]]) -> None:
        """Turn each resident's intended hours between two minutes into stays and steps, in place of what was there."""
        stays = [(r, stay) for r, (a, b) in spans.items() for stay in plans.stays_of(r, a, b, self.layout, self.now)]
        self.decisions += plans.fill_in(stays, self.layout, self.now)
        for resident, stay in stays:
            resident.put(stay)

    def move(self, resident: Resident) -> None:
        if resident.arrives <= self.now:
            step = resident.step(self.now)
            resident.arrives = self.now + self.layout.minutes(resident.place, step.place)
            resident.place, resident.room = step.place, step.room

    def meet(self, present: Sequence[Resident]) -> None:
        talks, decisions, news = meetings.meet(present, self.now, self.seed, self.turns, self.sharpness)
        self.talks += talks
        self.decisions += decisions
        self.learn(news)

    def learn(self, news: Sequence[News]) -> None:
        """Date the news. Any hour still to come today that it names is planned again, with the news in mind."""
        self.decisions += diary.enter(news, self.layout, self.now)
        if self.layout.day_of(self.upcoming()) > self.today:
            return
        ahead = [start for start in self.layout.hours(self.today) if start >= self.layout.hour_of(self.now)]
        due = [(item, item.resident.diary.get(item.memory.id, -1)) for item in news]
        causes = {(item.resident, start): item.memory.text for item, start in reversed(due) if start in ahead}
        before = {(resident, start): resident.intends[start] for resident, start in causes}
        self.choose_places(list(causes))
        stays = []
        for (resident, start), cause in causes.items():
            if resident.intends[start] != before[resident, start]:
                end = min((start // 60 + 1) * 60, self.bedtime)
                (stay,) = plans.stays_of(resident, max(start, self.now), end, self.layout, self.now)
                stays.append((resident, stay, cause))
        self.decisions += plans.fill_in([(resident, stay) for resident, stay, _ in stays], self.layout, self.now)
        for resident, stay, cause in stays:
            self.replans.append(Replan(resident.name, self.now, cause, resident.put(stay)))

    def notice_things(self, resident: Resident, present: Sequence[Resident]) -> None:
        """Residents know their town as the file has it, so only a change is an observation."""
        for (place, thing), state in list(self.changed.items()):
            if place != resident.place or resident.noticed.get((place, thing)) == state:
                continue
            resident.noticed[place, thing] = state
            if self.handled.get((place, thing)) == state:  # a neighbour's repair is seen, and calls for nothing
                resident.agent.note(
                    reactions.sight_of(thing, place, state), moment(self.now), plans.routine(resident), "seen"
                )
                continue
            decisions = reactions.react(resident, thing, state, self.now)
            self.decisions += decisions
            if decisions[0].answer == reactions.DEAL:
                cause = reactions.sight_of(thing, place, state)
                self.step_in(resident, thing, cause, decisions[1].answer)
                self.changed[place, thing] = self.handled[place, thing] = decisions[2].answer.rstrip(".")
                for witness in present:
                    if witness.place == place:
                        witness.noticed[place, thing] = self.changed[place, thing]

    def step_in(self, resident: Resident, thing: str, cause: str, action: str) -> None:
        """A reaction takes the next half hour of the plan."""
        minutes, room = min(REACTION_MINUTES, self.bedtime - self.now), self.layout.room_of(resident.place, thing)
        stay = Entry("day", self.now, minutes, resident.place, "", room or "", self.now)
        stay.parts = [replace(stay, level="hour", parts=[])]
        plans.split_into_steps(stay, [action.rstrip(".")])
        plans.remember(resident, stay, self.now)
        self.replans.append(Replan(resident.name, self.now, cause, resident.put(stay)))

    def think(self, thoughts: Sequence[tuple[Resident, str]]) -> None:
        thinkers, texts = Group(resident.agent for resident, _ in thoughts), [text for _, text in thoughts]
        news = [
            News(resident, resident.agent.memory.remember(text, moment(self.now), weight, about="self"), text)
            for (resident, text), weight in zip(thoughts, thinkers.importance(texts), strict=True)
        ]
        self.learn(news)

    def plant(self, name: str, thought: str) -> None:
        """Give a resident a thought of their own: `town.plant("Ilyas", "I must be in the park at 3 pm.")`."""
        with all_or_nothing(self):
            self.think([(self[name], thought)])

    def chat(self, name: str, words: str, speaker: str = "A visitor") -> Answer:
        """Talk to a resident, who answers, remembers it and may plan again. It is `town[name].chat(words)`."""
        resident = self[name]
        known = len(resident.agent.memory)
        with all_or_nothing(self):
            answer = resident.agent.chat(words, moment(self.now), speaker)
            self.learn([News(resident, resident.agent.memory[known], words)])
        return answer


def sentences_of(paragraph: str) -> list[str]:
    ends = [0, *sentence_ends(paragraph), len(paragraph)]
    return [text for a, b in pairwise(ends) if (text := paragraph[a:b].strip())]
