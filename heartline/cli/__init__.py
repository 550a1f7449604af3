"""The `heartline` command. Its modules import anything heavy inside the command that needs it."""

import atexit
import gc
import os
import signal
import sys

INTERRUPTED = 130


def main() -> None:
    try:
        from heartline.cli.run import run  # Ctrl-C may come during the imports too.

        status = run()
    except KeyboardInterrupt:
        status = INTERRUPTED
    # From here on there is nothing to tidy, and Ctrl-C would only print a traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if status == INTERRUPTED:
        print("Interrupted.", file=sys.stderr, flush=True)
        # Every write is a transaction, so there is no need to wait for a download or a model's thread.
        os._exit(status)
    # All is closed by now, and Python would spend a second looking for cycles among the imports.
    atexit.register(gc.freeze)
    sys.exit(status)
