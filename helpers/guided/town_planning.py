"""Planning from the top down. The model fills slots whose edges are computed, so a plan tiles whatever it says."""

import re
from collections.abc import Sequence
from itertools import pairwise

from helpers.chance import dice, draw
from helpers.guided.town_resident import Resident
from helpers.models import Model, Template
from helpers.town.layout import DAY, TICK, Layout, minute_of, spoken, the
from helpers.town.resident import Entry, current, moment

SUMMARY = Template(
    "self-summary",
    "You remember:\n{memories}\n\nIn two short sentences, say what your work is and where you spend your days.",
)
SO_FAR = Template("plan so far", "You remember:\n{memories}\n{yesterday}Your day so far:{so_far}\n")
WHERE = Template("plan: where", "{so_far}Where will you be at {time}?")
WHAT = Template(
    "plan: what", "{so_far}At {time} you are at {place}. What do you do there? Answer in at most eight words."
)
HOW_LONG = Template("plan: how long", "Your plan at {time}: {activity}\nFor how many hours?")
HOUR = Template(
    "plan: hour",
    "From {start} to {end} you are at {place}: {activity}\nWhat do you do in the hour from {time}? "
    "Answer in at most six words.",
)
STEPS = Template(
    "plan: steps",
    "You are at {place}: {activity}\nBreak that into four small actions of three "
    "words each, in one sentence with commas.",
)
ROOM = Template("plan: room", "You are at {place}: {activity}\nWhich room do you use?")
ATTEND = Template("appointment", "You remember: {memory}\nThat is at {place} at {time}. Do you go or stay away?")
VENUE = Template("venue", "You remember: {memory}\nWhere does that take place?")
FILLER = r"(?i)^(\W|\d|(first|second|third|and|then|next|finally|lastly|I|ll|will)\b)+"
CLOCK = re.compile(
    r"\b(1[0-2]|0?[1-9])(?:[:.]([0-5]\d))? ?(a\.?m\b|p\.?m\b|o'clock)|\b([01]?\d|2[0-3]):([0-5]\d)\b", re.IGNORECASE
)


def brief(text: str) -> str:
    """An activity without the words that opened the reply."""
    return " ".join(re.sub(r"^\s*(I will|First I|I)\b", "", text).strip(' ."').split()[:25]) or " ".join(text.split())


def store(resident: Resident, entry: Entry, now: int) -> Entry:
    """Remember a new entry. The model rates the broad strokes; their details count as mundane."""
    entry.made = now
    text = f"My plan for {spoken(entry.start)}, for {entry.minutes} minutes, at {the(entry.place)}: {entry.activity}."
    resident.agent.memory.remember(text, moment(now), None if entry.level == "day" else 1.0, kind="plan")
    return entry


