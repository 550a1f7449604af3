"""The chat at a terminal. What is typed is kept for the Up key in memory only."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import WordCompleter
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.patch_stdout import patch_stdout
from rich.cells import cell_len

from heartline.characters.greetings import greetings
from heartline.cli.output import console, held_notices, is_yes, plain, say, tell, waiting
from heartline.cli.slash import COMMANDS, respond
from heartline.cli.talk import Talk
from heartline.cli.view import quoted
from heartline.cli.wrap import wrapped
from heartline.companion import Companion
from heartline.errors import HeartlineError
from heartline.prompts.mood import mood_name

TURNS_REPLAYED = 3


class TerminalTalk(Talk):
    def __init__(self, her: Companion, user: str, thread: str) -> None:
        super().__init__(her, user, thread)
        self._prompt = PromptSession[str](
            [("bold ansicyan", f"{self.labels('you')} › ")],
            completer=WordCompleter([f"/{name}" for name in COMMANDS], sentence=True),
            complete_while_typing=False,
            reserve_space_for_menu=0,
            key_bindings=_keys(),
        )

    def run(self) -> None:
        say(self.labels("loading"), "dim")
        self.load()
        self._open()
        with suppress(KeyboardInterrupt):
            self.nudge()
        while not self.over:
            try:
                self._exchange()
            except HeartlineError as error:
                tell(error)
            except KeyboardInterrupt:
                print()
        with held_notices(), waiting(self.labels("closing")):
            self.her.close()

    def send(self, text: str, replacing: str | None = None) -> None:
        try:
            super().send(text, replacing)
        except KeyboardInterrupt:
            print(end="\r", flush=True)  # Over the ^C that the terminal echoed.
            tell(self.labels("stopped"))

    def speak(self, chunks: Iterable[str]) -> None:
        super().speak(self._dressed(iter(chunks)))

    def ask(self, question: str) -> bool:
        with suppress(EOFError, KeyboardInterrupt), patch_stdout():
            return is_yes(PromptSession[str]().prompt(f"{question} [y/N] "))
        return False

    def reword(self, message: str) -> str:
        return self._read(plain(message)) or ""

    def _open(self) -> None:
        say(f"\n{self.view.name}{self._mood()}", "bold magenta")
        say(f"{self.labels('opening')}\n", "dim")
        turns = self.her.history(user=self.user, thread=self.thread, limit=TURNS_REPLAYED)
        for turn in turns:
            for speaker, text in (self.labels("you"), turn.message), (self.view.name, turn.reply):
                if text:
                    say(f"{speaker} › {quoted(text)}", "dim")
        if turns and turns[-1].reply is None:
            say(self.labels("unanswered"), "dim")
        has_choice = len(greetings(self.her.character)) > 1
        if not turns and (has_choice or not self.her.threads(user=self.user, limit=1)):
            self.greet()

    def _exchange(self) -> None:
        print()
        line = self._read()
        if line is None:
            self.over = True
        elif line.strip():
            respond(self, line)

    def _read(self, draft: str = "") -> str | None:
        """None for Ctrl-D, or for Ctrl-C on an empty line. Notices appear above what is being typed."""
        if _ctrl_d_waits():
            return None
        try:
            with patch_stdout():
                return self._prompt.prompt(default=draft)
        except EOFError:
            return None
        except KeyboardInterrupt:
            return "" if self._prompt.default_buffer.text else None

    def _dressed(self, chunks: Iterator[str]) -> Iterator[str]:
        """Her name comes with her first word, and her mood after her last."""
        with waiting(""):
            first = next(chunks, "")
        line, width = f"{self.view.name} › ", console().width - 1
        say(line, "bold magenta", end="")
        for piece in wrapped(map(plain, chain([first], chunks)), width, cell_len(line)):
            line = (line + piece).rpartition("\n")[2]
            yield piece
        mood = self._mood()
        say(mood if cell_len(line + mood) <= width else f"\n{mood}", "dim", end="")

    def _mood(self) -> str:
        if not self.her.character.settings.mood:
            return ""
        return f"  ({mood_name(self.her.mood(user=self.user), self.labels.language)})"


def _ctrl_d_waits() -> bool:
    """Typed while she was loading or speaking, it is an empty read, which the next prompt would lose."""
    if sys.platform == "win32":
        return False
    import fcntl
    import select
    import termios

    ready = select.select([sys.stdin], [], [], 0)[0]
    return bool(ready) and not any(fcntl.ioctl(sys.stdin, termios.FIONREAD, bytes(4)))


def _keys() -> KeyBindings:
    keys = KeyBindings()

    @keys.add("escape", "enter")
    def new_line(event: KeyPressEvent) -> None:
        event.current_buffer.insert_text("\n")

    return keys
