"""The player: the records that towns and walks give it, and its page in a real browser with no network."""

import json
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import pytest

from helpers import Persona, from_notebook, player, start
from helpers.errors import InputError, Unavailable
from helpers.mind import Decision, Decisions
from helpers.player import showing
from helpers.player.cards import percent
from helpers.player.packing import pack
from helpers.streets import WALKING, Errand, Eyes, any_exit, watch_walks
from helpers.streets.photos import Photo
from helpers.streets.walks import watching as streets
from helpers.streets.world import grid_world
from helpers.town import measures, watch_town
from helpers.town.watching import town_replay
from tests.conftest import noise
from tests.scripted import scripted
from tests.test_town import FERNHILL, found, live, reader

AWKWARD = "</script><img src=x onerror=alert(1)> $title &amp; it's <!-- 招待"
PHOTOS = [Photo(f"{i}.jpg", f"sum {i}", lambda i=i: noise((128, 64), i), f"credit {i}") for i in range(4)]
AT_TOP_SPEED = """() => {
  const all = [];
  for (let now = { time: FIRST }; now.time < LAST; now = advanced(now, 4)) all.push(now.time);
  return all;
}"""
PHONE = {"width": 390, "height": 780}


@pytest.fixture
def study():
    return start("watched", model="blind")


@pytest.fixture
def shown(monkeypatch):
    outputs = []
    monkeypatch.setattr(showing, "put_out", lambda text, html: outputs.append(html))
    return outputs


@pytest.fixture(scope="module")
def town():
    town = live(found(reader(greeting=f"{AWKWARD} ")), "11:00")
    town.tell("Wren", "I must see the market at 2 pm.")
    return live(town, day=2)


def walked(study, photos=PHOTOS, size=3):
    """An errand and its walks. The eye sees the target in the last photo."""
    sides = {view.checksum for view in photos[-1].sides()}

    def see(call):
        if call.verb == "write":
            return f"A lane with {AWKWARD}."
        return {"yes" if call.prompt.picture.checksum in sides else "no": 1}

    def wary(call):
        return {"yes": 1 if "I searched" in call.prompt.text else 20, "no": 4} if call.verb == "choose" else None

    errand = Errand(grid_world(size, photos), Eyes(scripted(see)), "bakery", max_steps=12)
    agents = study.agents([Persona("Ada Vik", 40), Persona("Bo Lind", 51)], scripted(wary), preset=WALKING)
    return errand, from_notebook("02").send(errand, agents, runs=2)


def place_at(actor, time):
    """None on the way."""
    (_, here), (_, there) = next((a, b) for a, b in pairwise(actor.track) if a[0] <= time < b[0])
    return here if here == there else None


def test_residents_are_where_the_log_has_them_and_keep_to_the_roads(town):
    replay = town_replay(town)
    actors, roads = {actor.name: actor for actor in replay.actors}, set(map(frozenset, replay.roads))
    assert [(span.start, span.end, span.name) for span in replay.spans] == [
        (FERNHILL.minute(FERNHILL.wake, day), FERNHILL.minute(FERNHILL.sleep, day), name)
        for day, name in [(1, "Monday"), (2, "Tuesday")]
    ]
    assert all(place_at(actors[name], at + 1) == (place or None) for at, name, place, _ in town.track)
    moves = [(a, b) for actor in replay.actors for a, b in pairwise(actor.track) if a[1] != b[1]]
    assert all({a[1], b[1]} in roads or a[0] == replay.spans[0].end for a, b in moves)


def test_each_line_has_its_decision_and_each_telling_its_line(town):
    replay = town_replay(town)
    lines = {(line.at, line.speaker, line.words) for talk in replay.talks for line in talk.lines}
    decided = {(d.at, actor.name, d.answer) for actor in replay.actors for d in actor.decisions}
    tellings = [told for fact in replay.facts for told in fact.tellings]
    assert len(lines) == len(measures.talks_table(town)) and lines <= decided
    assert sum(len(actor.decisions) for actor in replay.actors) == len(town.decisions)
    assert len(tellings) == len(measures.diffusion_table(town)) > 3
    assert {(told.at, told.teller, told.words) for told in tellings if told.teller} <= lines


def test_a_place_is_explained_by_the_calendar_and_the_outline(town):
    made = next(d for actor in town_replay(town).actors for d in actor.decisions if d.answer == "the park" and d.about)
    calendar, outline = (hit.memory.text for hit in made.recalled)
    assert calendar.startswith("Calendar: 3 pm, the park") and outline.startswith("Tuesday in outline:")


def test_a_plan_that_changed_shows_what_was_dropped_and_when(town):
    replan = town.replans[0]
    (actor,) = [actor for actor in town_replay(town).actors if actor.name == replan.agent]
    dropped = next(entry for entry in actor.plan if entry.dropped is not None)
    assert dropped.activity == replan.dropped[0].activity and replan.at <= dropped.dropped <= replan.at + 5
    assert any(entry.made == dropped.dropped and entry.start == dropped.start for entry in actor.plan)


