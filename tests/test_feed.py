"""feed.html, in a real browser."""

from pathlib import Path

from helpers import community as c
from tests.test_community_rounds import opened


def strict(call):
    return (
        {"yes" if 'Message: "Fool' in call.prompt.text else "no": 1}
        if "yes" in call.settings.get("options", [])
        else None
    )


def test_the_feed_shows_what_the_moderator_flagged_with_the_rule_and_no_assigned_role(browser):
    forum = opened(strict)
    forum.publish("Ann Lee", "Bees hum.", title="Hum")
    forum.publish("Bo Lee", "So they do.", post_id=1, conduct="self-promoting")
    for parent in range(2, 32):
        forum.publish("Ann Lee", f"Indeed, {parent} times.", post_id=1, parent_id=parent)
    forum.publish("Cy Lee", "Fool <b>you</b> are.", post_id=1, parent_id=32)
    Path("feed.html").write_text(c.page(forum, c.check_messages(forum)), "utf-8")
    browser.set_viewport_size({"width": 390, "height": 720})
    browser.goto(Path("feed.html").resolve().as_uri())
    assert "self-promoting" not in browser.content() and "flagged 1 of these 33" in browser.inner_text("summary")
    flags = browser.get_by_role("note").all_inner_texts()
    assert flags == [f"Flagged: “{rule}” Chance of a breach: 100%." for rule in forum.community.rules]
    browser.locator("summary").press("Enter")
    browser.get_by_role("link").press("Enter")
    box = browser.locator("#message-33").bounding_box()
    assert 0 <= box["y"] < 720 and box["width"] > 250 and "<b>you</b>" in browser.inner_text("#message-33")
