"""The default models' int8 answers against float32's, and against their own in other batches.

The questions are the studies' recorded ones, of all lengths. The wide form is low-memory, whose arithmetic and answers
are float32's, so that it fits in 8 GB. The eye's part needs the grid's photos, which download once.
"""

import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from statistics import fmean

from helpers.chance import dice
from helpers.models import Prompt
from helpers.models.calls import Call
from helpers.models.entries import Entry
from helpers.models.journal import recording, recordings
from helpers.models.loading import EYE, MODEL
from helpers.streets import load_world

LENGTHS = [(0, 100), (100, 200), (200, 350), (350, 700)]  # in tokens
RUNS, RUN = 2, 6  # neighbours share their beginnings, so a run of them costs little more than one
Answers = list[dict[str, float]]


def recorded(model: str) -> list[Entry]:
    """The model's recorded questions, with those that begin alike together."""
    entries = {key: entry for file in recordings() for key, entry in recording(file).items()}.values()
    asked = [e for e in entries if e["model"] == model and "options" in e["ask"] and "text" in e["ask"]]
    return sorted(asked, key=lambda e: [e["ask"].get(part, "") for part in ("picture", "system", "text")])


def length(entry: Entry) -> int:
    """About how many tokens the question has."""
    return len(entry["ask"].get("system", "") + entry["ask"]["text"]) // 4


def questions() -> dict[str, list[Entry]]:
    """For each band of lengths, runs of neighbouring questions, drawn at random."""
    drawn = {}
    for low, high in LENGTHS:
        band = [entry for entry in recorded(MODEL) if low <= length(entry) < high]
        firsts = dice("agreement", low).sample(range(0, len(band) - RUN, RUN), RUNS)
        drawn[f"{low} to {high} tokens"] = [entry for first in firsts for entry in band[first : first + RUN]]
    return drawn


def eyes_questions() -> list[Entry]:
    """Ten questions about each of the six photos that have most."""
    about: dict[str, list[Entry]] = {}
    for entry in recorded(EYE):
        about.setdefault(entry["ask"].get("picture", ""), []).append(entry)
    photos = [about.get(photo.view().checksum, []) for photo in load_world("grid").photos.values()]
    return [entry for own in sorted(photos, key=len)[-6:] for entry in dice("agreement").sample(own, 10)]


def answer(form: str, name: str, entries: list[Entry], again: int) -> tuple[Answers, Answers]:
    """The answers in one batch, and then those to the last so many, asked one by one from the end."""
    os.environ["FLANEUR_FORM"] = form
    from helpers.models.local.language import LocalLanguage

    pictures = {photo.view().checksum: photo.view() for photo in load_world("grid").photos.values()}
    model, calls = LocalLanguage(name), []
    for ask in (dict(entry["ask"]) for entry in entries):
        picture = pictures.get(ask.pop("picture", ""))
        prompt = Prompt(ask.pop("text"), ask.pop("system", ""), picture, ask.pop("page", False))
        calls.append(Call(ask.pop("verb"), prompt, ask))
    together = [reply.answer for _, reply in sorted(model.answer(calls), key=lambda pair: pair[0])]
    model.chat.engine.forget()  # type: ignore[union-attr]
    alone = [next(model.answer([call]))[1].answer for call in calls[::-1][:again]]
    return together, alone[::-1]


def apart(form: str, name: str, entries: list[Entry], again: int = 0) -> tuple[Answers, Answers]:
    """`answer`, in a process of its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(answer, form, name, entries, again).result()


def report(label: str, ours: Answers, theirs: Answers) -> None:
    pairs = list(zip(ours, theirs, strict=True))
    gaps = [[abs(one[option] - other[option]) for option in one] for one, other in pairs]
    same = sum(max(one, key=one.__getitem__) == max(other, key=other.__getitem__) for one, other in pairs)
    print(
        f"{label}: a probability moves by {fmean(map(fmean, gaps)):.4f} on average, and by at most "
        f"{max(map(max, gaps)):.3f}. {same} of {len(pairs)} keep their best option.",
        flush=True,
    )


def main() -> None:
    bands = questions()
    entries = [entry for band in bands.values() for entry in band]
    narrow, alone = apart("int8", MODEL, entries, again=len(entries) // 2)
    report("alone, against in a batch", alone, narrow[-len(alone) :])
    wide, _ = apart("low-memory", MODEL, entries)
    for number, label in enumerate(bands):
        part = slice(number * RUNS * RUN, (number + 1) * RUNS * RUN)
        report(label, narrow[part], wide[part])
    report("all lengths", narrow, wide)
    seen = eyes_questions()
    report("the eye", apart("int8", EYE, seen)[0], apart("float32", EYE, seen)[0])


if __name__ == "__main__":
    main()
