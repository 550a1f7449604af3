"""What she knows about the user, and the user's plans."""

from typing import Annotated

import typer

from heartline.cli.options import CharacterOption, UserOption
from heartline.cli.output import say
from heartline.cli.view import View, viewing
from heartline.inputs import DEFAULT_USER

app = typer.Typer(rich_markup_mode=None)

IdArgument = Annotated[str, typer.Argument(metavar="id", help="As 'facts' shows it.")]
TextArgument = Annotated[list[str], typer.Argument(help="A whole sentence.")]


@app.callback(invoke_without_command=True)
def facts(context: typer.Context, character: CharacterOption = None, user: UserOption = DEFAULT_USER) -> None:
    """List and change what she knows about you."""
    if context.invoked_subcommand is None:
        current(character, user)
    # The options may also stand before the subcommand.
    context.default_map = {str(context.invoked_subcommand): {"character": character, "user": user}}


@app.command("list")
def current(character: CharacterOption = None, user: UserOption = DEFAULT_USER) -> None:
    """What is true now."""
    with viewing(character, user) as view:
        _show(view, history=False)


@app.command()
def history(character: CharacterOption = None, user: UserOption = DEFAULT_USER) -> None:
    """With what has stopped being true."""
    with viewing(character, user) as view:
        _show(view, history=True)


@app.command()
def add(text: TextArgument, character: CharacterOption = None, user: UserOption = DEFAULT_USER) -> None:
    """Tell her a fact. No model will change it."""
    with viewing(character, user) as view:
        view.facts([view.her.add_fact(" ".join(text), user=user)])


@app.command()
def correct(
    fact_id: IdArgument,
    text: TextArgument,
    character: CharacterOption = None,
    user: UserOption = DEFAULT_USER,
) -> None:
    """Replace a fact. The old one stays in the history."""
    with viewing(character, user) as view:
        view.facts([view.her.correct_fact(fact_id, " ".join(text), user=user)])


@app.command()
def pin(fact_id: IdArgument, character: CharacterOption = None, user: UserOption = DEFAULT_USER) -> None:
    """Put a fact in every prompt."""
    with viewing(character, user) as view:
        view.facts([view.her.pin_fact(fact_id, user=user)])


@app.command()
def unpin(fact_id: IdArgument, character: CharacterOption = None, user: UserOption = DEFAULT_USER) -> None:
    """Let a pinned fact come and go like the others."""
    with viewing(character, user) as view:
        view.facts([view.her.pin_fact(fact_id, False, user=user)])


@app.command()
def remove(fact_id: IdArgument, character: CharacterOption = None, user: UserOption = DEFAULT_USER) -> None:
    """Drop a fact or a plan, and keep the message behind it."""
    with viewing(character, user) as view:
        before = {fact.id for fact in view.her.facts(user=user)}
        view.her.remove_fact(fact_id, user=user)
        say(view.labels("removed"))
        if revived := [fact for fact in view.her.facts(user=user) if fact.id not in before]:
            view.heading("revived")
            view.facts(revived)


def plans(character: CharacterOption = None, user: UserOption = DEFAULT_USER) -> None:
    """List the plans that she has noted."""
    with viewing(character, user) as view:
        view.plans(found := view.her.plans(user=user))
        if not found:
            view.empty("no_plans")


def _show(view: View, *, history: bool) -> None:
    view.facts(found := view.her.facts(user=view.user, history=history))
    if not found:
        view.empty("no_facts")
