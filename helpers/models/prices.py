"""What a hosted model charges. An unknown price is None, never zero."""

from typing import NamedTuple


class Price(NamedTuple):
    """Dollars for a million tokens."""

    read: float
    written: float

    def of(self, tokens: tuple[int, int]) -> float:
        return (tokens[0] * self.read + tokens[1] * self.written) / 1e6


def list_price(provider: str, name: str) -> Price | None:
    """From the table that the genai-prices package maintains."""
    from genai_prices import Usage, calc_price

    try:
        read, written = (
            float(calc_price(usage, name, provider_id=provider).total_price) * 1000
            for usage in (Usage(input_tokens=1000), Usage(output_tokens=1000))
        )
    except LookupError:
        return None
    return Price(read, written) if read or written else None
