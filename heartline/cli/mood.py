"""Her mood now, and over the last days."""

import shutil
from typing import Annotated

import typer

from heartline.cli.options import CharacterOption, UserOption
from heartline.cli.output import say
from heartline.cli.plot import plot
from heartline.cli.view import View, viewing
from heartline.inputs import DEFAULT_USER

MEASURES = ("valence", "arousal", "frustration")
DAYS = 7
_MARGIN = 5


def mood(
    days: Annotated[float, typer.Option(help="How far back the plot goes.")] = DAYS,
    character: CharacterOption = None,
    user: UserOption = DEFAULT_USER,
) -> None:
    """Show her mood, with a plot of the last days."""
    with viewing(character, user) as view:
        show_mood(view, days)


def show_mood(view: View, days: float = DAYS) -> None:
    from heartline.prompts.mood import mood_name, state_line

    labels = view.labels
    if not view.her.character.settings.mood:
        say(labels("no_mood", name=view.name))
        return
    width = max(24, min(100, shutil.get_terminal_size().columns - _MARGIN - 1))
    points = view.her.moods(user=view.user, days=days, points=2 * width)
    now = view.her.mood(user=view.user)
    say(f"{view.name} · {mood_name(now, labels.language)}", "bold")
    say(labels.listed(*(f"{labels(name)} {getattr(now, name):.2f}" for name in MEASURES)))
    say(labels("state_line", line=state_line(now, labels.language)), "dim")

    _chart(labels("valence"), plot([point.valence for point in points], -1, 1, 7), {0: "+1", 3: "0", 6: "-1"})
    _chart(labels("arousal"), plot([point.arousal for point in points], 0, 1, 3), {0: "1", 2: "0"})
    melting = [any(point.state == "meltdown" for point in points[n : n + 2]) for n in range(0, 2 * width, 2)]
    say("└".rjust(_MARGIN) + "".join("!" if melts else "─" for melts in melting))
    ticks = range(0, width - 11, 14)
    say(
        " " * _MARGIN
        + "".join(
            f"{points[2 * n].at:{'%m-%d' if days > 5 else '%m-%d %H:%M'}}".ljust(14) for n in ticks
        ).rstrip(),
        "dim",
    )
    if any(melting):
        say(" " * _MARGIN + labels("meltdown"), "dim")


def _chart(title: str, rows: list[str], marks: dict[int, str]) -> None:
    say(f"\n{title}", "dim")
    for number, row in enumerate(rows):
        axis = f"{marks[number]} ┤" if number in marks else "│"
        say(axis.rjust(_MARGIN) + row.rstrip())
