"""A resident with a summary of itself in every prompt, and with appointments that code keeps."""

from dataclasses import dataclass, field

from helpers.models import Prompt
from helpers.town import resident
from helpers.town.resident import Entry, moment

LIVED = ("observation", "reflection")


@dataclass(eq=False)
class Resident(resident.Resident):
    summary: str = ""
    summarised: tuple[int, int] = (-1, 0)  # the day, and the number of reflections, that the summary is from
    reflections: int = 0
    appointments: dict[int, Entry] = field(default_factory=dict)

    def prompt(self, text: str, start: str = "") -> Prompt:
        return Prompt(text, f"{self.agent.persona.role()} In your own words: {self.summary}", start=start)

    def recall(self, query: str, now: int, k: int = 3, **options: object) -> str:
        return self.agent.recall(query, moment(now), k, 70 * k, **{"kinds": LIVED, **options})[0]

    def observe(self, text: str, now: int, about: str = "") -> None:
        before = len(self.agent.memory)
        self.agent.observe(text, moment(now), about=about)
        self.reflections += len(self.agent.memory) - before - 1
