"""Moving to PostgreSQL."""

from typing import Annotated

import typer

from heartline.cli.options import opened
from heartline.cli.output import say


def copy_to_postgres(url: Annotated[str, typer.Argument(help="postgresql://user@host/name")]) -> None:
    """Copy the memory of every character and user to PostgreSQL."""
    with opened(None) as her:
        copied = her.copy_to(url)
    say(f"Copied {copied.messages:,} messages of {copied.pairs:,} character and user pairs.")
    if copied.skipped:
        say(f"Pairs that were there already: {copied.skipped:,}.")
    say("Set HEARTLINE_DATABASE_URL to use them. The SQLite file is kept.")
