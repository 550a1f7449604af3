"""Forgetting for good. What will go is shown first."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime, tzinfo
from typing import TYPE_CHECKING, Annotated

import typer

from heartline.cli.options import CharacterOption, UserOption, YesOption
from heartline.cli.output import confirm, say
from heartline.cli.view import View, period, viewing
from heartline.errors import InputError
from heartline.inputs import DEFAULT_USER, MAX_NAME, checked_text

if TYPE_CHECKING:
    from heartline.records import Forgotten

Ask = Callable[[str], bool]
Period = tuple[datetime, datetime]

MOST_SHOWN = 40
_ALL_TIME = datetime(1900, 1, 2), datetime(9000, 1, 1)
_FILLER = re.compile(r"\W|\b(?:from|in|on|the|during|between)\b|[从在]", re.IGNORECASE)
_DAY_AND_MONTH = re.compile(r"(?<![\d/.-])(\d\d?)[/.-](\d\d?)(?:[/.-]\d{2,4})?(?![\d/.-])")


def forget(
    ids: Annotated[list[str] | None, typer.Argument(help="Memories, facts or plans.")] = None,
    when: Annotated[
        str | None,
        typer.Option(
            "--period", metavar="TEXT", help="Such as 昨天, 'last week' or '2026-12-01 to 2026-12-05'."
        ),
    ] = None,
    everything: Annotated[
        bool, typer.Option("--everything", help="All that she keeps about the user.")
    ] = False,
    repeats: Annotated[bool, typer.Option("--repeats", help="Also the messages that repeat it.")] = False,
    yes: YesOption = False,
    character: CharacterOption = None,
    user: UserOption = DEFAULT_USER,
) -> None:
    """Forget memories, a period or a whole user, for good."""
    if bool(ids) + (when is not None) + everything != 1:
        raise InputError(
            "Name one of these to forget: ids (see 'recall' and 'facts'), --period or --everything."
        )

    def ask(question: str) -> bool:
        return confirm(question, yes=yes)

    def ask_about_repeats(question: str) -> bool:
        with suppress(InputError):  # No answer means no.
            return repeats or (not yes and ask(question))
        return False

    with viewing(character, user) as view:
        span = None if when is None else read_period(when, view.her.zone)
        if when is not None and span is None:
            raise InputError(
                f"{when!r} is not one period, such as 'last week' or '2026-12-01 to 2026-12-05'."
            )
        done = _erase(view, ask) if everything else offer(view, ids or (), span, ask, ask_about_repeats)
    if not done:
        raise typer.Exit(1)


def read_period(text: str, zone: tzinfo) -> Period | None:
    """None unless all the words name one definite period: "before yesterday" must not erase yesterday."""
    from heartline.timewords import find_times

    spans = find_times(checked_text(text, "period", MAX_NAME), datetime.now(zone))
    if len(spans) != 1 or spans[0].soft or _FILLER.sub("", text.replace(spans[0].text, " ")):
        return None
    for found in _DAY_AND_MONTH.finditer(text):
        if int(found[1]) != int(found[2]) and max(int(found[1]), int(found[2])) <= 12:
            raise InputError(f"{found[0]} could be either of two days. Write it as year-month-day.")
    return spans[0].start, spans[0].end


def offer(view: View, ids: Sequence[str], span: Period | None, ask: Ask, ask_about_repeats: Ask) -> bool:
    """False if the user declined."""
    her, user, labels = view.her, view.user, view.labels
    going = her.forget(*ids, user=user, period=span, dry_run=True)
    if span:
        say(period(*span), "bold")
    if not (going.memories or going.facts or going.plans):
        view.empty("nothing_then")
        return True
    _show(view, "will_go", going)
    if not _agreed(view, ask):
        return False
    repeating = [memory.id for memory in her.repeats(going, user=user)]
    her.forget(*ids, user=user, period=span)
    say(labels("forgotten"))
    if repeating:
        _show(view, "repeats", her.forget(*repeating, user=user, dry_run=True))
        if wanted := ask_about_repeats(labels("also_repeats")):
            her.forget(*repeating, user=user)
        say(labels("forgotten" if wanted else "repeats_kept"))
    return True


def _erase(view: View, ask: Ask) -> bool:
    her, user = view.her, view.user
    view.heading(
        "everything",
        name=view.name,
        user=user,
        messages=sum(her.days(*_ALL_TIME, user=user).values()),
        facts=len(her.facts(user=user, history=True)),
        plans=len(her.plans(user=user)),
    )
    if agreed := _agreed(view, ask):
        her.erase(user=user)
        say(view.labels("forgotten"))
    return agreed


def _agreed(view: View, ask: Ask) -> bool:
    if not (agreed := ask(view.labels("go_ahead"))):
        view.empty("kept")
    return agreed


def _show(view: View, heading: str, going: "Forgotten") -> None:
    view.heading(heading)
    view.memories(going.memories[:MOST_SHOWN])
    if len(going.memories) > MOST_SHOWN:
        say(view.labels("more", count=len(going.memories) - MOST_SHOWN))
    view.facts(going.facts)
    view.plans(going.plans)