def test_a_town_can_be_watched_from_its_first_tick_and_not_before():
    town = found(reader(), count=1)
    with pytest.raises(InputError, match="`live` first"):
        town_replay(town)
    live(town, "10:05")
    assert town_replay(town).actors[0].track[-1][1] == "cafe"


def test_photos_are_held_once_and_only_where_they_may_be_had(study):
    def missing():
        raise Unavailable("no network")

    def forbidden():
        raise AssertionError("Google's picture was fetched")

    assert 0 < player.page(streets.walks_replay(*walked(study))).count("image/jpeg") <= len(PHOTOS)
    for changes in ({"load": missing}, {"load": forbidden, "source": "google:abc"}):
        errand, walks = walked(study, [replace(photo, **changes) for photo in PHOTOS])
        assert "image/jpeg" not in player.page(streets.walks_replay(errand, walks))


def test_of_very_many_walks_in_a_large_world_the_first_runs_and_their_streets_are_shown(study, monkeypatch):
    monkeypatch.setattr(streets, "MOST_WALKS", 3)
    errand, walks = walked(study, size=25)
    replay = streets.walks_replay(errand, walks + walks[:1])
    assert [actor.name for actor in replay.actors] == ["Ada Vik, run 1", "Bo Lind, run 1", "Ada Vik, run 1 (2)"]
    assert "3 of 5 walks" in replay.note and len(replay.places) <= 14 * 14
    with pytest.raises(InputError, match="no walks"):
        streets.walks_replay(errand, [])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"roads": [("mill", "inn")]}, "'inn' is not among the replay's places"),
        ({"events": [player.Event(1, "Bo", "sneezes")]}, "'Bo' is not among the replay's actors"),
        ({"actors": [player.Actor("Ada", [(0, "mill")])] * 2}, "Two actors are called 'Ada'"),
        ({"actors": [player.Actor("Ada", [])]}, "its track"),
        ({"spans": [player.Span(5, 5)]}, "ends after it starts"),
    ],
)
def test_records_that_do_not_hold_together_are_refused(changes, message):
    ada = player.Actor("Ada", [(0, "mill")])
    with pytest.raises(InputError, match=message):
        replace(player.Replay("A day", [player.Place("mill", 0, 0)], [], [ada], [player.Span(0, 5)]), **changes)


def test_what_repeats_is_packed_once():
    assert pack(["a\nb", "a\nc", True, 1, "a\nb"]) == ["a", "b", (1, 0, 1), "c", (1, 0, 3), True, 1, (0, 2, 4, 5, 6, 2)]


def test_a_player_too_large_for_a_notebook_is_still_saved(study, town, shown, monkeypatch):
    monkeypatch.setattr(showing, "LARGEST_INLINE", 1000)
    watch_town(study, town)
    assert not shown and "replay.html" in json.loads((study.folder / "run.json").read_text())["files"]


def slide(page, offset):
    page.locator("#time").evaluate("(e, to) => { e.value = to; e.dispatchEvent(new Event('input')); }", offset)


def text(page, selector):
    return page.locator(selector).text_content().replace("\xa0", " ")


def plays(page):
    """Play moves the slider, and pause holds it."""
    page.get_by_label("Play", exact=True).click()
    page.locator("#time").evaluate("e => new Promise(done => setInterval(() => e.value > 0 && done(), 20))")
    page.get_by_label("Pause").press(" ")
    assert page.get_by_label("Play", exact=True).is_visible()


def test_the_town_plays_and_opens_a_decision(study, town, shown, browser):
    watch_town(study, town)
    browser.goto((study.folder / "replay.html").resolve().as_uri())
    at_home = browser.locator(".token").first.bounding_box()
    plays(browser)
    replay = town_replay(town)
    line = replay.talks[0].lines[0]
    made = next(d for d in town.decisions if (d.agent, d.answer) == (line.speaker, line.words))
    assert AWKWARD in line.words and made.recalled
    slide(browser, line.at - replay.spans[0].start)
    assert browser.locator(".token").first.bounding_box() != at_home and line.words in text(browser, "#feed")

    browser.locator("#tokens").get_by_label(line.speaker).click()
    assert line.words in text(browser, "#bubbles") and text(browser, "blockquote") == line.words
    assert browser.locator(".prompt pre").all_text_contents() == [made.prompt.text]
    assert browser.locator(".memories p").all_text_contents() == [hit.memory.text for hit in made.recalled]
    scores = [f"{part:.2f}" for hit in made.recalled for part in (hit.recency, hit.importance, hit.relevance)]
    assert browser.locator(".scores b").all_text_contents() == [score for score in scores if score != "nan"]
    assert replay.talks[0].place in text(browser, ".plan .current") and not browser.locator("img").count()
    browser.get_by_label("Previous decision").click()
    assert "Whether to talk" in text(browser, "#decision > h4") and browser.locator(".chances .taken").count() == 1

    browser.keyboard.press("End")
    assert text(browser, "#now") == "Tuesday 4:00 pm"
    browser.keyboard.press("Home")
    browser.keyboard.press("ArrowRight")
    assert text(browser, "#now") == "Monday 10:05 am"
    slide(browser, replay.spans[0].end - replay.spans[0].start)
    assert text(browser, "#now") == "Tuesday 10:00 am"

    frames = browser.evaluate(AT_TOP_SPEED)
    assert {line.at for talk in replay.talks for line in talk.lines} <= set(frames)
    assert not [time for time in frames if replay.spans[0].end <= time < replay.spans[1].start]

    party = replay.facts[0]
    browser.locator("#facts button").first.click()
    browser.keyboard.press("Home")
    assert browser.locator(".token.knows").count() == 1
    browser.keyboard.press("PageDown")
    assert party.tellings[1].words in text(browser, "#bubbles")
    browser.keyboard.press("End")
    assert browser.locator(".token.knows").count() == len(party.tellings) == browser.locator(".told").count() + 1

    browser.set_viewport_size(PHONE)
    browser.get_by_label("Zoom in").click()
    browser.get_by_label("Zoom out").click()
    for part in [*browser.locator(".token").all(), *map(browser.locator, ("#play", "#speed", "#panel"))]:
        box = part.bounding_box()
        assert 0 <= box["x"] < box["x"] + box["width"] <= PHONE["width"] and box["y"] < PHONE["height"]


