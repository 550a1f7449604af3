"""Every command, in the order in which --help lists them."""

from typing import Annotated

import typer

from heartline.cli import (
    characters,
    chat,
    connect,
    diary,
    facts,
    forget,
    keys,
    mood,
    postgres,
    serve,
    transfer,
    upkeep,
)

app = typer.Typer(
    help="A companion character who remembers on a timeline and has moods. Begin with 'heartline chat'.",
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # Rich would double the time that --help takes.
)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"heartline {version('heartline')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


app.command()(chat.chat)
app.command()(diary.recall)
app.command()(diary.topics)
app.command()(mood.mood)
app.add_typer(facts.app, name="facts")
app.command()(facts.plans)
app.command()(diary.alias)
app.command()(diary.undo)
app.command()(diary.redo)
app.command()(forget.forget)
app.command()(characters.characters)
app.command()(characters.new)
app.command()(connect.connect)
app.command()(connect.disconnect)
app.command()(upkeep.doctor)
app.command()(upkeep.catch_up)
app.command()(upkeep.backup)
app.command()(postgres.copy_to_postgres)
app.command()(serve.serve)
app.add_typer(keys.app, name="keys")
app.command("import")(transfer.import_)
app.command()(transfer.export)
app.command()(transfer.extract_facts)
