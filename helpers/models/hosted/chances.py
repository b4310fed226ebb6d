"""From a reply's log-probabilities to a chance for each option, or None where they do not show it."""

import math
import re
from collections import defaultdict
from typing import Any

Token = dict[str, Any]
SLIGHT = 0.05  # the most probability that may be left to a guess


def bare(text: object) -> str:
    """A word without its case, quotes and punctuation."""
    return str(text).strip().strip("\"'`*.!()").strip().casefold()


def held_by_options(tokens: list[Token], labels: dict[str, str]) -> dict[str, float] | None:
    """Each option's part of the first token's chance, where `labels` maps what the model should say to each option."""
    while tokens and not bare(tokens[0]["token"]):  # a blank line, or the ** of bold type
        tokens = tokens[1:]
    if not tokens:
        return None
    listed = _listed(tokens[0])
    mass: dict[str, float] = defaultdict(float)
    for token, chance in listed.items():
        mass[bare(token)] += chance
    offered = tokens[0].get("top_logprobs") or []
    thin = len(listed) < 5 or not all(_is_chance(token) for token in offered)
    if thin and 1 - sum(listed.values()) > SLIGHT and not set(labels) <= set(mass):
        return None
    digit_by_digit = not any(len(word) > 1 and word.isdigit() for word in mass)
    if digit_by_digit and all(label.isdigit() for label in labels) and not _finish_numbers(mass, tokens, list(labels)):
        return None
    total = sum(mass[label] for label in labels)
    said = "".join(token["token"] for token in tokens).strip()
    if total < 0.5 or (bare(said) not in labels and re.match(r"\d|[A-Z] [a-z]", said)):
        return None
    return {option: mass[label] for label, option in labels.items()}


def _is_chance(token: Token) -> bool:
    return isinstance(token.get("logprob"), int | float) and token["logprob"] < 1e-3  # NaN fails too


def _listed(token: Token) -> dict[str, float]:
    """The chance of each text at one place in a reply. Several tokens may decode to one text."""
    offered = [each for each in token.get("top_logprobs") or [] if _is_chance(each)]
    if _is_chance(token) and token["token"] not in [each["token"] for each in offered]:
        offered.append(token)
    listed: dict[str, float] = defaultdict(float)
    for each in offered:
        listed[each["token"]] += math.exp(each["logprob"])
    return listed


def _finish_numbers(mass: dict[str, float], tokens: list[Token], points: list[str]) -> bool:
    """Move the chance of a first digit to the numbers that it starts, as from "1" to "10". False if that is a guess."""

    def starts(digits: str) -> list[str]:
        return [point for point in points if digits and point.startswith(digits) and point != digits]

    # For the digits that were written, the next token says how the number goes on.
    written, ended = bare(tokens[0]["token"]), set()
    for token in tokens[1:]:
        if not starts(written):
            break
        whole = mass[written]
        for digit, chance in _listed(token).items():
            if digit.isdigit():
                mass[written + digit] += whole * chance
                mass[written] = max(0.0, mass[written] - whole * chance)
        ended.add(written)
        written += token["token"]
    ended.add(written)
    # Any other goes to the reading that lies nearest to the rest of the distribution.
    unsure = {digits: mass.pop(digits) for digits in list(mass) if starts(digits) and digits not in ended}
    sure = {int(point): mass[point] for point in points if mass[point]}
    guessed = 0.0
    for digits, chance in unsure.items():
        readings = [point for point in points if point.startswith(digits)]
        nearness = {r: sum(p * 0.25 ** abs(int(r) - point) for point, p in sure.items()) for r in readings}
        nearest = max(readings, key=nearness.__getitem__)
        mass[nearest] += chance
        if nearness[nearest] <= 0.9 * sum(nearness.values()):
            guessed += chance
    return guessed <= SLIGHT
