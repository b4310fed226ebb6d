"""The forum whose members decide for themselves: its cast, rounds, branches and measures."""

import csv
import io
from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import Persona, from_notebook, read_cast, start
from helpers import community as c
from helpers.community.interviews import check_member
from helpers.errors import InputError
from helpers.files.tables import to_csv
from helpers.report import overlap
from tests.conftest import hosted
from tests.scripted import Words, scripted, sensor

NOTEBOOK = from_notebook("06")
DESIGN = c.Community("Bees", "To talk about bees.", "City beekeepers.", ["Be kind."])
CAST = [Persona(f"{name} Lee", 30) for name in ("Ann", "Bo", "Cy", "Di", "Ed", "Flo")]


def opened(rule=lambda call: None, cast=CAST, **options):
    study = start("forum", model=scripted(rule), embedder="blind", mode="fresh")
    return NOTEBOOK.open_forum(study, DESIGN, cast, **options)


def lived(rounds=2, **options):
    forum = opened(**options)
    for _ in range(rounds):
        NOTEBOOK.live_round(forum, reads=2)
    return forum


def asked(forum):
    return forum.model.backend.calls


def last_line(call):
    return call.prompt.text.rpartition("\n")[2]


def read_once(forum):
    NOTEBOOK.visit(forum, NOTEBOOK.choose_threads(forum, forum.members))


def test_a_forum_is_described_from_its_name_a_field_at_a_time():
    model = scripted(lambda call: f"About {last_line(call)[:-1].lower()}")
    assert NOTEBOOK.describe("Bees", model)["For"] == "About for"
    assert model.backend.calls[-1].prompt.text.endswith(
        "Bees\nSubject: About subject\nDescription: About description\nFor:"
    )


def test_each_member_is_a_line_of_the_models_list():
    model = scripted(lambda call: "**Ada Vik** | 40 | baker | hates wasps | curt")
    ada, namesake = NOTEBOOK.write_members(DESIGN, 2, model)
    assert ada == Persona("Ada Vik", 40, "", ["curt"], "baker, hates wasps") and namesake.name == "Ada Vik 2"
    assert all(text in model.backend.calls[0].prompt.text for text in (DESIGN.population, DESIGN.goal))
    assert len({member.name for member in NOTEBOOK.write_members(DESIGN, 13, scripted(lambda call: "No."))}) == 13


def test_members_answer_only_what_they_read():
    forum = lived(disruptive=0.5, threshold=20)
    c.interview_members(forum), c.check_messages(forum), c.label_stances(forum)
    assert any(comment.parent_id for comment in forum.comments)
    pages = [call.prompt.text for call in asked(forum)]
    for comment in forum.comments:
        parent = forum.parent(comment)
        assert parent.author != comment.author and (comment.author, parent.id) in forum.seen and comment.stance
        assert any(parent.text in page and f"answers {parent.author}" in page.splitlines()[-1] for page in pages)
    assert any(memory.kind == "reflection" for member in forum.members for memory in member.agent.memory)
    assert any("remembers:" in page for page in pages)


def test_the_model_decides_whether_to_post_what_to_open_and_whom_to_answer():
    def rule(call):
        options, who = call.settings.get("options", []), last_line(call)[:2]
        if "starts a thread" in options:
            return {"starts a thread" if who in ("An", "Cy") else "only reads": 1}
        if "opens thread" in last_line(call):
            anns = "1" if f"1. {titles['An']}" in call.prompt.text else "2"
            return {anns if anns in options else options[0]: 1}
        if options:
            return {"answers Ann Lee" if who == "Bo" and "answers Ann Lee" in options else "only reads": 1}
        return titles.get(who) if last_line(call).endswith('"') else None

    titles = {"An": "Hives", "Cy": "Wasps"}
    forum = opened(rule)
    NOTEBOOK.live_round(forum, reads=1)
    (comment,) = forum.comments
    assert {post.title for post in forum.posts} == {"Hives", "Wasps"}
    assert (comment.author, forum.parent(comment).title) == ("Bo Lee", "Hives")


def test_a_feed_is_ordered_by_age_by_replies_or_by_interest_and_hides_what_was_removed():
    forum = opened(cast=[Persona("Ann Lee", backstory="honey seller")])
    for title in ("Wasps", "Honey prices", "Smokers"):
        forum.publish("Bo Lee", "Text.", title=title)
    rude = forum.publish("Cy Lee", "Fool.", post_id=1)

    def first(**changes):
        return forum.branch(**changes).feed_of(forum.members[0])[0].title

    assert [first(order=order) for order in c.ORDERS] == ["Smokers", "Wasps", "Honey prices"]
    assert first(removed=frozenset({3})) == "Honey prices"
    assert rude not in forum.branch(removed=frozenset({rude.id})).read(forum.members[0], forum.posts[0])
    with pytest.raises(InputError, match="new, top, interest"):
        first(order="best")