def test_why_a_resident_is_here_shows_the_chance_of_the_table_and_that_of_the_draw(study, shown, browser):
    town = live(found(scripted(), count=2), "11:00")
    watch_town(study, town)
    browser.goto((study.folder / "replay.html").resolve().as_uri())
    browser.keyboard.press("End")
    browser.keyboard.press("ArrowLeft")
    browser.locator("#tokens").get_by_label("Odile").click()
    browser.get_by_text("Why here?").click()
    table = measures.decisions_table(town.decisions).query("agent == 'Odile' and kind == 'where'")
    row, made = table.iloc[0], town.decisions[table.index[0]]
    in_the_draw = row["chance"] ** 2 / sum(chance**2 for chance in made.chances.values())
    assert text(browser, "blockquote") == row["answer"] and text(browser, ".asked") == row["question"]
    assert browser.locator(".taken b").all_text_contents() == [f"{row['chance']:.0%}", f"{in_the_draw:.0%}"]


@pytest.mark.parametrize(
    ("chance", "shown"),
    [(0.13496, "13%"), (0.7749, "77%"), (0.004, "0.4%"), (1e-5, "<0.1%"), (0.9996, ">99.9%"), (1, "100%")],
)
def test_a_chance_is_rounded_once(chance, shown):
    assert percent(chance).text == shown


def test_a_decision_made_by_hand_is_the_one_kind_of_decision(study, browser):
    choice = study.agent(Persona("Ada Vik", 40)).choose("Where do you have lunch?", ["inn", "park"])
    asked = player.Question(choice.prompt.system, choice.prompt.text)
    why = player.Decision(720, "Where to have lunch", choice.best, choice, [asked])
    ada = player.Actor("Ada", track=[(730, "mill"), (740, "inn")], decisions=[why])
    places = [player.Place("mill", 0, 0), player.Place("inn", 1, 1)]
    player.watch(study, player.Replay("Lunch", places, [("mill", "inn")], [ada], [player.Span(720, 780)]))
    browser.goto((study.folder / "replay.html").resolve().as_uri())
    browser.locator(".token").click()
    assert text(browser, ".taken b") == "50%" and text(browser, ".asked") == "Where do you have lunch?"
    assert Decisions([why]).table()["chance"][0] == 0.5 and type(why) is Decision


def test_walks_play_inside_a_notebook_and_open_a_decision_with_its_photos(study, shown, browser):
    errand, walks = walked(study)
    watch_walks(study, errand, walks + errand.control("random walk", any_exit))
    Path("notebook.html").write_text(f"<meta charset=utf-8>{shown[0]}", encoding="utf-8")
    browser.goto(Path("notebook.html").resolve().as_uri())
    assert browser.get_attribute("iframe", "srcdoc") == (study.folder / "replay.html").read_text("utf-8")
    page = browser.frames[1]
    plays(page)
    slide(page, 1)
    page.locator(".roster").get_by_label("Bo Lind, run 2").click()
    step = walks[-1].steps[1]
    row = Decisions([step.decision]).table().iloc[0]
    assert text(page, "#now") == "step 2" and text(page, "blockquote") == f"{step.direction}, to {step.taken.node}"
    assert text(page, ".taken .draw b") == f"{row['drawn_by']:.0%}" == f"{step.taken.probability:.0%}"
    assert text(page, ".taken .model b") == f"{row['chance']:.0%}" != text(page, ".taken .draw b")
    assert "by their odds, sharpened to the power 3" in text(page, ".how")
    assert page.locator(".prompt pre:not(.system)").first.text_content() == step.decision.prompt.text
    assert AWKWARD in page.locator(".question .note").nth(1).text_content()
    assert page.locator(".sign").count() == page.locator("figure img").count() == len(step.options)
    assert page.locator("figure img").first.evaluate("image => image.decode().then(() => image.naturalWidth)") > 0
    page.locator(".back").click()
    page.locator(".roster").get_by_label("random walk, run 1").click()
    assert page.locator(".chances").count() == 1 and not page.locator(".prompt").count()
