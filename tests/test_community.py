import csv
import io

from helpers import Persona, load_model
from helpers.community import Community, comment_phase, found, posting_phase
from helpers.community.review import check_member, check_post, closing_interviews, moderate
from helpers.community.sameness import sameness
from helpers.community.views import page
from helpers.files.tables import to_csv
from tests.scripted import Words, scripted, sensor

DESIGN = Community("Bees", "to talk", "keepers", ("Be kind.", "No adverts."), "A forum on bees.", "bees")
CAST = [Persona(f"{name} Lee", 30) for name in ("Ann", "Bo", "Cy", "Di", "Ed", "Flo")]
NASTY = '=SUM(1) <script>alert(1)</script> // https://example.org/?a=1&b {thread} {0} "x"'


def lived(model=None, rounds=2, **options):
    forum = found(DESIGN, CAST, model or scripted(), Words(), **options)
    for _ in range(rounds):
        posting_phase(forum)
        comment_phase(forum)
    return forum


def test_threads_are_sound_and_members_answer_only_what_they_read():
    forum = lived(disruptive=0.5, threshold=20)
    assert sorted(m.conduct for m in forum.members) == ["", "", "", "off topic", "rude", "self-promoting"]
    assert {c.stance for c in forum.comments} == {"agree", "disagree", "question", "add"} and any(
        c.parent_id for c in forum.comments
    )
    for comment in forum.comments:
        parent = forum.message(comment.parent_id or comment.post_id)
        assert (
            parent.id < comment.id
            and (parent.post_id or parent.id) == comment.post_id
            and (comment.author, parent.id) in forum.seen
        )
    assert all(any(memory.kind == "reflection" for memory in m.agent.memory) for m in forum.members)
    assert len(closing_interviews(forum)) == 24


def test_a_repeat_is_not_published():
    forum = lived(scripted(lambda call: "All of us say the very same thing." if call.verb == "write" else None))
    assert len(forum.messages) == 1 and forum.repeats > 1


def test_reading_and_reacting_costs_at_most_two_hosted_calls(server):
    forum = found(DESIGN, CAST, load_model("openai:mock", server.url), Words(), disruptive=0.3, threshold=1e9)
    forum.publish("Someone", "Bees hum.", title="Hum")
    server.requests.clear()
    written = comment_phase(forum, reads=1)
    assert written and len(server.requests) == len(CAST) + len(written)


def test_hostile_text_stays_text_in_feed_prompts_and_csv():
    forum = lived(rounds=0)
    forum.publish("<b>Eve</b>", NASTY, title=NASTY)
    comment_phase(forum, reads=1)
    assert "<script>" not in page(forum) and "&lt;script&gt;" in page(forum) and "Simulated" in page(forum)
    assert any(NASTY in call.prompt.text for call in forum.model.backend.calls)
    assert next(csv.DictReader(io.StringIO(to_csv(forum.posts_table()))))["text"] == f"'{NASTY}"


def test_a_branch_leaves_its_trunk_alone_and_its_change_reaches_the_prompts():
    forum = lived(rounds=1)
    before = list(forum.messages), [list(m.agent.memory) for m in forum.members]
    branch = forum.branch(seed=1, rules=["No wasps."], notice="Calm down.", member=Persona("Gus"))
    posting_phase(branch)
    comment_phase(branch)
    assert (forum.messages, [list(m.agent.memory) for m in forum.members]) == before and len(branch.members) == 7
    assert any(
        "No wasps. A moderator has pinned this: Calm down." in call.prompt.system for call in forum.model.backend.calls
    )


def test_interview_answers_are_checked_against_the_log():
    forum = lived(rounds=0)
    forum.publish("Ann Lee", "x", title="Honey is too cheap")
    forum.seen.add(("Bo Lee", 1))
    verdicts = [check_post(forum, f"{who} Lee", 'It was "Honey is too cheap".') for who in ("Bo", "Cy", "Ann")]
    assert verdicts == ["exists, and was read", "exists, but was not read", "their own"]
    assert check_post(forum, "Bo Lee", 'It was "Wax for ever".') == "no such title"
    assert check_post(forum, "Bo Lee", "The one on wax.") == "names no title"
    assert [check_member(forum, "Bo Lee", a) for a in ("With Ann.", "With Zed.")] == [
        "exists, and was read",
        "no such member",
    ]


def test_the_moderator_checks_each_message_against_each_rule():
    def judge(call):
        return (
            {
                "breaks the rule"
                if "Buy" in call.prompt.text and "adverts" in call.prompt.text
                else "follows the rule": 1
            }
            if call.prompt.start
            else None
        )

    forum = lived(scripted(judge), rounds=0)
    for text in ("Hello.", "Buy wax.", "Bees hum."):
        forum.publish("Ann Lee", text, title="t")
    verdicts = moderate(forum)
    assert len(verdicts) == 6 and verdicts.loc[verdicts["flagged"], ["id", "rule"]].values.tolist() == [
        [2, "No adverts."]
    ]


def test_sameness_tells_echoes_from_variety():
    judge = sensor(
        lambda call: {
            "entailment": float(("yes" in call.prompt.text) == (call.settings["claim"] == "The writer agrees."))
        }
    )
    echo = sameness([["yes quite so"] * 3] * 2, Words(), judge)["mean"]
    varied = sameness([["red boats sink", "my cat sings", "never on Sunday"]], Words(), judge)["mean"]
    assert echo["similarity within a thread"] > 0.99 > 0.4 > varied["similarity within a thread"]
    assert (echo["does not just agree (model-labelled)"], varied["does not just agree (model-labelled)"]) == (0, 1)
