"""The player with 25 residents, in a real browser, on a projector and on a phone."""

from itertools import combinations, pairwise
from pathlib import Path

import pytest

from helpers import player
from helpers.town import read_town
from tests.test_player import slide, text

TOWN = read_town("alderwick")
NAMES = [person.name for person in TOWN.people]
PLACES = [player.Place(name, place.x, place.y) for name, place in TOWN.places.items()]
WORDS = "I heard that the boatyard is holding a sale of all its old oars on Saturday, and I mean to be there early."
SIZES = pytest.mark.parametrize("width", [1280, 390])
BOXES = "elements => elements.map((e) => e.getBoundingClientRect().toJSON())"


def gathered(group=""):
    """Everyone goes from place to place together. In each, twelve talks are held at once."""
    track = [(10 * i + wait, place.name) for i, place in enumerate(PLACES) for wait in (0, 8)]
    talks = [
        player.Talk(place.name, pair, [player.Line(10 * i + 1, pair[0], f"{pair[1]}! {WORDS}")], 10 * i + 2)
        for i, place in enumerate(PLACES)
        for pair in zip(NAMES[::2], NAMES[1::2], strict=False)
    ]
    events = [player.Event(5, name, "sneezes.") for name in NAMES[:3]]
    actors = [player.Actor(name, track, group=group) for name in NAMES]
    return player.Replay("A crowd", PLACES, [], actors, [player.Span(0, 10 * len(PLACES))], talks, events)


def visit(browser, replay, width=1280):
    Path("replay.html").write_text(player.page(replay), "utf-8")
    browser.set_viewport_size({"width": width, "height": 720})
    browser.goto(Path("replay.html").resolve().as_uri())


def boxes(browser, selector):
    return browser.locator(selector).evaluate_all(BOXES)


def meet(a, b):
    return a["left"] < b["right"] and b["left"] < a["right"] and a["top"] < b["bottom"] and b["top"] < a["bottom"]


def inside(a, b):
    return b["left"] <= a["left"] and a["right"] <= b["right"] and b["top"] <= a["top"] and a["bottom"] <= b["bottom"]


@SIZES
def test_a_crowd_stays_on_the_map_and_covers_no_name_and_no_one(browser, width):
    visit(browser, gathered(), width)
    (stage,), names, buttons = (boxes(browser, part) for part in ("#stage", "#places text", "#zoom"))
    assert len(NAMES) == 25 and all(inside(name, stage) for name in names)
    for i in range(len(PLACES)):
        slide(browser, 10 * i + 4)
        tokens = boxes(browser, ".token")
        assert all(inside(token, stage) and token["height"] >= 20 for token in tokens)
        assert not any(meet(token, other) for token in tokens for other in [*names, *buttons])
        assert not any(meet(a, b) for a, b in combinations(tokens, 2))
    assert len(set(browser.locator(".token .face").all_text_contents())) == 25


@SIZES
def test_a_resident_is_found_by_name_among_25_and_no_bubble_hides_her(browser, width):
    visit(browser, gathered(group="islanders"), width)
    assert browser.locator(".roster button span:last-child").all_text_contents() == NAMES
    assert len({round(box["height"]) for box in boxes(browser, ".roster button")}) == 1  # no name is broken
    browser.keyboard.press("/")
    browser.keyboard.type("kéz")  # K would pause
    assert browser.locator(".roster button").count() == 1
    browser.keyboard.press("Enter")
    assert text(browser, "h2") == "Kezia" == browser.get_attribute(".token.chosen", "aria-label")
    for i in range(len(PLACES)):
        slide(browser, 10 * i + 1)
        (chosen,), bubbles = boxes(browser, ".token.chosen"), boxes(browser, ".bubble:visible")
        assert "Kezia" in browser.locator(".bubble").first.text_content()
        assert bubbles and not any(meet(chosen, bubble) for bubble in bubbles)
    browser.keyboard.press("Escape")
    browser.get_by_label("Find someone").fill("nobody")
    assert text(browser, ".roster") == "Nobody has that name."


PLAYED = """() => {
  const seconds = {};
  for (let now = { time: FIRST }; now.time < 4; now = advanced(now, 0.1)) {
    if (now.beat) seconds[now.beat.words] = (seconds[now.beat.words] ?? 0) + 0.1;
  }
  return Object.values(seconds);
}"""


@SIZES
def test_talks_held_at_once_can_each_be_read_and_events_of_one_moment_come_in_turn(browser, width):
    replay = gathered()
    visit(browser, replay, width)
    seconds = browser.evaluate(PLAYED)
    assert len(seconds) == 12 and min(seconds) > len(WORDS.split()) / 4  # at 240 words a minute
    wanted = [talk.lines[0].words for talk in replay.talks[:12]] + ["sneezes. "] * 3
    seen = []
    for _ in wanted:
        browser.keyboard.press("PageDown")
        seen.append((text(browser, ".bubble:visible b"), text(browser, ".bubble span")))
    assert [words for _, words in seen] == wanted and all(a != b for a, b in pairwise(seen))
    browser.get_by_label("Previous event").click()
    assert text(browser, ".bubble b") == NAMES[1] and NAMES[1] in text(browser, "#feed [aria-current=true]")
