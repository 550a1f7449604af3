import re

import pytest
from playwright.sync_api import expect

from heartline.characters import CharacterFiles, save_character
from heartline.settings import save_settings
from tests.endpoint import Answer, Fault, MockEndpoint
from tests.fakes import fake_companion, states
from tests.server.running import running, wait_for
from tests.web.steps import press, send, shows, talked


@pytest.fixture
def remote(home):
    """A server whose model is behind HTTP, and so can be slow, fail or be hung up on."""
    save_settings(home)
    with (
        MockEndpoint("Mm, I see.") as endpoint,
        fake_companion("wren", model="mock", base_url=endpoint.url) as her,
        running(her) as url,
    ):
        yield endpoint, her, url


def test_she_greets_then_answers_and_each_version_can_be_gone_back_to(page, her, url):
    her.model.script += ["First answer.", "Second answer.", "And after that.", "About dogs."]
    page.goto(url)
    expect(page.get_by_text("What should I call you?")).to_be_visible()
    expect(page.locator(".presence img")).to_have_js_property("naturalWidth", 512)
    send(page, "I like cats")
    shows(page, "I like cats", "First answer.")

    press(page, "Another reply")
    shows(page, "I like cats", "Second answer.")
    send(page, "And you?")
    shows(page, "I like cats", "Second answer.", "And you?", "And after that.")

    page.get_by_label("Edit this message").first.click()
    page.locator(".editor textarea").fill("I like dogs")
    page.keyboard.press("Enter")
    shows(page, "I like dogs", "About dogs.")
    expect(page.locator(".versions")).to_have_text("3 / 3")

    press(page, "Earlier version")
    shows(page, "I like cats", "Second answer.", "And you?", "And after that.")
    page.keyboard.press("Enter")  # The focus has stayed on the button.
    shows(page, "I like cats", "First answer.")
    assert [turn.reply for turn in her.history()] == ["First answer."]

    press(page, "Take this back")
    shows(page)
    press(page, "Put it back")
    shows(page, "I like cats", "First answer.")


def test_enter_does_not_send_while_an_input_method_is_composing(page, her, url):
    page.goto(url)
    box, devtools = page.locator(".composer textarea"), page.context.new_cdp_session(page)
    box.click()
    devtools.send("Input.imeSetComposition", {"text": "nihao", "selectionStart": 5, "selectionEnd": 5})
    devtools.send(
        "Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 13}
    )
    devtools.send("Input.insertText", {"text": "你好"})
    # As Safari sends it: after the composition has ended.
    devtools.send(
        "Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229}
    )
    page.keyboard.press("Shift+Enter")
    page.keyboard.type("again")
    page.keyboard.press("Enter")
    shows(page, "你好 again", "Mm, I see.")
    assert [turn.message for turn in her.history()] == ["你好\nagain"]


def test_a_reply_streams_and_stopping_it_hangs_up_on_the_model(page, remote):
    endpoint, her, url = remote
    endpoint.replies += [Answer("Well, the thing is", cut="hang"), "Whole.", Answer("Or else", cut="hang")]
    page.goto(url)
    send(page, "Tell me")
    expect(page.locator(".pending .voice")).to_have_text("Well, the thing is")
    page.get_by_role("link", name="Diary").click()
    page.get_by_role("link", name="Chat", exact=True).click()
    expect(page.locator(".pending .voice")).to_have_text("Well, the thing is")
    press(page, "Stop")
    shows(page, "Tell me")
    assert endpoint.chats[0].disconnected.wait(10)

    press(page, "Ask again")
    shows(page, "Tell me", "Whole.")
    press(page, "Another reply")
    expect(page.locator(".pending .voice")).to_have_text("Or else")
    page.keyboard.press("Escape")
    shows(page, "Tell me", "Whole.")
    wait_for(lambda: her.history()[-1].reply == "Whole.")  # The page is ahead of the server here.
    send(page, "Go on")
    shows(page, "Tell me", "Whole.", "Go on", "Mm, I see.")
    assert [turn.reply for turn in her.history()] == ["Whole.", "Mm, I see."]


def test_a_failure_says_why_and_loses_no_words(page, remote):
    endpoint, _, url = remote
    endpoint.replies.append(Fault(401))
    page.goto(url)
    send(page, "Are you there?")
    expect(page.get_by_role("alert")).to_contain_text("needs an API key")
    shows(page, "Are you there?")

    page.context.set_offline(True)
    send(page, "A long and careful message")
    expect(page.get_by_role("alert")).to_contain_text("Cannot reach Heartline")
    expect(page.locator(".composer textarea")).to_have_value("A long and careful message")
    page.get_by_role("link", name="Mood", exact=True).click()
    expect(page.locator(".moods .failure")).to_be_visible()
    page.context.set_offline(False)
    press(page, "Try again")
    expect(page.get_by_text("Right now")).to_be_visible()
    page.go_back()
    expect(page.locator(".composer textarea")).to_have_value("A long and careful message")


