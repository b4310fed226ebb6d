"""How a forum's own work grows with its rounds and members, on a scripted model."""

import tempfile
import time

from helpers import Persona, from_notebook, start
from helpers.community import Community
from tests.scripted import Words, scripted

NOTEBOOK = from_notebook("06")
DESIGN = Community("Bees", "To talk about bees.", "Keepers.", ("Be kind.",))


def run(members: int, rounds: int) -> dict[int, tuple[float, int]]:
    """The processor's seconds and the messages so far, after each round."""
    with tempfile.TemporaryDirectory() as folder:
        study = start("growth", model="blind", out=folder)
        study.embeddings = Words()  # type: ignore[assignment]
        model = scripted()
        study.sources[type(model), model.identity] = model  # so that it keeps its own journal, which writes no file
        forum = NOTEBOOK.open_forum(study, DESIGN, [Persona(f"Member{i}") for i in range(members)], 0.1, model)
        began, totals = time.process_time(), {}
        for number in range(1, rounds + 1):
            NOTEBOOK.live_round(forum, reads=2)
            totals[number] = time.process_time() - began, len(forum.messages)
    return totals


def main() -> None:
    small, large = run(25, 20), run(100, 20)
    for members, rounds, totals in ((25, 20, small), (100, 5, large), (100, 10, large), (100, 20, large)):
        seconds, messages = totals[rounds]
        print(f"{members} members, {rounds} rounds: {messages} messages in {seconds:.1f} s")
    print(f"twice the rounds: {large[20][0] / large[10][0]:.1f} times as long")
    print(f"four times the members: {large[20][0] / small[20][0]:.1f} times as long")


if __name__ == "__main__":
    main()
