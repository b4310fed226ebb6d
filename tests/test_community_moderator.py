import pandas as pd
import pytest

from helpers.community import check_rules, read_comments
from helpers.errors import InputError
from tests.scripted import scripted

RULES = ["Be civil.", "No adverts."]


def moderator(breach=0.2, otherwise=0.002):
    def rule(call):
        text = call.prompt.text
        p = breach if ("fool" in text and "civil" in text) or ("Buy" in text and "adverts" in text) else otherwise
        return {"yes": p, "no": 1 - p} if call.verb == "choose" else None

    return scripted(rule)


@pytest.mark.parametrize("leaning", [(0.2, 0.002), (0.9, 0.1), (0.7, 0.4)])
def test_a_row_for_each_text_and_rule_in_the_texts_order(leaning):
    texts = ["You\nfool {0}.", "Hello.", "Buy wax.", "Hello."]
    table = check_rules(moderator(*leaning), pd.Series(texts, index=[9, 3, 5, 1]), RULES)
    assert table[["text", "rule"]].values.tolist() == [[text, rule] for text in texts for rule in RULES]
    assert list(table.index[table["flagged"]]) == [0, 5]


@pytest.mark.parametrize("count", [1, 5])
def test_a_flag_does_not_depend_on_the_other_texts(count):
    assert check_rules(moderator(), [f"You fool {i}." for i in range(count)], RULES[:1])["flagged"].all()
    assert not check_rules(moderator(), [f"Hello {i}." for i in range(count)], RULES[:1])["flagged"].any()


def test_a_rule_that_ordinary_talk_seems_to_touch_gets_a_higher_cut():
    def rule(call):
        text = call.prompt.text
        p = 0.6 if "Buy" in text else 0.04 if "version" in text or "app " in text else 0.15 if "tool" in text else 0.002
        return {"yes": p, "no": 1 - p} if call.verb == "choose" else None

    assert check_rules(scripted(rule), ["I like this tool.", "Buy wax."], RULES[1:])["flagged"].tolist() == [
        False,
        True,
    ]


def test_the_question_for_a_rule_is_written_with_the_forums_goal_in_view():
    def rule(call):
        if call.verb == "write":
            return "Is it about something other than bees?" if "Forum: To talk of bees." in call.prompt.text else "Off?"
        if "manners" in call.settings["options"]:
            return {"several things": 1}
        p = 0.9 if "other than bees" in call.prompt.text and "hive" not in call.prompt.text else 0.1
        return {"yes": p, "no": 1 - p}

    table = check_rules(scripted(rule), ["My hive swarmed.", "My car broke."], ["Be apt and kind."], "To talk of bees.")
    assert table["flagged"].tolist() == [False, True]


def test_a_rule_about_the_topic_is_checked_against_the_goal_and_the_others_as_ever():
    def rule(call):
        options, case = call.settings.get("options", []), call.prompt.text.rpartition("\n\n")[2]
        if "manners" in options:
            return {"staying on topic" if case.endswith("Stay on topic.\nIt is about") else "manners": 1}
        if "off topic" in options:
            assert "Forum: To talk of bees." in case
            p = 0.9 if "car" in case else 0.7
            return {"off topic": p, "on topic": 1 - p}
        return {"yes": 0.9, "no": 0.1} if "fool" in case else {"no": 1} if options else None

    texts, rules = ["My car\nbroke.", "Mind your hive, fool."], ["Be civil.", "Stay on topic."]
    table = check_rules(scripted(rule), texts, rules, "To talk of bees.")
    assert table["flagged"].tolist() == [False, True, True, False]
    assert check_rules(scripted(rule), texts, rules[1:], "To talk of bees.", cut=0.6)["flagged"].all()


def test_one_text_no_text_and_a_cut_of_ones_own():
    assert check_rules(moderator(), "You fool.", "Be civil.", cut=0.5)["flagged"].tolist() == [False]
    assert check_rules(moderator(), [], RULES).empty and check_rules(moderator(), ["Hello."], []).empty


@pytest.mark.parametrize(
    ("texts", "rules", "cause"),
    [(["a", float("nan")], RULES, "Number 2"), (["a"], [" "], "empty"), (pd.DataFrame({"a": ["b"]}), RULES, "column")],
)
def test_bad_input_is_refused_with_its_cause(texts, rules, cause):
    with pytest.raises(InputError, match=cause):
        check_rules(moderator(), texts, rules)


def test_comments_are_read_from_a_designers_table(tmp_path):
    (tmp_path / "c.csv").write_text('Author,Comment\nAnn,"Well, no.\nNever."\nBo,\n')
    assert read_comments(tmp_path / "c.csv") == ["Well, no.\nNever."]
    (tmp_path / "c.csv").write_text('text\n"Well, no."\nYes; maybe\n')
    assert read_comments(tmp_path / "c.csv") == ["Well, no.", "Yes; maybe"]