def test_a_silent_forum_can_still_be_measured():
    forum = lived(rule=lambda call: {"only reads": 1} if "only reads" in call.settings.get("options", []) else None)
    assert not forum.messages and c.check_messages(forum).empty
    assert c.measure_threads(c.threads_of(forum), Words(), sensor(lambda call: None))["mean"].isna().all()


def test_a_troublemaker_has_a_habit_and_members_csv_gives_the_same_cast_back(tmp_path):
    forum = opened(disruptive=0.5)
    assert sorted(m.conduct for m in forum.members) == ["", "", "", "off topic", "rude", "self-promoting"]
    assert all(NOTEBOOK.HABITS[m.conduct] in NOTEBOOK.label(m) for m in forum.members if m.conduct)
    forum.members_table().to_csv(tmp_path / "members.csv", index=False)
    again = opened(cast=read_cast(tmp_path / "members.csv"), disruptive=0)
    assert [(m.conduct, m.agent.persona) for m in again.members] == [
        (m.conduct, m.agent.persona) for m in forum.members
    ]


@pytest.mark.parametrize("manner", ["with a personal insult", "like anyone else"])
def test_the_model_chooses_whether_a_troublemaker_behaves(manner):
    def rule(call):
        options = call.settings.get("options", [])
        return next(({option: 1} for option in (manner, "answers Eve") if option in options), None)

    forum = opened(rule, cast=[Persona("Ann Lee", attributes={"conduct": "rude"}), Persona("Bo Lee")])
    forum.publish("Eve", "Bees hum.", title="Hum")
    read_once(forum)
    written = [last_line(call) for call in asked(forum) if call.verb == "write"]
    assert written == [f"Ann Lee (a troll) answers Eve {manner}:", "Bo Lee answers Eve:"]


def test_a_reaction_in_good_faith_costs_at_most_two_hosted_calls(server):
    forum = NOTEBOOK.open_forum(start("forum", **hosted(server) | {"embedder": "blind"}), DESIGN, CAST)
    forum.publish("Someone", "Bees hum.", title="Hum")
    server.requests.clear()
    NOTEBOOK.visit(forum, [(member, forum.posts[0]) for member in forum.members])
    written = forum.comments
    assert written and len(server.requests) == len(CAST) + len(written) + forum.repeats


def test_the_papers_arm_has_the_same_members_answer_the_same_messages():
    ours = lived(rounds=1, disruptive=1)
    asked(ours).clear()
    plain = NOTEBOOK.in_the_papers_way(ours, ours.comments[:3])
    assert plain.posts == ours.posts and plain.comments[3:] == ours.comments[3:] and len(asked(ours)) == 3
    for mine, theirs, call in zip(ours.comments, plain.comments, asked(ours), strict=False):
        assert mine.text != theirs.text and replace(mine, text=theirs.text) == theirs
        assert ours.parent(mine).text in call.prompt.text and NOTEBOOK.HABITS[mine.conduct] in call.prompt.system


def test_stance_is_read_from_the_text_and_an_advert_is_not_dissent():
    labels = {"Buy wax.": "advertises", "No.": "disagrees", "My cat sings.": "goes off topic"}
    forum = opened(lambda call: {option: f"Reply: {text}" in call.prompt.text for text, option in labels.items()})
    forum.publish("Ann Lee", "Bees hum.", title="Hum")
    for text in labels:
        forum.publish("Bo Lee", text, post_id=1, conduct="rude")
    c.label_stances(forum)
    assert [m.stance for m in forum.thread(forum.posts[0])] == ["advert", "disagree", "aside"]
    assert "name='viewport'" in c.page(forum) and "download='feed.html'" in c.page_link(forum)


def test_a_member_can_be_interviewed_and_remembers_only_a_chat():
    member = lived(rounds=1).members[0]
    before = len(member.agent.memory)
    assert member.interview("What did you read?").memories and len(member.agent.memory) == before
    member.chat("Hello there.")
    assert "Hello there." in member.agent.memory[before].text


