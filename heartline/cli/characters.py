"""Listing characters, and starting one."""

from typing import Annotated, Literal

import typer

from heartline.cli.output import aligned, one_line, say


def characters() -> None:
    """List the characters."""
    from heartline.characters import list_characters
    from heartline.settings import load_settings

    found = list_characters(load_settings().home)
    rows = [(one.id, one_line(one.name), one.language, str(one.folder)) for one in found]
    say("\n".join(aligned(rows)))


def new(
    name: Annotated[str, typer.Argument(help="Her name, which is also her id.")],
    language: Annotated[
        Literal["zh", "en"] | None, typer.Option(help="Her language.  [default: that of her name]")
    ] = None,
) -> None:
    """Start a character of your own."""
    import shlex

    from heartline.characters import create_character
    from heartline.language import language_of
    from heartline.settings import load_settings

    her = create_character(name, load_settings().home, language or language_of(name, "en"))
    say(f"Describe her in {her.folder / 'info.yaml'}")
    say(f"Then: heartline chat --character {shlex.quote(her.id)}")