def test_why_shows_the_time_the_memories_and_the_mood_and_leads_to_the_source(page, her, url):
    said = "I walked to the lighthouse with my sister"
    talked(her, said, days=1, thread="old", reflection=states("Sam has a sister.", "my sister"))
    page.goto(url)
    press(page, "New conversation")
    expect(page.locator(".greeting")).to_be_visible()
    send(page, "Where did I walk yesterday?")
    press(page, "Why she said that")
    why = page.get_by_role("dialog")
    expect(why.locator(".spans q")).to_have_text("yesterday")
    expect(why).to_contain_text("Valence")
    expect(why).to_contain_text("Sam has a sister.")
    memory = why.get_by_role("listitem").filter(has_text=said)
    expect(memory.locator(".chip")).to_contain_text("date")
    memory.get_by_role("link", name="Yesterday").click()
    expect(page.locator(".sought .bubble")).to_have_text(said)
    page.locator(".recent").get_by_role("link", name="Where did I walk").click()
    shows(page, "Where did I walk yesterday?", "Mm, I see.")


def test_she_opens_with_a_follow_up_once(page, her, url):
    plan = {"plans": [{"text": "Take the driving test", "when": "tomorrow"}]}
    talked(her, "My driving test is tomorrow", "Good luck.", days=3, reflection=plan)
    her.model.script.append("How was the test?")
    for _ in range(2):
        with page.expect_response("**/nudge*"):
            page.goto(url)
        shows(page, "My driving test is tomorrow", "Good luck.", "How was the test?")
    press(page, "Why she said that")
    expect(page.get_by_role("dialog")).to_contain_text("Take the driving test")


def test_a_long_thread_comes_a_page_at_a_time_from_any_place(page, her, url):
    ids = [her.chat(f"Line {n}").turn_id for n in range(50)]
    bubbles, lines = page.locator(".bubble"), [f"Line {n}" for n in range(50)]
    page.goto(url)
    expect(bubbles).to_have_text(lines[20:])
    expect(bubbles.last).to_be_in_viewport()
    press(page, "Earlier messages")
    expect(bubbles).to_have_text(lines)
    expect(bubbles.nth(20)).to_be_in_viewport()

    page.goto(f"{url}/#/wren/chat?turn={ids[10]}")
    expect(bubbles).to_have_text(lines[:26])
    expect(bubbles.nth(10)).to_be_in_viewport()
    page.locator(".sought").get_by_label("Forget this").click()
    press(page.get_by_role("dialog"), "Forget")
    expect(bubbles).to_have_text(lines[:10] + lines[11:26])
    press(page, "Later messages")
    expect(bubbles).to_have_text(lines[:10] + lines[11:])


def test_text_stays_text_in_every_view(page, her, url):
    markup = '<img src="/x.png"><script>document.title=1</script> ![a](/y.png) [b](javascript:1)'
    talked(her, markup, f"{markup} *waves*")
    her.add_fact(markup)
    her.edit_character(name="<i>W</i>", description=markup)
    for view in ("diary", "you", "characters", "chat"):
        page.goto(f"{url}/#/wren/{view}")
        expect(page.locator(f"[data-view={view}] main").get_by_text(markup).first).to_be_visible()
        assert page.locator("#app :is(script, img:not([src^='blob:']), [href^='javascript'])").count() == 0
    expect(page.locator(".presence-name")).to_have_text("<i>W</i>")
    expect(page.locator(".voice em")).to_have_text("waves")


def test_a_new_chat_offers_each_greeting_and_she_goes_on_from_the_chosen_one(page, remote, home):
    endpoint, _, url = remote
    info = {
        "name": "Ida",
        "greeting": "At the door.",
        "alternateGreetings": ["", "On the pier.", "In a tent."],
    }
    save_character("ida", CharacterFiles(info), home)
    page.goto(f"{url}/#/ida/chat")
    page.locator(".composer textarea").fill("Windy")
    press(page, "Next greeting")
    expect(page.locator(".greeting")).to_contain_text("2 / 3On the pier.")
    expect(page.get_by_label("Next greeting")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator(".greeting")).to_contain_text("3 / 3In a tent.")
    press(page, "Send")
    shows(page, "Windy", "Mm, I see.")

    page.goto(url)
    expect(page.locator(".greeted .voice")).to_have_text("In a tent.")
    send(page, "Very")
    shows(page, "Windy", "Mm, I see.", "Very", "Mm, I see.")
    assert [("In a tent." in one.prompt, "At the door." in one.prompt) for one in endpoint.chats] == [
        (True, False)
    ] * 2


def test_on_a_phone_a_failure_does_not_cover_the_way_to_ask_again(new_page, remote):
    endpoint, her, url = remote
    endpoint.replies += ["A line.\n" * 40, Fault(400, "A long complaint. " * 12)]
    her.chat("Hello")
    page = new_page(viewport={"width": 375, "height": 700})
    page.goto(url)
    send(page, "Again")
    expect(page.get_by_role("button", name="Ask again")).to_be_in_viewport(ratio=0.9)


def test_daily_failures_are_told_in_the_language_of_the_page(page, remote):
    endpoint, _, url = remote
    endpoint.replies += [Fault(401), Answer("说到一半", cut="drop")]
    page.add_init_script("localStorage.setItem('heartline.language', 'zh')")
    page.goto(url)
    for said, cause in ((["一"], "API 密钥不对.*HTTP 401"), (["一", "二"], "模型没有答完")):
        send(page, said[-1])
        expect(page.get_by_role("alert")).to_contain_text(re.compile(cause))
        shows(page, *said)

    page.keyboard.insert_text(pasted := "长" * 20_001)
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("太长了")
    expect(page.locator(".composer textarea")).to_have_value(pasted)