@pytest.mark.parametrize(
    ("answer", "check"),
    [
        ("Bo Vik, not Bo Lee.", "exists, and was read"),
        ("Bo Lee, not Bo Vik.", "exists, but was not read"),
        ("Bo, mostly.", "exists, and was read"),
        ("Ann Lee.", "their own"),
        ("Boris.", "no such member"),
    ],
)
def test_an_ally_is_told_from_a_namesake(answer, check):
    forum = opened(cast=[Persona("Ann Lee"), Persona("Bo Lee"), Persona("Bo Vik")])
    forum.publish("Bo Lee", "Wasps sting.", title="Sting")
    forum.read(forum.members[0], forum.publish("Bo Vik", "Bees hum.", title="Hum"))
    assert check_member(forum, "Ann Lee", answer) == check


def test_branches_with_one_seed_differ_only_by_their_change():
    forum = lived(rounds=1, disruptive=0.3)
    before, memories = list(forum.messages), [len(member.agent.memory) for member in forum.members]

    def written(seed, **change):
        return tuple(NOTEBOOK.come_back(forum.branch(seed=seed, **change), readers=1))

    assert all(written(seed) == written(seed) for seed in range(4)) and len({written(seed) for seed in range(4)}) > 1
    assert all(message.conduct for seed in range(4) for message in written(seed))
    written(0, notice="Calm down.", rules=["No jokes."])
    assert "Rules: No jokes.\nPinned by a moderator: Calm down." in asked(forum)[-1].prompt.text
    assert forum.messages == before and memories == [len(member.agent.memory) for member in forum.members]


def test_paired_effects_find_a_steady_change_and_say_what_they_could_have_found():
    rows = [(c.UNCHANGED, seed, 10.0 * seed) for seed in range(8)]
    rows += [("rule", seed, 10.0 * seed - 1 + (-1) ** seed / 10) for seed in range(8)]
    outcomes = pd.DataFrame(rows, columns=["branch", "seed", "breach"])
    effect = c.paired_effects(outcomes, "breach").loc["rule"]
    assert list(effect[["mean", "p", "detectable"]]) == pytest.approx([-1, 2 / 256, 0.1233], abs=1e-3)
    assert c.paired_effects(outcomes.query("seed == 0"), "breach")[["low", "p", "detectable"]].isna().all(axis=None)


def test_branches_that_all_differ_alike_get_no_interval():
    rows = [(branch, seed, seed / 2) for branch in (c.UNCHANGED, "silent newcomer") for seed in range(3)]
    effect = c.paired_effects(pd.DataFrame(rows, columns=["branch", "seed", "breach"]), "breach").iloc[0]
    assert (effect["mean"], effect["p"]) == (0, 1) and effect[["low", "high", "detectable"]].isna().all()


def test_threads_are_measured_at_equal_length():
    judge = sensor(lambda call: {"entailment": 0.0})
    short = [[" ".join(f"w{i}x{j}" for j in range(15)) for i in range(8)]]
    long = [[f"{text} and so on and so forth" for text in short[0]]]
    a, b = (c.measure_threads(threads, Words(), judge) for threads in (short, long))
    assert a.drop("words in a comment").equals(b.drop("words in a comment"))
    assert (b.loc["words in a comment", "mean"], b.loc["disagrees (model-labelled)", "mean"]) == (21, 0)


@given(st.lists(st.lists(st.sampled_from("abc"), max_size=9).map(" ".join), max_size=12))
def test_the_index_finds_the_same_repeats_as_reading_every_message(texts):
    forum = c.Forum(DESIGN, None, None)
    for text in texts:
        assert forum.has_said(text) == any(overlap(text, message.text) > 0.6 for message in forum.messages)
        forum.publish("Ann", text)


def test_a_design_needs_its_rules_as_a_list():
    with pytest.raises(InputError, match="list of rules"):
        c.Community("Bees", "To talk.", "Keepers.", "Be kind.")


def test_a_repeat_is_not_published():
    forum = lived(rule=lambda call: "All of us say the very same thing." if call.verb == "write" else None)
    assert len(forum.messages) == 1 and forum.repeats > 1


def test_a_copy_of_a_sample_is_not_published():
    copied = "Did anyone see the dancing last night? The cat slept through all of it."
    assert not lived(rule=lambda call: copied if call.verb == "write" else None).messages


def test_hostile_text_stays_text_in_feed_prompts_and_csv():
    nasty = '=SUM(1) <script>alert(1)</script> // https://example.org/?a=1&b {thread} {0} "x"'
    forum = opened()
    forum.publish("<b>Eve</b>", nasty, title=nasty)
    read_once(forum)
    page = c.page(forum)
    assert "<script>" not in page and "&lt;script&gt;" in page and "Simulated" in page
    assert any(nasty in call.prompt.text for call in asked(forum))
    assert next(csv.DictReader(io.StringIO(to_csv(forum.posts_table()))))["text"] == f"'{nasty}"
