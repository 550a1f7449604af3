"""What went into a reply, as /why shows it."""

from datetime import timedelta

from heartline.cli.mood import MEASURES
from heartline.cli.output import one_line, say
from heartline.cli.view import View, period, quoted
from heartline.emotion import Reading
from heartline.prompts.mood import mood_name, state_line
from heartline.records import Memory, Turn, Why

NOTABLE_EMOTION = 3


def show_why(view: View, turn: Turn) -> None:
    why = view.her.why(turn.id, user=view.user)
    _section(view, "times", [f"{span.text} → {period(span.start, span.end)}" for span in why.spans])
    if why.recalled:
        view.heading("recalled")
        view.memories(why.recalled, notes=True)
    else:
        _section(view, "recalled", [view.labels("nothing")])
    _section(view, "strategy", [why.strategy])
    if why.facts:
        view.heading("facts")
        view.facts(why.facts)
    if why.follow_up:
        view.heading("follow_up")
        view.plans([why.follow_up])
    _section(view, "lore", why.lore)
    _section(view, "past", why.past)
    if why.reading:
        _section(view, "reading", _reading(view, why.reading))
        if message := message_of(view, turn):
            view.notes(message)
    if view.her.character.settings.mood:
        _section(view, "mood", _movement(view, why))


def message_of(view: View, turn: Turn) -> Memory | None:
    second = timedelta(seconds=1)
    said = view.her.diary(turn.at - second, turn.at + second, user=view.user)
    return next((one for one in said if one.turn_id == turn.id and one.role == "user"), None)


def _section(view: View, label: str, lines: list[str]) -> None:
    if any(lines):
        view.heading(label)
        for line in filter(None, lines):
            say(f"    {quoted(line)}")


def _reading(view: View, reading: Reading) -> list[str]:
    labels = view.labels
    verdict = labels.listed(
        labels(reading.sentiment),
        labels("intensity", value=reading.intensity),
        labels(f"target_{reading.target}"),
        labels.pair("intention", one_line(reading.intention)),
    )
    strongest = sorted(reading.emotions.items(), key=lambda pair: -pair[1])
    felt = (f"{labels(name)} {value:.0f}/10" for name, value in strongest if value >= NOTABLE_EMOTION)
    return [verdict, labels.listed(*felt)]


def _movement(view: View, why: Why) -> list[str]:
    labels, language, before, after = view.labels, view.labels.language, why.mood_before, why.mood
    moved = (f"{labels(name)} {getattr(before, name):.2f} → {getattr(after, name):.2f}" for name in MEASURES)
    distress = why.reading and why.reading.distress
    return [
        f"{mood_name(before, language)} → {mood_name(after, language)}",
        labels.listed(*moved),
        labels("caring") if distress else labels("state_line", line=state_line(after, language)),
    ]
