"""Saving an endpoint in the settings file. Its key is never an argument, which a shell would record."""

import os
import sys
from typing import Annotated, Literal

import typer

from heartline.cli.output import read_line, say, tell

RoleOption = Annotated[
    Literal["chat", "helper", "embedding"], typer.Option("--for", help="Which model it is.")
]


def connect(
    url: Annotated[str, typer.Argument(help="An OpenAI-compatible address, usually ending in /v1.")],
    model: Annotated[str, typer.Argument(help="The model's name there.")],
    role: RoleOption = "chat",
) -> None:
    """Use a provider's model. The key is asked for, or read from a pipe."""
    from getpass import getpass

    from heartline.inputs import MAX_NAME, checked_text
    from heartline.settings import load_settings

    url, model = checked_text(url, "address", 2000), checked_text(model, "model's name", MAX_NAME)
    load_settings(**_named(role, base_url=url))  # A wrong address is refused before the key is asked for.
    key = getpass("API key (hidden; Enter if there is none): ") if sys.stdin.isatty() else read_line() or ""
    _save(_named(role, base_url=url, model=model, api_key=key.strip() or None))
    say(f"What you tell her will now be sent to {url}. 'heartline doctor' tries it.")


def disconnect(role: RoleOption = "chat") -> None:
    """Remove a saved provider and its key."""
    _save(_named(role, base_url=None, model=None, api_key=None))


def _named(role: str, **values: str | None) -> dict[str, str | None]:
    return {name if role == "chat" else f"{role}_{name}": value for name, value in values.items()}


def _save(values: dict[str, str | None]) -> None:
    from heartline.settings import load_settings, save_settings

    say(f"Saved {save_settings(load_settings().home, **values)}")
    if overriding := [variable for name in values if os.environ.get(variable := f"HEARTLINE_{name.upper()}")]:
        tell(f"The environment overrides it with {', '.join(overriding)}.")
