"""The chat command: at a terminal, or with one message a line from a pipe."""

import sys

from heartline.cli.options import CharacterOption, ThreadOption, UserOption, opened, resumed
from heartline.cli.output import read_line
from heartline.inputs import DEFAULT_THREAD, DEFAULT_USER


def chat(
    thread: ThreadOption = DEFAULT_THREAD, character: CharacterOption = None, user: UserOption = DEFAULT_USER
) -> None:
    """Talk to her, at a terminal or from a pipe."""
    from heartline.cli.slash import respond
    from heartline.cli.talk import Talk

    with opened(character) as her:
        thread = resumed(her, user, thread)  # A bad name or folder is met before any download.
        if sys.stdin.isatty():
            from heartline.cli.terminal import TerminalTalk

            TerminalTalk(her, user, thread).run()
            return
        talk, heard = Talk(her, user, thread), False
        talk.load()
        talk.nudge()
        while not talk.over and (line := read_line()) is not None:
            if line.strip():
                respond(talk, line)
                heard = True
        if not heard:
            talk.view.empty("no_message")
