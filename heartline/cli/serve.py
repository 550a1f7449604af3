"""Starting the server."""

from typing import Annotated

import typer

from heartline.cli.options import CharacterOption, UserOption, opened
from heartline.cli.output import say
from heartline.inputs import DEFAULT_USER


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 picks a free one.")] = 8321,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Any address but this machine's own needs keys.")
    ] = "127.0.0.1",
    character: CharacterOption = None,
    user: UserOption = DEFAULT_USER,
) -> None:
    """Start the web page and the OpenAI-compatible endpoint."""
    from heartline.companion import Companion
    from heartline.server.listening import run

    def announce(url: str) -> None:
        say(f"Her page:      {url}\nFor chat apps: {url}/v1")

    with opened(character) as her:
        again = character if character in (None, her.character.id) else her.character.folder
        run(her, lambda: Companion(again), host=host, port=port, user=user, announce=announce)