def summarise(residents: Sequence[Resident], model: Model, now: int) -> None:
    """Rebuild each summary from memory, each morning and after a reflection."""
    due = [r for r in residents if r.summarised != (now // DAY, r.reflections)]
    notes = [r.recall("my work, my habits and what I want", now, 5, about="self") for r in due]
    notes = [
        f"{n}\n{r.recall(r.name, now, 1, kinds=['reflection'])}" if r.reflections else n
        for r, n in zip(due, notes, strict=True)
    ]
    prompts = [r.agent.prompt(SUMMARY(memories=n), "I") for r, n in zip(due, notes, strict=True)]
    for resident, summary in zip(due, model.write(prompts, sentences=2, max_tokens=70), strict=True):
        resident.summary, resident.summarised = summary, (now // DAY, resident.reflections)


def places_of(resident: Resident, layout: Layout) -> dict[str, str]:
    return {the(name): name for name, place in layout.places.items() if not place.home or name == resident.home}


def time_named(text: str, now: int, layout: Layout) -> int | None:
    """The first clock time in a text that still lies ahead today."""
    for hour, past, half, hour24, past24 in CLOCK.findall(text):
        minute = int(hour24 or int(hour) % 12) * 60 + int(past24 or past or 0) // TICK * TICK
        if half.lower().startswith("p") or (not half.lower().startswith("a") and minute < minute_of(layout.wake)):
            minute += 720
        if now % DAY < minute < minute_of(layout.sleep):
            return now // DAY * DAY + minute
    return None


def consider(resident: Resident, memory: str, model: Model, layout: Layout, now: int) -> Entry | None:
    """If a memory names a time, ask whether to be there then. Only what the resident itself has heard can count."""
    start, places = time_named(memory, now, layout), places_of(resident, layout)
    if start is None or start in resident.appointments:
        return None
    named = [
        name for name in places if re.search(rf"\b{re.escape(places[name])}\b", memory.replace("é", "e"), re.IGNORECASE)
    ]
    place = model.choose(resident.prompt(VENUE(memory=memory), "It takes place at"), named or list(places)).best
    if (
        model.would([resident.prompt(ATTEND(memory=memory, place=place, time=spoken(start)))], "go", "stay away")[0]
        < 0.5
    ):
        return None
    asked = WHAT(so_far=f"You remember: {memory}\n", time=spoken(start), place=place)
    activity = brief(model.write(resident.prompt(asked, "I will"), sentences=1, max_tokens=40))
    resident.appointments[start] = Entry("day", start, 120, places[place], activity)
    return resident.appointments[start]


def plan_day(residents: Sequence[Resident], model: Model, layout: Layout, now: int, seed: int) -> None:
    """Extend each plan to bedtime in broad strokes, around its appointments."""
    bedtime = now // DAY * DAY + minute_of(layout.sleep)
    notes = {r: r.recall("where I go and what I do each day", now, 5, about="self") for r in residents}

    def reached(r: Resident) -> int:
        return max(now, r.plan[-1].end if r.plan else now)

    def so_far(r: Resident) -> str:
        today = "".join(f"\n- {spoken(e.start)}: {the(e.place)}" for e in r.plan[-8:] if e.start // DAY == now // DAY)
        before = [e.activity for e in r.plan[-20:] if e.start // DAY == now // DAY - 1][:5]
        yesterday = f"Yesterday: {'; '.join(before)}.\n" if before else ""
        return SO_FAR(
            memories=notes[r],
            yesterday=yesterday,
            so_far=today or " nothing yet.",
        )

    while todo := [r for r in residents if reached(r) < bedtime]:
        limits = {r: min([bedtime, *(start for start in r.appointments if start > reached(r))]) for r in todo}
        free = [r for r in todo if not fixed(r, reached(r))]
        times = {r: spoken(reached(r)) for r in todo}
        where = {}
        for r in free:
            # Shown a list of places, a small model works its way down it. So they are only its options here.
            chances = model.choose(
                r.prompt(WHERE(so_far=so_far(r), time=times[r]), f"At {times[r]} I will be at"),
                list(places_of(r, layout)),
            )
            where[r] = draw({place: p**2 for place, p in chances.items()}, dice(seed, "where", r.name, reached(r)))
        prompts = [r.prompt(WHAT(so_far=so_far(r), time=times[r], place=where[r]), "I will") for r in free]
        what = dict(zip(free, map(brief, model.write(prompts, sentences=1, max_tokens=40)), strict=True))
        hours = dict(
            zip(
                free, model.rate([r.prompt(HOW_LONG(time=times[r], activity=what[r])) for r in free], 1, 4), strict=True
            )
        )
        for r in todo:
            start = reached(r)
            if date := fixed(r, start):
                entry = Entry("day", start, min(date.end, limits[r]) - start, date.place, date.activity)
            else:
                end = min((start // 60 + round(hours[r].mean)) * 60, limits[r])
                entry = Entry("day", start, end - start, places_of(r, layout)[where[r]], what[r])
            r.plan.append(store(r, entry, now))


def fixed(resident: Resident, minute: int) -> Entry | None:
    return max(
        (a for a in resident.appointments.values() if a.start <= minute < a.end), key=lambda a: a.start, default=None
    )


def refine(residents: Sequence[Resident], model: Model, layout: Layout, now: int) -> None:
    """Split each stroke into hours when it begins, and each hour into steps when it begins."""
    blocks = {r: block for r in residents if not (block := current(r.plan, now)).parts}
    spans = [(r, a, b) for r, block in blocks.items() for a, b in pairwise(hour_edges(block))]
    later = [(r, start) for r, start, _ in spans if start > blocks[r].start]
    prompts = [
        r.prompt(
            HOUR(start=spoken(b.start), end=spoken(b.end), place=the(b.place), activity=b.activity, time=spoken(start)),
            "I will",
        )
        for r, start in later
        for b in [blocks[r]]
    ]
    doing = dict(zip(later, map(brief, model.write(prompts, sentences=1, max_tokens=40, temperature=0.6)), strict=True))
    for r, start, end in spans:
        hour = Entry("hour", start, end - start, blocks[r].place, doing.get((r, start), blocks[r].activity))
        blocks[r].parts.append(store(r, hour, now))

    hours = {r: hour for r in residents if not (hour := current(current(r.plan, now).parts, now)).parts}
    prompts = [r.prompt(STEPS(place=the(hour.place), activity=hour.activity), "First I") for r, hour in hours.items()]
    for (r, hour), text in zip(hours.items(), model.write(prompts, sentences=1, max_tokens=50), strict=True):
        rooms = list(layout.places[hour.place].rooms)
        asked = r.prompt(ROOM(place=the(hour.place), activity=hour.activity), "I use the")
        hour.room = model.choose(asked, rooms).best if len(rooms) > 1 else rooms[0]
        hour.parts = [store(r, step, now) for step in steps_of(hour, text)]


def hour_edges(block: Entry) -> list[int]:
    return [block.start, *range(block.start // 60 * 60 + 60, block.end, 60), block.end]


def steps_of(hour: Entry, text: str) -> list[Entry]:
    """Steps of 5 to 15 minutes that tile the hour. Too few actions are stretched, and too many are thinned."""
    pieces = [re.sub(FILLER, "", p) for p in re.split(r"[,;\n]", text)]
    actions = [brief(piece) for piece in pieces if piece.strip()] or [hour.activity]
    ticks = hour.minutes // TICK
    count = min(ticks, max(len(actions), -(-ticks // 3)))
    edges = [hour.start + TICK * (ticks * i // count) for i in range(count + 1)]
    return [
        Entry("step", a, b - a, hour.place, actions[i * len(actions) // count], hour.room)
        for i, (a, b) in enumerate(pairwise(edges))
    ]
