"""Users' town files."""

import warnings
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

from helpers.errors import InputError
from helpers.report.theme import use_theme
from helpers.town import measures, plot_days, plot_diffusion, read_town
from tests.scripted import scripted
from tests.test_town import CASES, found, live


def test_chinese_is_split_into_memories_and_its_fact_is_found():
    town = live(found(scripted(), read_town(CASES / "town-chinese.yaml")))
    (fact,) = town.layout.facts
    assert [fact.is_in(memory.text) for memory in town["Ada"].agent.memory.tagged("self")] == [False, False, True]


def test_a_facts_word_must_begin_a_word():
    party = read_town("fernhill").facts[0]
    assert party.is_in("Party time!") and not party.is_in("my counterparty")


@pytest.mark.parametrize(
    ("mended", "message"),
    [
        ({}, "happening at 08:30 lies outside the waking day"),
        ({"08:30": "09:30"}, "must end after it starts"),
        ({"08:30": "09:30", "17:00": "20:00"}, "gathering at 19:00 lies outside"),
        ({'sleep: "19:00"': 'sleep: "09:00"'}, "two different times"),
    ],
)
def test_times_outside_the_day_are_refused(mended, message):
    text = (CASES / "town-times-outside-day.yaml").read_text()
    for wrong, right in mended.items():
        text = text.replace(wrong, right)
    Path("town.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        read_town("town.yaml")


def test_a_format_written_as_a_float_loads():
    assert read_town(CASES / "town-format-1.0.json") == read_town(CASES / "town-millbrook.yaml")


def test_awkward_names_stay_text_in_cards_and_legends():
    use_theme()
    town = live(found(scripted(), read_town(CASES / "town-awkward-names.json")), "11:00")
    assert not any("<script>" in thing._repr_html_() for thing in [*town.decisions, *town.talks, *town.residents])
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")
        days = plot_days(town)
        plot_diffusion(measures.diffusion_table(town), town)
        days.figure.canvas.draw()
    assert "_$5 and $6_^ shop" in [text.get_text() for text in days.get_legend().get_texts()]
    plt.close("all")
