"""The town's clock: each tick, residents plan what is near, move, perceive, and react or talk."""

from itertools import pairwise

from langchain_core.embeddings import Embeddings

from helpers.errors import InputError
from helpers.guided.town_planning import brief, consider, plan_day, refine, store, summarise, the
from helpers.guided.town_resident import Resident
from helpers.guided.town_talking import converse, reported, wants_to_talk
from helpers.mind import Agent, Answer, MemoryStream, Persona
from helpers.models import Model, Template
from helpers.models.calls import sentence_ends
from helpers.town.layout import DAY, TICK, Layout, minute_of
from helpers.town.resident import Entry, current, cut, moment
from helpers.town.state import Replan, TownState

REACT = Template(
    "react",
    "You remember:\n{memories}\nYour plan for now: {activity}.\nYou notice: {observation}\n"
    "Is that a problem for you to deal with, or is it fine?",
)
REACTION = Template("reaction", "You notice: {observation}\nWhat do you do about it? Answer in at most eight words.")
OUTCOME = Template(
    "new state",
    "The {thing} was {state}. Then someone did this: {activity}.\nIn at most four words, what state is it in now?",
)
ATTENTION = 3  # people noticed in an hour, so that a crowd does not cost the square of its size
AGAIN = 180  # minutes before two people notice each other, or talk, again
REST = 30  # minutes between one person's talks


