"""The server's keys."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from heartline.cli.options import UserOption
from heartline.cli.output import one_line, say, tell
from heartline.errors import InputError
from heartline.inputs import DEFAULT_USER

if TYPE_CHECKING:
    from heartline.server.keys import Keys

app = typer.Typer(help="Make, list and revoke the server's keys.", rich_markup_mode=None)


@app.command()
def add(
    user: UserOption = DEFAULT_USER,
    front_end: Annotated[bool, typer.Option("--front-end", help="It may name any user.")] = False,
    owner: Annotated[
        bool, typer.Option("--owner", help="It may name any user, and change settings and characters.")
    ] = False,
) -> None:
    """Make a key and print it, once."""
    if owner and front_end:
        raise InputError("Give --owner or --front-end, not both.")
    store = _store()
    first = not store.exist()
    key, secret = store.add("owner" if owner else "front-end" if front_end else "user", user)
    say(secret)
    tell(f"This is the {key.role} key {key.id}, for the user {key.user!r}. It cannot be shown again.")
    if first:
        tell("From now on the server asks everyone for a key, on this machine too.")


@app.command("list")
def list_keys() -> None:
    """Show each key's id, role, date and user."""
    found = _store().all()
    for key in found:
        say(f"{key.id}  {key.role:9}  {key.made:%Y-%m-%d}  {one_line(key.user)}")
    if not found:
        tell("There are no keys. 'heartline keys add' makes one.")


@app.command()
def revoke(id_: Annotated[str, typer.Argument(metavar="ID", help="From 'heartline keys list'.")]) -> None:
    """End a key. A running server refuses it from the next request."""
    key = _store().revoke(id_)
    tell(f"Revoked the {key.role} key {key.id} of the user {key.user!r}.")


def _store() -> Keys:
    from heartline.server.keys import Keys
    from heartline.settings import load_settings

    return Keys(load_settings().home)
