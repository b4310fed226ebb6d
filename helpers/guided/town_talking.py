"""A conversation, turn by turn. Each speaker has only its own memories and what has been said aloud."""

import re
from dataclasses import dataclass, field

from helpers.chance import dice
from helpers.guided.town_resident import Resident
from helpers.models import Model, Template
from helpers.report.display import card
from helpers.report.wording import overlap
from helpers.town.layout import spoken, the
from helpers.town.resident import moment

MEETING = Template("meeting", "You meet {other} at {place}. What you remember of {other}:\n{of_other}\n")
APPROACH = Template("start a talk", "{meeting}Do you talk to {other} or keep to yourself?")
TURN = Template("turn", "{meeting}{said}{aim} Write only what you say to {other}, in at most 20 words.")
OVER = Template("end a talk", "{meeting}{said}Do you go on talking or say goodbye?")
TELL = Template("aim: tell", "Tell {other} this, with its time and place if it has any: {news}")
FOLLOW_UP = Template("aim: follow up", "Ask {other} a question about what {other} told you earlier.")
ANSWER = Template("aim: answer", "Answer what {other} just said.")
TELLABLE = "news of an event, an invitation or an announcement"
OPENERS = ("Have you heard?", "By the way,", "Earlier you told me")


@dataclass
class Talk:
    at: int
    place: str
    people: tuple[str, str]
    lines: list[tuple[str, str]] = field(default_factory=list)  # speaker and words
    recalled: list[str] = field(default_factory=list)  # memories of an earlier talk of theirs that were retrieved

    def _repr_html_(self) -> str:
        return card(
            " and ".join(self.people),
            *(f"{who}: {words}" for who, words in self.lines),
            note=f"{spoken(self.at)}, {self.place}",
        )


def reported(speaker: str, words: str) -> str:
    """What was said, as the listener keeps it.

    Given the exact words, a small model later takes their "I" for itself.
    """
    names = {
        "i am": " is",
        "i'm": " is",
        "i'll": " will",
        "i've": " has",
        "i have": " has",
        "i'd": " would",
        "my": "'s",
        "i": "",
        "me": "",
    }
    words = re.sub(rf"^({re.escape(OPENERS[0])}|{OPENERS[1]}) *", "", words).replace("’", "'")
    shifted = re.sub(rf"(?i)\b({'|'.join(names)})\b", lambda match: speaker + names[match[0].lower()], words)
    return f"{speaker} told me: {shifted}"


def meeting(me: Resident, other: Resident, now: int) -> tuple[str, list[str]]:
    """The opening of a prompt about another person, and what it holds from earlier talks with them."""
    earlier = [
        hit.memory.text
        for hit in me.agent.memory.retrieve("", moment(now), 1, weights=(0, 1, 0), about=f"from {other.name}")
    ]
    known = me.agent.memory.retrieve(other.name, moment(now), 3, touch=False, weights=(0, 0, 1), about="self")
    notes = [hit.memory.text for hit in known if other.name in hit.memory.text][:1] + earlier
    return MEETING(
        other=other.name, place=the(me.place), of_other="\n".join(f"- {note}" for note in notes) or "- nothing"
    ), earlier


def wants_to_talk(me: Resident, other: Resident, model: Model, now: int, seed: int) -> bool:
    asked = me.prompt(APPROACH(meeting=meeting(me, other, now)[0], other=other.name))
    return dice(seed, "approach", me.name, other.name, now).random() < model.would([asked], "talk", "keep to myself")[0]


def news(me: Resident, other: Resident, now: int, said: str) -> str:
    """The most tellable thing that I remember and that has not yet passed between the two of us, if there is any."""
    between = (f"from {other.name}", f"to {other.name}")
    shared = " ".join([said, *(memory.text for memory in me.agent.memory if memory.about in between)])
    for hit in me.agent.memory.retrieve(
        TELLABLE, moment(now), 20, touch=False, weights=(0, 1, 1), kinds=["observation"]
    ):
        text = " ".join(hit.memory.text.split("told me: ", 1)[-1].split())[:400]
        if (
            not hit.memory.about.startswith(("to ", "seen"))
            and other.name not in text
            and overlap(text, shared, 2) < 0.4
        ):
            return text
    return ""


def converse(first: Resident, second: Resident, model: Model, now: int, seed: int, most_turns: int) -> Talk:
    """Two who have talked before pick up the thread; otherwise each brings news, and then they answer each other."""
    minds = {me: meeting(me, other, now) for me, other in ((first, second), (second, first))}
    talk = Talk(now, first.place, (first.name, second.name), recalled=minds[first][1] + minds[second][1])
    told: set[str] = set()
    for turn in range(most_turns):
        me, other = (second, first) if turn % 2 else (first, second)
        said = "".join(f"{who}: {words}\n" for who, words in talk.lines)
        if turn >= 2:
            over = model.would([me.prompt(OVER(meeting=minds[me][0], said=said))], "say goodbye", "go on talking")[0]
            if dice(seed, "end", me.name, now, turn).random() < over:
                break
        if turn == 0 and minds[me][1]:
            aim, start = FOLLOW_UP(other=other.name), OPENERS[2]
        elif me.name not in told and not (turn == 1 and minds[first][1]) and (item := news(me, other, now, said)):
            aim, start = TELL(other=other.name, news=item), OPENERS[turn > 0]
            told.add(me.name)
            said = ""  # shown the other's news, a small model repeats it as its own
        else:
            aim, start = ANSWER(other=other.name) if said else "Greet them.", ""
        asked = me.prompt(TURN(meeting=minds[me][0], said=said, aim=aim, other=other.name), start)
        words = model.write(
            asked, sentences=1 if start == OPENERS[1] else 2, max_tokens=70, temperature=0.4, replicate=seed
        )
        talk.lines.append(
            (me.name, " ".join(re.sub(rf"^{re.escape(me.name)}:", "", words).replace('"', "").split()) or words)
        )
    return talk
