"""The questions that the engine's benchmarks ask. All come from the shipped studies, and none needs a live call."""

from helpers.mind import choose_cast
from helpers.models import Prompt, load_model, load_sensor
from helpers.models.calls import YES_NO, Call, sentence_ends
from helpers.models.loading import EYE
from helpers.streets import Eyes, load_world

PERSONAS, RATINGS_EACH, REPLY_TOKENS = 10, 32, 16


def scenes() -> list[str]:
    """The grid's 16 places, in words."""
    eyes = Eyes(load_model(EYE), load_sensor("facebook/detr-resnet-50", "detect"))
    return [view.summary() for view in eyes.describe([p.view() for p in load_world("grid").photos.values()])]


def roles() -> list[str]:
    """Ten personas, as the model is told them."""
    return [persona.role() for persona in choose_cast("default", load_model())][:PERSONAS]


def ratings() -> list[Call]:
    """10 personas x 16 scenes x 2 questions. Personas share no work, so the first 32 take a tenth of the time."""
    places = scenes()
    return [
        Call("choose", Prompt(f"You are standing here: {scene}\nDoes it feel {word}?", who), {"options": YES_NO})
        for who in roles()
        for scene in places
        for word in ("safe", "lively")
    ]


def replies() -> list[Prompt]:
    """A batch of eight, each for another persona, who is told in two sentences."""
    briefs = [who[: sentence_ends(who + " ")[1]] for who in roles()[-8:]]
    return [Prompt("Tell me about your favourite walk.", who) for who in briefs]
