"""How much a memory matters, on the papers' scale of 1 to 10."""

from collections.abc import Sequence

from helpers.models import Model, Template

IMPORTANCE = Template(
    "importance in digits",
    "Rate how much a memory matters to the person who has it. 1 is daily routine, and 10 changes a life.\n"
    "Memory: {memory}\n",
)


def importance(model: Model, texts: Sequence[str]) -> list[float]:
    """The model's expected rating of each text. It is not told whose memory it is, so equal texts cost one call."""
    return [rating.mean for rating in model.rate([IMPORTANCE(memory=" ".join(text.split())) for text in texts])]
