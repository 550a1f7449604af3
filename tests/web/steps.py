"""What a user does on the page, and what has happened before they open it."""

from datetime import datetime, timedelta

from playwright.sync_api import expect


def ago(her, **span):
    return datetime.now(her.zone) - timedelta(**span)


def talked(her, message, reply="Mm, I see.", *, days=0, thread="default", reflection=None):
    her.model.script.append(reply)
    her.reflections[message] = reflection or {}
    answered = her.chat(message, thread=thread, now=ago(her, days=days))
    her.flush()
    return answered


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).last.click()


def send(page, text):
    page.locator(".composer textarea").fill(text)
    page.keyboard.press("Enter")


def shows(page, *lines):
    """The chat is at rest, with exactly these messages."""
    expect(page.locator(".turn :is(.bubble, .voice)")).to_have_text(list(lines))
    expect(page.locator(".writing")).to_have_count(0)
