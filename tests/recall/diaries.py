"""Short ways to write a diary and ask it something."""

from datetime import datetime, timedelta

NOW = "2027-05-14T20:00"  # a Friday


def remember(her, *lines):
    """A line is "time text", with a year of 2027 unless it has one. A text after ">" is hers."""
    messages = []
    for line in lines:
        time, _, text = line.partition(" ")
        time = time if time.count("-") == 2 else f"2027-{time}"
        role = "assistant" if text.startswith(">") else "user"
        messages.append({"id": line[:200], "time": time, "role": role, "text": text.removeprefix(">")})
    her.remember(messages)


def series(start, texts, **step):
    first = datetime.fromisoformat(f"2027-{start}")
    return [f"{(first + n * timedelta(**step)).isoformat()} {text}" for n, text in enumerate(texts)]


def recalled(her, question, now=NOW, **options):
    now = now if now.count("-") == 2 else f"2027-{now}"
    return [memory.text for memory in her.recall(question, now=now, **options)]
