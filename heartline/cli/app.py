"""Every command, in the order in which --help lists them."""

import typer

from heartline.cli import characters, serve

app = typer.Typer(
    help="A companion character who remembers on a timeline and has moods. Begin with 'heartline chat'.",
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # Rich would double the time that --help takes.
)

app.command()(characters.characters)
app.command()(characters.new)
app.command()(serve.serve)
app.add_typer(serve.keys, name="keys")
