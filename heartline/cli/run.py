"""Whatever goes wrong ends in one line on standard error, and a status other than 0."""

import sys

import typer

from heartline.cli import INTERRUPTED
from heartline.cli.app import app
from heartline.cli.output import prepare_streams, tell, tell_in
from heartline.errors import HeartlineError

MISUSED = 2


def run() -> int:
    """The exit status."""
    prepare_streams()
    tell_in("en")
    try:
        status = app(sys.argv[1:] or ["--help"], prog_name="heartline", standalone_mode=False)
        return int(status or 0)
    except typer.Abort:
        return INTERRUPTED
    except typer.TyperException as error:
        command = getattr(getattr(error, "ctx", None), "command_path", "heartline")
        tell(f"{error.format_message()} See '{command} --help'.")
        return MISUSED
    except SystemExit as ending:
        if not isinstance(ending.__context__, BrokenPipeError):  # As Typer and Rich report it.
            raise
        tell("The output was closed.")
    except HeartlineError as error:
        tell(error)
    except OSError as error:
        tell(f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}.")
    return 1
