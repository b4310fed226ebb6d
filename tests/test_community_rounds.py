"""The forum whose members decide for themselves: its cast, rounds, branches and measures."""

import csv
import io

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import Persona, read_cast, start
from helpers import community as c
from helpers.community.members import as_prose, items, name_in
from helpers.errors import InputError
from helpers.files.tables import to_csv
from helpers.report import overlap
from tests.conftest import hosted
from tests.scripted import Words, scripted, sensor

DESIGN = c.Community("Bees", "To talk about bees.", "City beekeepers.", ["Be kind."])
CAST = [Persona(f"{name} Lee", 30) for name in ("Ann", "Bo", "Cy", "Di", "Ed", "Flo")]


def opened(rule=lambda call: None, cast=CAST, **options):
    study = start("forum", model=scripted(rule), embedder="blind", mode="fresh")
    return c.open_forum(study, DESIGN, cast, **options)


def lived(rounds=2, **options):
    forum = opened(**options)
    for _ in range(rounds):
        c.post_round(forum)
        c.comment_round(forum)
        c.reflect(forum)
    return forum


def asked(forum):
    return forum.model.backend.calls


def test_members_come_from_the_population_and_each_from_a_line_of_the_models_list():
    def writer(call):
        if "List" in call.prompt.text:
            return "Here they are:\n1. A baker who hates wasps.\n2. A nurse. She fears stings."
        return "Name: **Ada Vik**" if "surname" in call.prompt.text else call.prompt.text.split("The member is ")[1]

    model = scripted(writer)
    ada, namesake = c.write_members(DESIGN, 2, model)
    assert (ada.name, namesake.name) == ("Ada Vik", "Ada Vik 2")
    assert "hates wasps" in ada.backstory and "A nurse. She fears stings." in namesake.backstory
    assert all(DESIGN.population in k.prompt.system and DESIGN.goal in k.prompt.system for k in model.backend.calls)
    assert items("A baker bakes. A nurse fears.", 2) == ["A baker bakes.", "A nurse fears."]


@pytest.mark.parametrize(
    ("story", "name"),
    [
        ('Robert "Bob" Larsson, a librarian.', "Robert Larsson"),
        ("Dr. Éva O'Neil's hives died.", "Éva O'Neil"),
        ("A nurse, Ada Vik keeps bees.", "Ada Vik"),
        ("**Rachel Liberty**\nJob: Event Planner", "Rachel Liberty"),
        ("Mommy's Helper: Jane Baker, a carer.", "Jane Baker"),
        ("The City Planner, Rita Moss.", "Rita Moss"),
        ("Rachel, a beginner, seeks recipes.", "Rachel"),
        ("someone who keeps bees.", "Member"),
    ],
)
def test_a_name_is_read_from_the_story(story, name):
    assert name_in(as_prose(story), "R") == name


def test_a_reply_with_no_name_is_asked_for_again():
    replies = iter(["No, I cannot do that.", "Ada Vik"])
    model = scripted(lambda call: next(replies) if "surname" in call.prompt.text else None)
    assert [member.name for member in c.write_members(DESIGN, 1, model)] == ["Ada Vik"]


def test_members_answer_only_what_they_read():
    forum = lived(disruptive=0.5, threshold=20)
    c.interview_members(forum), c.check_messages(forum), c.label_stances([forum])
    assert any(comment.parent_id for comment in forum.comments)
    for comment in forum.comments:
        parent = forum.parent(comment)
        assert parent.author != comment.author and (comment.author, parent.id) in forum.seen and comment.stance
        assert any(f"{parent.text}\n\nAnswer {parent.author}" in call.prompt.text for call in asked(forum))
    assert any(memory.kind == "reflection" for member in forum.members for memory in member.agent.memory)


def test_the_model_decides_whether_to_post_and_whom_to_answer():
    def rule(call):
        options = call.settings.get("options", [])
        if "post" in options:
            return {"post" if "Ann" in call.prompt.system else "just read": 1}
        if "nobody" in options:
            return {"Ann Lee" if "Bo Lee," in call.prompt.system else "nobody": 1}

    forum = lived(rounds=1, rule=rule)
    assert [(m.author, m.post_id) for m in forum.messages] == [("Ann Lee", None), ("Bo Lee", 1)]