class Town(TownState[Resident]):
    """The guided town, in which code picks the news and keeps the appointments. `Sandbox` leaves both to the model."""

    def __init__(
        self,
        layout: Layout,
        model: Model,
        embeddings: Embeddings,
        agents: int | None = None,
        seed: int = 0,
        threshold: float = 35.0,
        turns: int = 4,
    ) -> None:
        if agents is not None and not 1 <= agents <= len(layout.people):
            raise InputError(
                f"agents is {agents}, and {layout.name} has {len(layout.people)} people. Give 1 to that many."
            )
        if layout.bedtime > DAY:
            raise InputError(f"{layout.name}'s day runs past midnight, which the guided town cannot do. Use Sandbox.")
        super().__init__(layout, seed)
        self.model, self.turns = model, turns
        for person in layout.people[:agents]:
            persona = Persona(person.name, person.age, person.gender, tuple(person.traits))
            agent = Agent(persona, MemoryStream(embeddings), model, threshold, questions=1, seed=seed)
            ends = [0, *sentence_ends(person.paragraph), len(person.paragraph)]
            sentences = [text for a, b in pairwise(ends) if (text := person.paragraph[a:b].strip())]
            for text, importance in zip(sentences, agent.memory.rate(sentences), strict=True):
                agent.memory.remember(text, moment(self.now), importance, about="self")
            self.residents.append(Resident(agent, person.home, person.home, town_chat=self.chat))

    def tick(self) -> None:
        """Five minutes. If no entry of a plan needs refining and nobody sees anything new, no model is called."""
        self.now = self.upcoming()
        if self.now % DAY == minute_of(self.layout.wake):
            self.wake()
        self.happen()
        self.prepare()
        for resident in self.residents:
            self.move(resident)
        present = [r for r in self.residents if r.arrives <= self.now]
        for resident in present:
            self.notice_things(resident)
            self.notice_people(resident, [r for r in present if r.place == resident.place and r is not resident])
        self.prepare()
        self.track += [
            (self.now, r.name, r.place if r in present else "", r.step(self.now).activity) for r in self.residents
        ]
        self.now += TICK

    def wake(self) -> None:
        summarise(self.residents, self.model, self.now)
        for r in self.residents:
            r.place, r.arrives, r.room = r.home, self.now, ""
            for memory in [m for m in r.agent.memory if m.about == "self"] if self.now < DAY else []:
                consider(r, memory.text, self.model, self.layout, self.now)

    def prepare(self) -> None:
        """Plan the rest of the day where it is open, and refine what begins now."""
        if open_ended := [
            r
            for r in self.residents
            if not r.plan or r.plan[-1].end < self.now // DAY * DAY + minute_of(self.layout.sleep)
        ]:
            summarise(open_ended, self.model, self.now)
            plan_day(open_ended, self.model, self.layout, self.now, self.seed)
        refine(self.residents, self.model, self.layout, self.now)

    def move(self, resident: Resident) -> None:
        if resident.arrives <= self.now:
            step = resident.step(self.now)
            resident.arrives = self.now + self.layout.minutes(resident.place, step.place)
            resident.place, resident.room = step.place, step.room

    def notice_things(self, resident: Resident) -> None:
        """Residents know their town as the file has it, so only a change is an observation."""
        for (place, thing), state in list(self.changed.items()):
            if place != resident.place or resident.noticed.get((place, thing)) == state:
                continue
            resident.noticed[place, thing] = state
            observation = f"The {thing} at {the(place)} is {state}."
            memories = resident.recall(observation, self.now, 2)
            resident.observe(observation, self.now)
            asked = REACT(
                memories=memories,
                activity=current(resident.plan, self.now).activity if resident.plan else "none",
                observation=observation,
            )
            if self.model.choose(resident.prompt(asked, "That is"), ["a problem", "fine"]).best == "a problem":
                activity = brief(
                    self.model.write(
                        resident.prompt(REACTION(observation=observation), "I will"), sentences=1, max_tokens=40
                    )
                )
                self.replan(resident, observation, activity)
                after = self.model.write(
                    resident.prompt(OUTCOME(thing=thing, state=state, activity=activity), "It is now"),
                    sentences=1,
                    max_tokens=30,
                )
                self.changed[place, thing] = brief(after.removeprefix("It is now"))
                for witness in (r for r in self.residents if r.place == place and r.arrives <= self.now):
                    witness.noticed[place, thing] = self.changed[place, thing]

    def notice_people(self, resident: Resident, others: list[Resident]) -> None:
        for other in others:
            busy = any(self.now - max(r.talked.values(), default=-DAY) < REST for r in (resident, other))
            tired = sum(self.now - at < 60 for at in resident.sightings[-ATTENTION:]) == ATTENTION
            if busy or tired or self.now - resident.noticed.get(other.name, -DAY) < AGAIN:  # type: ignore[operator]
                continue
            resident.noticed[other.name] = self.now
            resident.sightings.append(self.now)
            resident.observe(f"I saw {other.name} at {the(resident.place)}.", self.now, "seen")
            if wants_to_talk(resident, other, self.model, self.now, self.seed):
                self.talk(resident, other)

    def talk(self, first: Resident, second: Resident) -> None:
        self.talks.append(converse(first, second, self.model, self.now, self.seed, self.turns))
        for me, other in ((first, second), (second, first)):
            me.talked[other.name] = me.noticed[other.name] = self.now
            for who, words in self.talks[-1].lines:
                if who == me.name:
                    me.observe(f'I told {other.name}: "{words}"', self.now, f"to {other.name}")
                else:
                    self.hear(me, reported(who, words), f"from {who}")

    def hear(self, resident: Resident, memory: str, about: str) -> None:
        resident.observe(memory, self.now, about)
        if consider(resident, memory, self.model, self.layout, self.now):
            self.replan(resident, memory)

    def replan(self, resident: Resident, cause: str, reaction: str = "") -> None:
        """Drop the plan from now on, and begin with the reaction if there is one. `prepare` fills the rest."""
        ahead = [entry for entry in resident.plan if entry.end > self.now]
        if ahead:  # a second cause in the same minute finds nothing left to drop
            self.replans.append(
                Replan(
                    resident.name,
                    self.now,
                    cause,
                    tuple(Entry(e.level, e.start, e.minutes, e.place, e.activity) for e in ahead),
                )
            )
        resident.plan = cut(resident.plan, self.now)
        if reaction:
            minutes = min(30, minute_of(self.layout.sleep) - self.now % DAY)
            resident.plan.append(store(resident, Entry("day", self.now, minutes, resident.place, reaction), self.now))

    def chat(self, name: str, words: str, speaker: str = "A visitor") -> Answer:
        """Talk to a resident, who remembers it and may plan again."""
        answer = self[name].agent.interview(words, moment(self.now))
        self.hear(self[name], reported(speaker, words), "from a visitor")
        self[name].observe(f'I told {speaker.lower()}: "{answer.text}"', self.now, "to a visitor")
        return answer

    def plant(self, name: str, thought: str) -> None:
        """Give a resident a thought as if it were their own. They plan again with it."""
        self[name].observe(thought, self.now, "self")
        consider(self[name], thought, self.model, self.layout, self.now)
        if self[name].plan and self.upcoming() == self.now:
            self.replan(self[name], thought)
