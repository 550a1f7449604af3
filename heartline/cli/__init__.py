"""The `heartline` command. Its modules import anything heavy inside the command that needs it."""

import os
import signal
import sys

from heartline.cli.output import prepare_streams, tell
from heartline.errors import HeartlineError

INTERRUPTED = 130
MISUSED = 2


def main() -> None:
    """Whatever goes wrong ends in one line on standard error, and a status other than 0."""
    prepare_streams()
    try:
        status = _run()
    except KeyboardInterrupt:
        status = INTERRUPTED
    # From here on there is nothing to tidy, and Ctrl-C would only print a traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if status == INTERRUPTED:
        tell("Interrupted.")
        # Every write is a transaction, so there is no need to wait for a download or a model's thread.
        os._exit(status)
    sys.exit(status)


def _run() -> int:
    import typer

    from heartline.cli.app import app

    try:
        return app(sys.argv[1:] or ["--help"], prog_name="heartline", standalone_mode=False) or 0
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
