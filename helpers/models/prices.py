"""What a hosted model charges. An unknown price is None, never zero."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from helpers.errors import InputError

Prices = Sequence[float] | Mapping[str, Sequence[float]] | None
UNLISTED = "unlisted"  # in a mapping of prices: every model that neither it nor the price list names
# Tokens billed for a low-detail picture of 512 pixels a side, by the first pattern that fits the model's name.
# GPT-5.2 and later, and the small models since GPT-4.1, bill its 256 patches of 32 pixels times a factor.
PICTURES = {
    "gpt-4o-mini": 2833,
    "-nano": 630,
    "o4-mini": 440,
    r"gpt.*-mini": 415,
    r"gpt-(5\.([2-9]|\d\d)|[6-9])": 308,
    "gpt-5": 70,
    r"\bo[13]\b": 75,
    "claude": 350,
    r"gemini-[12]\b": 258,
    "gemini": 1120,
}


class Price(NamedTuple):
    """Dollars for a million tokens."""

    read: float
    written: float

    def of(self, tokens: tuple[int, int]) -> float:
        return (tokens[0] * self.read + tokens[1] * self.written) / 1e6


def price_of(given: Prices, provider: str, short: str, name: str, server: str | None = None) -> Price | None:
    """A model's price: the pair that was given, its pair in a mapping by name, or else the listed one."""
    prices = given if isinstance(given, Mapping) else {} if given is None else {name: given}
    for pair in prices.values():
        numbers = isinstance(pair, Sequence) and all(isinstance(p, int | float) and p >= 0 for p in pair)
        if not numbers or len(pair) != 2:
            raise InputError(
                f"price is {given!r}. Give dollars for a million tokens read and written, as [0.15, 0.6], "
                'or for each model, as {"openai:NAME": [0.15, 0.6]}.'
            )
    pair = prices.get(name) or prices.get(short) or list_price(provider, short, server) or prices.get(UNLISTED) or ()
    return Price(*pair) if pair else None


def picture_tokens(name: str) -> int:
    """What a hosted model bills for a picture: 85, as most of OpenAI's do, unless it is known to differ."""
    return next((tokens for pattern, tokens in PICTURES.items() if re.search(pattern, name)), 85)


def list_price(provider: str, name: str, server: str | None = None) -> Price | None:
    """From the table that the genai-prices package maintains: the server's own price, or else the provider's."""
    from genai_prices import Usage, calc_price

    sellers: list[Any] = [{"provider_api_url": server}] if server else []
    sellers.append({"provider_id": "google" if provider.startswith("google") else provider})
    for seller in sellers:
        with suppress(LookupError):
            read, written = (
                float(calc_price(usage, name.removeprefix("models/"), **seller).total_price) * 1000
                for usage in (Usage(input_tokens=1000), Usage(output_tokens=1000))
            )
            return Price(read, written) if read or written else None
    return None
