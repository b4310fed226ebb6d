"""Pages and the share of the chance that options hold: on tiny networks, on the controls and on agents."""

import math

import pytest

from helpers import Agent, MemoryStream, Page, Persona, load_model, start
from helpers.errors import InputError
from helpers.models import LABEL, Journal, Prompt
from helpers.models.calls import Call
from helpers.models.local.language import wordings
from helpers.models.page import entry_on
from tests import tiny
from tests.scripted import Words, scripted

DAY = Page("Ada's day:\n7 am | home\n9 am |")


def next_chances(network, text):
    """By the network's own forward pass, the chance of each letter after the text."""
    tokenizer = tiny.tokenizer()
    row = network(tokenizer.encode(text, return_tensors="pt")).logits[0, -1].softmax(0)
    return lambda letters: sum(float(row[tokenizer.encode(letter)[0]]) for letter in letters)


@pytest.mark.parametrize("template", [tiny.TURNS, None], ids=["chat model", "base model"])
def test_a_local_model_reads_a_page_as_it_is_written(template, tmp_path):
    network = tiny.talker(tmp_path / "m", template=template)
    choice = load_model(str(tmp_path / "m")).choose(DAY, ["market", "park"])
    space, letter = next_chances(network, str(DAY)), next_chances(network, f"{DAY} ")
    assert choice["park"] == pytest.approx(letter("pP") / letter("pPmM"), abs=1e-4)
    assert choice.share == pytest.approx(space(" ") * letter("pPmM"), abs=1e-4)


def test_a_base_model_is_asked_a_question_as_plain_text(tmp_path):
    network = tiny.talker(tmp_path / "m", template=None)
    letter = next_chances(network, "You are Ada.\n\nTired? Answer yes or no.\nAnswer: ")
    (chance,) = load_model(str(tmp_path / "m")).chances([Prompt("Tired?", "You are Ada.")])
    assert chance == pytest.approx(letter("yY") / letter("yYnN"), abs=1e-4)


def test_a_page_that_grows_costs_only_its_new_line(tmp_path):
    tiny.talker(tmp_path / "m")
    model, day, line = load_model(str(tmp_path / "m")), Page("A long morning. " * 20) + str(DAY), " park\n1 pm |"
    model.choose(day, ["market", "park"])
    before = model.backend.chat.engine.tokens_read
    model.choose(day + line, ["market", "park"])
    assert model.backend.chat.engine.tokens_read - before <= len(line) + 1  # a token is a letter here


def test_listed_options_are_read_after_the_label_and_another_label_is_another_call(tmp_path, monkeypatch):
    network = tiny.talker(tmp_path / "m")
    model = load_model(str(tmp_path / "m"))
    choice = model.choose("Where?", ["market", "park"], ordered=True)
    letter = next_chances(network, "<s>user: Where? Answer with one of these: market; park.</s><s>assistant\nAnswer: ")
    assert choice["park"] == pytest.approx(letter("pP") / letter("pPmM"), abs=1e-4)
    assert (
        load_model(str(tmp_path / "m"), journal=Journal("replay")).choose("Where?", choice, True).share == choice.share
    )
    monkeypatch.setattr(LABEL, "text", "Reply:")
    assert model.choose("Where?", ["market", "park"], ordered=True) != choice


@pytest.mark.parametrize("count", [3, 7, 16])
def test_each_option_takes_each_place_in_the_list_once(count):
    options = [f"option {number}" for number in range(count)]
    asked = wordings(Call("choose", Prompt("Which?"), {"options": options}))
    orders = [prompt.text.split(": ")[1].rstrip(".").split("; ") for prompt in asked]
    assert all(sorted(place) == sorted(options) for place in zip(*orders, strict=True))


def test_a_very_long_list_gives_no_option_an_edge_over_many_questions():
    options = [f"option {number}" for number in range(40)]
    asked = [p for n in range(200) for p in wordings(Call("choose", Prompt(f"Which {n}?"), {"options": options}))]
    firsts = [prompt.text.split(": ")[1].split("; ")[0] for prompt in asked]
    assert all(50 < firsts.count(option) < 110 for option in options)  # 80 is even


@pytest.mark.parametrize("control", ["blind", "noise", "parrot"])
def test_the_controls_take_a_page_for_each_verb(control):
    people = start("pages", model=control, embedder="blind").agents([Persona("Ada Vik"), Persona("Bo Lind")])
    people.observe("I sell fish at the market every morning.")
    page = Page("Notes:\n{memories}\n\n9 am |")
    assert all(math.isclose(sum(choice.values()), 1) for choice in people.choose(page, ["home", "market"]))
    assert all(1 <= rating.mean <= 5 for rating in people.rate(page, 1, 5))
    assert all(words and "\n" not in words for words in people.say(page))


def test_braces_in_a_memory_or_an_added_line_stay_text():
    ada = Agent(Persona("Ada Vik", 40), MemoryStream(Words()), scripted(), setting="You are at a fair.")
    ada.observe("I typed {memories} and {0} and {", importance=5)
    prompt = ada.choose(Page("{notes}\n{memories}\n") + "{memories} |", ["a", "b"]).prompt
    assert prompt == Prompt("{notes}\n- I typed {memories} and {0} and {\n{memories} |", page=True)


def test_a_model_refuses_a_page_that_wants_memories():
    with pytest.raises(InputError, match="Give the page to an agent"):
        scripted().choose(Page("{memories} so"), ["a", "b"])


@pytest.mark.parametrize(
    ("page", "written", "entry"),
    [
        ("9 am |", " market\n10 am | home", ("market", True)),
        ('Bo said, "', 'Not now." He left.', ("Not now.", True)),
        ("Bo:", ' I said "no" twice', ('I said "no" twice', False)),
    ],
)
def test_an_entry_ends_with_its_line_or_its_quotation(page, written, entry):
    assert entry_on(page, written, 2) == entry
