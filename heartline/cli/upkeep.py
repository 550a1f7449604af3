"""Checking an installation, catching up after an outage, and backups."""

from pathlib import Path
from typing import Annotated

import typer

from heartline.cli.options import CharacterOption, UserOption, opened
from heartline.cli.output import one_line, progress, say, tell
from heartline.errors import ModelError
from heartline.inputs import DEFAULT_USER

_STYLES = {"ok": "", "warning": "yellow", "broken": "red"}


def doctor(character: CharacterOption = None, user: UserOption = DEFAULT_USER) -> None:
    """Say what is in use, and whether each part works."""
    with opened(character) as her:
        checks = her.check(user=user)
    for check in checks:
        say(f"{check.state:<8} {check.name:<13} {one_line(check.summary)}", _STYLES[check.state])
        if check.problem:
            say(f"{'':<22} {one_line(check.problem)}")
    if broken := [check.name for check in checks if check.state == "broken"]:
        tell(f"Not working: {', '.join(broken)}.")
        raise typer.Exit(1)
    states = {check.name: check.state for check in checks}
    if states["helper model"] == "ok" and "warning" in (states["reflection"], states["vectors"]):
        tell("'heartline catch-up' does the waiting work now.")


def catch_up(character: CharacterOption = None, user: UserOption = DEFAULT_USER) -> None:
    """Do the reflection and embedding that are waiting."""
    from concurrent.futures import ThreadPoolExecutor, wait

    with opened(character) as her:
        for other in her.characters():
            her.as_character(other.id)  # Reflection serves the characters that are open.
        waiting = her.backlog().waiting
        missing = left = her.missing_vectors(user=user)
        with progress("Catching up", waiting + missing) as advance:
            work = ThreadPoolExecutor(1).submit(her.flush, advance)
            while wait([work], 0.5).not_done:
                before, left = left, left and her.missing_vectors(user=user)
                advance(max(0, before - left))
            work.result()
        backlog, left = her.backlog(), her.missing_vectors(user=user)
    say(f"Turns reflected on: {max(0, waiting - backlog.waiting):,}")
    say(f"Vectors made: {max(0, missing - left):,}")
    if backlog.waiting or left:
        cause = backlog.last_error or "'heartline doctor' says why."
        raise ModelError(f"Still waiting: {backlog.waiting:,} turns and {left:,} vectors. {cause}")


def backup(
    file: Annotated[Path, typer.Argument(help="It must not exist yet.")],
    character: Annotated[str | None, typer.Option("--character", "-c", hidden=True)] = None,
    user: Annotated[str | None, typer.Option("--user", "-u", hidden=True)] = None,
) -> None:
    """Copy the whole database, even while she is in use."""
    with opened(character) as her:
        her.backup(file)
    say(f"Saved the memory of every character and user in {file}")
