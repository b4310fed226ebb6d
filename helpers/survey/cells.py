"""Reading a column of people's answers. The whole column has one reading, or it is refused."""

import re
from collections.abc import Callable, Collection

from helpers.errors import InputError
from helpers.files.tables import MISSING, NUMERALS
from helpers.survey.questions import Question, plain

Reading = dict[str, str]  # the answer that each cell stands for
FLAGS = {"true": "yes", "y": "yes", "false": "no", "n": "no"}
TICKS = {"1": "yes", "1.0": "yes", "x": "yes", "checked": "yes", "selected": "yes", "mentioned": "yes", "yes": "yes"}
TICKS |= {"0": "no", "0.0": "no", "unchecked": "no", "not selected": "no", "not mentioned": "no", "no": "no"} | FLAGS
SEPARATOR = r" ?[,;|] ?"
LABELLED = r"[-+]?[\d.,]+(|%| ?[-=:.)] ?[^\d\s].*)|[^\d]+\(\d+\)"  # "7", "7 - very" and "very (7)" are called 7


class Unreadable(InputError):
    """Why a `cell` is no answer. The reader adds where it stands."""

    def __init__(self, cell: str, cause: str) -> None:
        super().__init__(cause)
        self.cell = cell


def read_answers(cells: Collection[str], question: Question, missing: Collection[str] = ()) -> Reading:
    """The answer in each cell that holds one. A cell such as "N/A", or one of `missing`, counts if it is an option."""
    words = {plain(option): option for option in question.options}
    for flag, word in [*FLAGS.items(), ("yes", "true"), ("no", "false")]:
        if word in words:
            words.setdefault(flag, words[word])
    by_words = {cell: words[plain(cell)] for cell in cells if plain(cell) in words}
    blanks = MISSING - {"none"} if question.kind == "text" else MISSING | {"."}
    given = [c for c in dict.fromkeys(cells) if c in by_words or not (c in missing or c.lower() in blanks)]
    if question.kind == "text":
        return {cell: " ".join(cell.split()) for cell in given}
    if len(by_words) == len(given):
        return by_words

    # Every figure in the column is read in one way, also those that happen to be an option's words.
    figures = [cell for cell in given if cell not in by_words or as_number(cell, ".") is not None]
    tried = [{c: way(as_number(c, point)) for c in figures} for way in ways_to_read(question) for point in ".,"]
    whole = [reading for reading in tried if all(reading.values())]
    if not whole:
        best = max(tried, key=lambda reading: sum(map(bool, reading.values())))
        raise Unreadable(next(cell for cell in figures if not best[cell]), f"Give {allowed(question)}")
    for cell in figures:
        if len(rivals := sorted({reading[cell] for reading in whole})) > 1:
            fix = "the option's words" if question.options else "numbers with no thousands mark, and two decimals"
            raise Unreadable(cell, f"That may mean {rivals[0]!r} or {rivals[1]!r}. Give {fix}")
    return by_words | whole[0]


def as_number(cell: str, point: str) -> float | None:
    """The number in a cell if `point` is its decimal mark, and the other mark groups thousands."""
    text, groups = cell.translate(NUMERALS).lstrip("'"), "," if point == "." else "."
    if re.fullmatch(rf"[-+]?(\d+|[1-9]\d{{0,2}}([{groups} ']\d{{3}})+|(?=[{point}]))([{point}]\d+)?", text):
        return float(re.sub(rf"[{groups} ']", "", text).replace(point, ".")) + 0.0
    return None


def calls_by_number(question: Question) -> bool:
    """Whether options bear numbers, so that a number in a cell cannot be a place in the list."""
    return any(re.fullmatch(LABELLED, plain(option)) for option in question.options)


def ways_to_read(question: Question) -> list[Callable[[float | None], str]]:
    """Each gives the answer that a number stands for, or nothing: itself, the option that bears it, or its place."""
    if question.kind == "number":
        low, high = question.ends
        return [lambda number: f"{number:.15g}" if number is not None and low <= number <= high else ""]
    borne = {option: re.findall(r"-?\d+(?:[.,]\d+)*", plain(option)) for option in question.options}
    own = {option: as_number(n[0], ".") or as_number(n[0], ",") for option, n in borne.items() if len(n) == 1}
    tables = [{number: option for option, number in own.items() if list(own.values()).count(number) == 1}]
    if not calls_by_number(question):
        tables.append(dict(enumerate(question.options, 1)))
    if {"no", "yes"} == (words := {plain(option): option for option in question.options}).keys():
        tables.append({0: words["no"], 1: words["yes"]})
    return [lambda number, table=table: "" if number is None else table.get(number, "") for table in tables]  # type: ignore[misc]


def allowed(question: Question) -> str:
    if question.kind == "number":
        return "a number from {:.15g} to {:.15g}".format(*question.ends)
    places = "" if calls_by_number(question) else f", or a number from 1 to {len(question.options)}"
    return f"one of {'; '.join(question.options)}{places}"


def ticked(cell: str, options: list[str]) -> set[str]:
    """The options that a cell lists, by their words, which may hold commas themselves."""
    rest, found = plain(cell), set()
    longest_first = sorted(options, key=len, reverse=True)
    while rest:
        starts = ((o, re.match(rf"{re.escape(plain(o))}({SEPARATOR}|$)", rest)) for o in longest_first)
        option, start = next(((o, start) for o, start in starts if start), ("", None))
        if start is None:
            raise Unreadable(cell, f"Give any of {'; '.join(options)}, by their words")
        found.add(option)
        rest = rest[start.end() :]
    return found


def read_ticks(cells: Collection[str], option: str, missing: Collection[str] = ()) -> Reading:
    """Yes or no for each cell that is not empty, in a column that is about one option to tick."""
    known = TICKS | {plain(option): "yes"}
    given = [cell for cell in dict.fromkeys(cells) if plain(cell) in known or cell.lower() not in MISSING]
    for cell in given:
        if plain(cell) not in known and cell not in missing:
            raise Unreadable(cell, f"Give {option!r}, 1 or 0")
    return {cell: known[plain(cell)] for cell in given if plain(cell) in known}
