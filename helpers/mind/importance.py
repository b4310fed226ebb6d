"""How much a memory matters, on the papers' scale of 1 to 10."""

from collections.abc import Sequence

from helpers.models import Model, Template

IMPORTANCE = Template(
    "importance in digits",
    "How important is this event in someone's life? 1 means trivial, like washing up, and 10 means life-changing, "
    "like a divorce.\nEvent: {memory}\n",
)


def importance(model: Model, texts: Sequence[str]) -> list[float]:
    """The model's expected rating of each text. It is not told whose memory it is, so equal texts cost one call."""
    prompts = [IMPORTANCE(memory=" ".join(text.split())) for text in texts]
    distinct = list(dict.fromkeys(prompts))
    ratings = dict(zip(distinct, model.rate(distinct), strict=True))
    return [ratings[prompt].mean for prompt in prompts]
