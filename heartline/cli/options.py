"""The options that commands share, and the companion that they name."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from heartline.cli.output import tell_in

if TYPE_CHECKING:
    from heartline.companion import Companion

CharacterOption = Annotated[
    str | None,
    typer.Option("--character", "-c", metavar="ID", help="Her id, or ./folder.  [default: xiaoman]"),
]
UserOption = Annotated[str, typer.Option("--user", "-u", metavar="NAME", help="Whose memory it is.")]
ThreadOption = Annotated[str, typer.Option("--thread", "-t", metavar="NAME", help="Which conversation.")]
YesOption = Annotated[bool, typer.Option("--yes", "-y", help="Go ahead without asking.")]


@contextmanager
def opened(character: str | None, **settings: Any) -> Iterator[Companion]:
    from heartline.companion import Companion

    # An id never holds a slash.
    named = Path(character).expanduser() if character and Path(character).name != character else character
    her = Companion(named, **settings)
    try:
        tell_in(her.character.language)
        yield her
    except Exception:
        her.close(wait=False)  # A model that has just failed would only fail again.
        raise
    her.close()


def resumed(her: Companion, user: str, thread: str) -> str:
    """The thread of that name, or if that is empty, the one that was begun with another greeting."""
    from heartline.characters.greetings import greeting_number, numbered

    if her.history(user=user, thread=thread, limit=1):
        return thread
    names = (one.name for one in her.threads(user=user, limit=None))
    greeted = (name for name in names if greeting_number(her.character, name) > 1)
    return next((name for name in greeted if numbered(name, 1) == thread), thread)
