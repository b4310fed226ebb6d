import pytest

from helpers import Persona, converse, start
from helpers.mind.talk import Talk, own_words
from tests.scripted import Words, scripted


@pytest.mark.parametrize(
    ("reply", "kept"),
    [
        ("How are your bees? ravi: They all died.", "How are your bees?"),
        ("How are your bees? RAVI: They all died.", "How are your bees?"),
        ("How are your bees? Ravi (sighing): They all died.", "How are your bees?"),
        ("**ADA** (waving): How are your bees\n**Ravi Rao:** Dead.", "How are your bees"),
        ('Ada: "How are your bees?" Ravi [quietly]: "Dead."', "How are your bees?"),
        ("你的蜜蜂好吗？Ravi：都死了。", "你的蜜蜂好吗？"),
        ("Ravi: They all died.", ""),
        ("Listen, Ravi: the bees are gone.", None),
        ("One thing, Dr. Ravi: mind the hives.", None),
        ("Take it from Ada: bees are work.", None),
    ],
)
def test_a_line_is_cut_only_where_anothers_turn_begins(reply, kept):
    pair = start("t", "blind").agents([Persona("Ada Vik", 40), Persona("Ravi Rao", 50)])
    assert own_words(reply, Talk(pair)) == (reply if kept is None else kept)


def test_the_calls_of_a_talk_grow_in_line_with_its_company():
    def calls(size):
        study = start("t", scripted(), embedder=Words(), mode="fresh")
        people = study.agents([Persona(f"Person {n}", 40) for n in range(size)], threshold=20)
        said = converse(people, "bees", turns=size)
        people.retrieve("bees")
        assert all(sum(line in memory.text for memory in agent.memory) == 1 for agent in people for line in said.text)
        return len(study.journal.used)

    assert calls(16) < 2.3 * calls(8)
