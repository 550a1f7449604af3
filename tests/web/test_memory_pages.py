import re

from playwright.sync_api import expect

from tests.fakes import states
from tests.web.steps import ago, press, talked


def test_the_diary_opens_at_the_last_day_and_is_searched_by_time(page, her, url):
    when = "2024-03-01T00:30"  # Still February where the browser is.
    her.remember({"time": when, "role": "user", "text": f"Note {n}"} for n in range(60))
    her.remember([{"time": "2024-02-29T21:00", "role": "user", "text": "I baked a plum cake"}])
    entries = page.locator(".entry .words")
    page.goto(f"{url}/#/wren/diary")
    expect(page.get_by_role("heading", name=re.compile("1 March 2024"))).to_be_visible()
    expect(entries).to_have_count(50)
    press(page, "Show more")
    expect(entries).to_have_text([f"Note {n}" for n in range(60)])

    press(page, "Previous month")
    page.get_by_role("link", name=re.compile(r" 22 February 2024, 0 messages")).focus()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(entries).to_have_text(["I baked a plum cake"])

    page.get_by_role("searchbox").fill("What did I say on 29 February 2024?")
    page.keyboard.press("Enter")
    expect(page.locator(".spans")).to_contain_text("29 February 2024")
    expect(entries).to_have_text(["I baked a plum cake"])
    expect(page.get_by_role("searchbox")).to_be_focused()

    page.goto(f"{url}/#/wren/diary?day=2024-03-01")
    press(page, "Forget this day")
    expect(page.get_by_role("dialog")).to_contain_text("and 10 more")
    press(page, "Forget")
    expect(page.get_by_text("A blank page")).to_be_visible()
    assert [memory.text for memory in her.diary("2024-01-01", None)] == ["I baked a plum cake"]


def test_topics_lead_to_their_messages(page, her, url):
    texts = [f"sourdough starter loaf {word}" for word in ("rose", "sank", "burnt", "split")]
    her.remember({"time": ago(her, days=n), "role": "user", "text": text} for n, text in enumerate(texts))
    page.goto(f"{url}/#/wren/diary")
    page.get_by_role("link", name="Topics").click()
    expect(page.locator(".topic")).to_contain_text("4 messages on 4 days")
    page.locator(".topic h3 a").click()
    expect(page.locator(".entry").first).to_contain_text("sourdough")


def test_forgetting_shows_what_goes_and_takes_only_the_repeats_that_are_ticked(page, her, url):
    secret = "I owe the landlord money"
    talked(her, f"Once more, {secret}", days=2)
    talked(her, f"As I said, {secret}", days=1)
    talked(her, secret, "Oh no.", reflection=states("Sam owes the landlord money.", secret))
    page.goto(f"{url}/#/wren/diary")
    dialog = page.get_by_role("dialog")
    press(page, "Forget this")
    expect(dialog.locator(".quotes .words")).to_have_text([secret, "Oh no."])
    expect(dialog).to_contain_text("Sam owes the landlord money.")
    page.keyboard.press("Escape")
    assert len(her.history()) == 3

    press(page, "Forget this")
    dialog.get_by_label("As I said").check()
    expect(dialog.get_by_role("heading", name="4 messages")).to_be_visible()
    press(dialog, "Forget")
    expect(page.get_by_text("Forgotten.")).to_be_visible()
    assert [turn.message for turn in her.history()] == [f"Once more, {secret}"]
    assert not her.facts(history=True)


def test_facts_are_added_pinned_corrected_and_removed(page, her, url):
    talked(her, "I live in Leeds", reflection=states("Sam lives in Leeds.", "live in Leeds"))
    talked(her, "I have a cat", reflection=states("Sam has a cat.", "have a cat"))
    page.goto(f"{url}/#/wren/you")
    rows, dialog = page.locator(".row"), page.get_by_role("dialog")
    page.get_by_label("Tell her something").fill("Sam hates walnuts.")
    page.keyboard.press("Enter")
    walnuts = rows.filter(has_text="walnuts")
    expect(walnuts).to_contain_text("Written by you")
    press(walnuts, "Pin")
    expect(walnuts.get_by_label("Pin")).to_have_attribute("aria-pressed", "true")

    press(rows.filter(has_text="Leeds"), "Correct")
    dialog.get_by_role("textbox").fill("Sam lives in York.")
    page.keyboard.press("Enter")
    page.get_by_text("No longer true").click()
    expect(page.locator(".ended")).to_contain_text("Sam lives in Leeds.")

    press(rows.filter(has_text="a cat"), "Remove")
    dialog.get_by_label("Forget that message too").check()
    press(dialog, "Remove")
    press(dialog, "Forget")
    expect(rows.filter(has_text="a cat")).to_have_count(0)
    assert {fact.text: fact.pinned for fact in her.facts()} == {
        "Sam hates walnuts.": True,
        "Sam lives in York.": False,
    }
    page.get_by_role("link", name="You said so").click()
    expect(page.locator(".bubble")).to_have_text(["I live in Leeds"])


def test_plans_and_aliases_are_shown_and_removed(page, her, url):
    plan = {"plans": [{"text": "See the dentist", "when": "tomorrow"}]}
    talked(her, "I see the dentist tomorrow", reflection=plan)
    page.goto(f"{url}/#/wren/diary")
    page.get_by_label("Give this an alias").first.click()
    page.keyboard.type("the drill")
    page.keyboard.press("Enter")
    expect(page.get_by_text("She will know what you mean.")).to_be_visible()
    page.get_by_role("link", name="You", exact=True).click()
    expect(page.locator(".row").filter(has_text="the drill")).to_contain_text("I see the dentist")
    press(page, "Remove the alias the drill")
    press(page.locator(".row").filter(has_text="coming up"), "Remove")
    press(page.get_by_role("dialog"), "Remove")
    expect(page.locator(".row")).to_have_count(0)
    assert (her.plans(), her.aliases(), len(her.history())) == ([], {}, 1)


def test_a_point_of_her_mood_leads_to_its_conversation(page, her, url):
    talked(her, "Long ago", days=20, thread="first")
    talked(her, "You are useless and I hate you", days=4, thread="quarrel")
    talked(her, "Thank you, you are wonderful", days=1, thread="peace")
    dots = page.locator(".course .talk-dot")
    page.goto(f"{url}/#/wren/mood")
    expect(dots).to_have_count(2)
    expect(page.locator(".plane .talk-dot")).to_have_count(2)
    assert dots.first.bounding_box()["y"] > dots.last.bounding_box()["y"]
    dots.first.click()
    expect(page.locator(".sought .bubble")).to_have_text("You are useless and I hate you")

    page.go_back()
    page.get_by_label("30 days").check()
    expect(dots).to_have_count(3)
    dots.last.focus()
    for key in ("ArrowLeft", "ArrowLeft", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".sought .bubble")).to_have_text("Long ago")