def test_a_silent_forum_can_still_be_measured():
    forum = lived(rule=lambda call: {"just read": 1} if "post" in call.settings.get("options", []) else None)
    assert not forum.messages and c.check_messages(forum).empty
    assert c.measure_threads(c.threads_of(forum), Words(), sensor(lambda call: None))["mean"].isna().all()


def test_a_troublemaker_is_a_persona_and_members_csv_gives_the_same_cast_back(tmp_path):
    forum = opened(disruptive=0.5)
    assert sorted(m.conduct for m in forum.members) == ["", "", "", "off topic", "rude", "self-promoting"]
    assert all(bool(m.conduct) == ("Online," in m.agent.persona.role()) for m in forum.members)
    forum.members_table().to_csv(tmp_path / "members.csv", index=False)
    again = opened(cast=read_cast(tmp_path / "members.csv"), disruptive=0)
    assert [(m.conduct, m.agent.persona) for m in again.members] == [
        (m.conduct, m.agent.persona) for m in forum.members
    ]


def test_a_reaction_costs_at_most_two_hosted_calls(server):
    forum = c.open_forum(start("forum", **hosted(server) | {"embedder": "blind"}), DESIGN, CAST, 0.3)
    forum.publish("Someone", "Bees hum.", title="Hum")
    server.requests.clear()
    written = c.comment_round(forum, reads=1)
    assert written and len(server.requests) == len(CAST) + len(written) + forum.repeats


def test_the_papers_arm_has_the_same_posts_lengths_and_filter():
    ours = opened(
        lambda call: "We all say the same." if "opinion" in call.prompt.text and call.verb == "write" else None
    )
    plain = ours.branch()
    c.mirror_posts(plain, c.post_round(ours))
    asked(ours).clear()
    c.comment_round(ours), c.comment_round(plain, recipe=c.comment_on_post)
    assert plain.posts == ours.posts and len(plain.comments) == len(ours.comments) == 1 <= plain.repeats
    writes = [call.settings for call in asked(ours) if call.verb == "write"]
    assert len({(s["sentences"], s["max_tokens"], s["temperature"]) for s in writes}) == 1


def test_stance_is_read_from_the_text_and_an_advert_is_not_dissent():
    labels = {"Buy wax.": "advertises", "No.": "disagrees", "My cat sings.": "goes off topic"}
    forum = opened(lambda call: {option: f'Reply: "{text}' in call.prompt.text for text, option in labels.items()})
    forum.publish("Ann Lee", "Bees hum.", title="Hum")
    for text in labels:
        forum.publish("Bo Lee", text, post_id=1, conduct="rude")
    c.label_stances([forum])
    assert [m.stance for m in forum.thread(forum.posts[0])] == ["advert", "disagree", "aside"]
    assert "name='viewport'" in c.page(forum) and "download='feed.html'" in c.page_link(forum)


def test_a_member_can_be_interviewed_and_remembers_only_a_chat():
    member = lived(rounds=1).members[0]
    before = len(member.agent.memory)
    assert member.interview("What did you read?").memories and len(member.agent.memory) == before
    member.chat("Hello there.")
    assert "Hello there." in member.agent.memory[before].text


def test_branches_with_one_seed_differ_only_by_their_change():
    forum = lived(rounds=1, disruptive=0.3)
    before = list(forum.messages)
    changes = {c.UNCHANGED: {}, "same": {}, "notice": {"notice": "Calm down."}, "more": {"member": Persona("Gus")}}
    branches = c.play_branches(forum, changes, range(4), readers=1)
    assert forum.messages == before
    assert all(branches["same", seed].messages == branches[c.UNCHANGED, seed].messages for seed in range(4))
    assert len({tuple(branches["same", seed].messages) for seed in range(4)}) > 1
    assert all(m.conduct for seed in range(4) for m in branches["same", seed].messages[len(before) :])
    assert any("Calm down." in call.prompt.system for call in asked(forum))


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


def test_hostile_text_stays_text_in_feed_prompts_and_csv():
    nasty = '=SUM(1) <script>alert(1)</script> // https://example.org/?a=1&b {thread} {0} "x"'
    forum = opened()
    forum.publish("<b>Eve</b>", nasty, title=nasty)
    c.comment_round(forum, reads=1)
    page = c.page(forum)
    assert "<script>" not in page and "&lt;script&gt;" in page and "Simulated" in page
    assert any(nasty in call.prompt.text for call in asked(forum))
    assert next(csv.DictReader(io.StringIO(to_csv(forum.posts_table()))))["text"] == f"'{nasty}"
