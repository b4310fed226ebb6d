"""What a hosted model charges. An unknown price is None, never zero."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from helpers.errors import InputError

Prices = Sequence[float] | Mapping[str, Sequence[float]] | None
UNLISTED = "unlisted"  # in a mapping of prices: every model that neither it nor the price list names
# Tokens billed for a low-detail picture of 512 pixels a side, by part of the model's name.
PICTURES = {"gpt-4o-mini": 2833, "-nano": 630, "o4-mini": 440, "-mini": 415, "claude": 350, "gemini": 258}


class Price(NamedTuple):
    """Dollars for a million tokens."""

    read: float
    written: float

    def of(self, tokens: tuple[int, int]) -> float:
        return (tokens[0] * self.read + tokens[1] * self.written) / 1e6


def price_of(given: Prices, provider: str, short: str, name: str) -> Price | None:
    """A model's price: the pair that was given, its pair in a mapping by name, or else the listed one."""
    prices = given if isinstance(given, Mapping) else {} if given is None else {name: given}
    for pair in prices.values():
        numbers = isinstance(pair, Sequence) and all(isinstance(p, int | float) and p >= 0 for p in pair)
        if not numbers or len(pair) != 2:
            raise InputError(
                f"price is {given!r}. Give dollars for a million tokens read and written, as [0.15, 0.6], "
                'or for each model, as {"openai:NAME": [0.15, 0.6]}.'
            )
    pair = prices.get(name) or prices.get(short) or list_price(provider, short) or prices.get(UNLISTED) or ()
    return Price(*pair) if pair else None


def picture_tokens(name: str) -> int:
    """What a hosted model bills for a picture: 85, as most of OpenAI's do, unless it is known to differ."""
    return next((tokens for part, tokens in PICTURES.items() if part in name), 85)


def list_price(provider: str, name: str) -> Price | None:
    """From the table that the genai-prices package maintains."""
    from genai_prices import Usage, calc_price

    provider = "google" if provider.startswith("google") else provider
    try:
        read, written = (
            float(calc_price(usage, name, provider_id=provider).total_price) * 1000
            for usage in (Usage(input_tokens=1000), Usage(output_tokens=1000))
        )
    except LookupError:
        return None
    return Price(read, written) if read or written else None
