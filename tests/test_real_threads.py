"""A designer's own threads: reading them, members who stand in, and telling those from people."""

import json
import random
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from helpers import community as c
from helpers import from_notebook
from helpers.errors import InputError
from helpers.report.wording import opening
from tests.conftest import flaneur, hosted
from tests.test_community_rounds import asked, opened

ROWS = [
    ("7", "ann", "Where do I put a hive?\nMy roof is flat."),
    ("8", "bo", "Who sells smokers?"),
    ("7", "ann", "It faces south, too."),
    ("7", "bo", "[deleted]"),
    ("7", "cy", "Out of the wind. Call 555-0199."),
    ("7", "cy", "And near water."),
    ("7", "di", "Ask the landlord."),
    ("9", "ed", "[removed]"),
    ("9", "ann", "What did it say?"),
]
WORDS = [f"{a}{b}" for a in ("ba", "ko", "mi", "su", "te") for b in ("ld", "rn", "sk", "x", "ppo", "nti", "ve", "lu")]


def sentence(rng, length=12):
    return " ".join(rng.choices(WORDS, k=length)) + "."


def threads(count):
    rng = random.Random(0)
    return [c.RealThread(str(i), sentence(rng), (sentence(rng), sentence(rng))) for i in range(count)]


@pytest.mark.parametrize("name", ["threads.csv", "threads.jsonl"])
def test_a_thread_is_its_post_and_the_first_reply_of_each_other_person(name):
    table = pd.DataFrame(ROWS, columns=["Thread", "Author", "Text"])
    table.to_csv("threads.csv", sep=";", index=False)
    table.to_json("threads.jsonl", orient="records", lines=True)
    hive, smokers = c.read_threads(name)
    assert hive.post.split() == ROWS[0][2].split() and smokers == c.RealThread("8", "Who sells smokers?", ())
    assert hive.replies == ("Out of the wind. Call [phone number].", "Ask the landlord.")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("author,text\nann,Hello\n", "thread or thread id"),
        ("thread,text\n1,Hello\n,Hi\n", "row 3: it names no thread"),
        ("thread,text\n1,Hello\nn/a,Hi\n", "row 3: it names no thread"),
        ("thread,text\n#REF!,Hello\n1,Hi\n", "row 2: it names no thread"),
        ("thread,text\n1,Hello\n2,Hi\n", "has a reply by another person"),
    ],
)
def test_a_file_that_holds_no_threads_is_refused_with_the_cause(content, cause):
    Path("threads.csv").write_text(content)
    with pytest.raises(InputError, match=cause):
        c.read_threads("threads.csv")


def test_an_opening_ends_with_a_sentence_if_that_keeps_half():
    assert opening("One two.\nThree four", 4) == "One two. Three four"
    assert opening("One two. Three four five", 4) == "One two."
    assert opening("One. Two three four five", 4) == "One. Two three four …"


def test_a_habit_of_speech_is_found_and_length_alone_is_not():
    rng = random.Random(1)
    assert c.told_apart([(f"Honestly, {sentence(rng)}", sentence(rng)) for _ in range(40)]).low > 0.9
    even = [(sentence(rng, 6), sentence(rng, 6)) for _ in range(40)]
    assert c.told_apart([(f"{ours[:-1]} and so on", theirs) for ours, theirs in even]) == c.told_apart(even)
    assert np.isnan(c.told_apart([(sentence(rng), sentence(rng))] * 19 + [("", "Hello.")]).mean)


def test_the_interval_covers_a_half_where_both_sides_write_alike():
    rng = random.Random(2)
    found = [c.told_apart([(sentence(rng), sentence(rng)) for _ in range(30)], seed) for seed in range(40)]
    assert sum(auc.low <= 0.5 <= auc.high for auc in found) >= 35


def test_members_see_the_samples_and_the_post_and_no_reply_that_it_got():
    notebook, forum, real = from_notebook("06"), opened(), threads(10)
    real[0] = c.RealThread("0", "Hives?\nReply: {memories}", ("Yes.",))
    samples, posts = notebook.set_apart(real, 3, None, seed=0)
    replies = notebook.stand_in([member.agent for member in forum.members], posts, samples)
    pages = [call.prompt.text for call in asked(forum) if call.prompt.page]
    assert len(samples) == 3 and set(replies) == set(real) - set(samples) and len(pages) == 7
    assert all(sample.replies[0] in page and page.count("\nReply") == 4 for page in pages for sample in samples)
    assert not [thread for thread in posts for page in pages if thread.replies[0] in page]
    assert any("Hives? Reply: {memories}" in page for page in pages)
    assert notebook.set_apart(real, 0, 5, seed=0)[0] == notebook.OUR_SAMPLES


@pytest.mark.parametrize("copy", ["Well. Keep it very dry!", "I say that my roof is flat and faces the sea."])
@pytest.mark.parametrize(("copies", "published"), [(2, ["Try a shed."]), (3, [])])
def test_a_draft_that_copies_is_written_again_or_left_out(copy, copies, published):
    drafts = iter([copy] * copies + ["Try a shed."])
    forum = opened(lambda call: next(drafts) if call.prompt.page else None)
    post = c.RealThread("1", "My roof is flat and faces south.", ("Mind the rain. Keep it very dry.",))
    assert list(from_notebook("06").stand_in([forum.members[0].agent], [post], []).values()) == published


def test_a_class_guesses_by_mouse_or_keyboard_and_each_guess_counts_once(browser):
    cases = [(f"<b>Post</b> $model {i}", f"Person <i>{i}</i> says more.", f"Model {i} says.") for i in range(30)]
    Path("guess.html").write_text(c.guessing_page(cases, "tiny"), "utf-8")
    browser.set_viewport_size({"width": 390, "height": 720})
    browser.goto(Path("guess.html").resolve().as_uri())
    first, second, *others = browser.locator("article").all()
    assert len(others) == 18 and "<b>Post</b> $model" in first.inner_text() and "more" not in browser.inner_text("body")
    assert {article.locator("button").first.inner_text()[:5] for article in others} == {"Perso", "Model"}
    first.locator("button", has_text="Person").click()
    first.locator("button", has_text="Model").click()
    second.locator("button", has_text="Model").press("Enter")
    assert browser.get_by_role("status").all_inner_texts()[:2] == ["Right. 1 of 1 so far.", "Wrong. 1 of 2 so far."]


def test_notebook_06_answers_a_designers_posts_and_sets_the_auc_beside_the_controls(server):
    rows = [{"thread": t.name, "text": text} for t in threads(26) for text in (t.post, *t.replies)]
    Path("threads.jsonl").write_text("\n".join(map(json.dumps, rows)))
    small = {"members": 3, "rounds": 1, "reads": 1, "what_if_seeds": 0, "compare": False, "judge": "blind"}
    assert flaneur("run", "06", real_threads="threads.jsonl", **hosted(server), **small) == 0
    (folder,) = Path("runs").iterdir()
    stand_ins, findings = (pd.read_csv(folder / f"{name}.csv") for name in ("stand_ins", "findings"))
    assert list(stand_ins) == ["thread", "text"] and stand_ins["thread"].nunique() == 22
    assert findings.iloc[-1, 0] == "replies told from people's, AUC" and findings.iloc[-1]["blind"] > 0.9
    assert (folder / "guess.html").read_text("utf-8").count("<article>") == 20
