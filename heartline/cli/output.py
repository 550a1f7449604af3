"""Results go to standard output, and all else to standard error. Text is never read as markup or escapes."""

from __future__ import annotations

import io
import logging
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from heartline.errors import InputError, ModelError
from heartline.inputs import MAX_MESSAGE
from heartline.language import Language
from heartline.server.chinese import with_chinese

if TYPE_CHECKING:
    from rich.console import Console

# Control characters other than tab and newline, and the marks that reorder a line.
_CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_language: Language = "en"


def plain(text: object) -> str:
    """What is safe to send to a terminal."""
    return _CONTROLS.sub("", str(text))


def one_line(text: object) -> str:
    return " ".join(plain(text).split())


def say(text: object = "", style: str = "", *, end: str = "\n") -> None:
    """A result. `style` is one of Rich's, and shows only on a terminal."""
    if style and sys.stdout.isatty():
        console().print(plain(text), style=style, end=end, soft_wrap=True)
    else:
        print(plain(text), end=end, flush=True)


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """Columns that line up, with Chinese in them too."""
    from rich.cells import cell_len, set_cell_size

    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(set_cell_size, row, widths)).rstrip() for row in rows]


def tell(text: object) -> None:
    """A notice or an error."""
    line = one_line(text)
    print(with_chinese(line) if _language == "zh" else line, file=sys.stderr, flush=True)


def tell_in(language: Language) -> None:
    """It lasts to the end of the command, since an error is told after she has been closed."""
    global _language
    _language = language


def read_line() -> str | None:
    """From standard input, or None at its end. An endless line is refused without being read."""
    try:
        line = sys.stdin.readline(MAX_MESSAGE + 1)
    except UnicodeError:
        raise InputError("The input is not UTF-8 text.") from None
    if len(line.removesuffix("\n")) > MAX_MESSAGE:
        raise InputError(f"The line is too long: the limit is {MAX_MESSAGE:,} characters.")
    return line.removesuffix("\n") if line else None


def confirm(question: str, *, yes: bool) -> bool:
    """`yes` is the --yes option. The answer may come from a pipe."""
    if yes:
        return True
    print(f"{one_line(question)} [y/N] ", end="", file=sys.stderr, flush=True)
    answer = read_line()
    if answer is None or not sys.stdin.isatty():
        print(file=sys.stderr)
    if answer is None:
        raise InputError("There was no answer, so nothing was changed. --yes answers in advance.")
    return is_yes(answer)


def is_yes(answer: str) -> bool:
    return answer.strip().lower() in ("y", "yes", "是", "好")


def console(*, stderr: bool = False) -> Console:
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


@contextmanager
def progress(title: str, total: int | None = None) -> Iterator[Callable[..., None]]:
    """A bar on standard error, if that is a terminal. Call what it yields with each amount done."""
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()
    with Progress(
        *columns,
        TimeRemainingColumn(),
        console=console(stderr=True),
        transient=True,
        redirect_stdout=False,
        disable=not sys.stderr.isatty(),
    ) as bar:
        task = bar.add_task(one_line(title), total=total)
        yield lambda amount=1: bar.advance(task, amount)


@contextmanager
def waiting(title: str) -> Iterator[None]:
    """A spinner, which leaves no trace."""
    from rich.live import Live
    from rich.spinner import Spinner
    from rich.text import Text

    spinner = Spinner("dots", Text(title, "dim"), style="dim")
    with Live(spinner, console=console(), transient=True, redirect_stdout=False, redirect_stderr=False):
        yield


class _Notices(logging.Handler):
    """The library's warnings, each as one line."""

    held: list[str] | None = None

    def emit(self, record: logging.LogRecord) -> None:
        if self.held is None:
            tell(record.getMessage())
        else:
            self.held.append(record.getMessage())


_notices = _Notices(logging.WARNING)


@contextmanager
def held_notices() -> Iterator[None]:
    """They are told afterwards, and not in the middle of her sentence."""
    held = _notices.held = []
    try:
        yield
    except ModelError:
        held.clear()  # That she can do without one model is no news when she cannot answer at all.
        raise
    finally:
        _notices.acquire()
        _notices.held = None
        _notices.release()
        for notice in held:
            tell(notice)


def prepare_streams() -> None:
    """Pipes and files are UTF-8, whatever the locale."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    if sys.stdin is None:
        sys.stdin = io.StringIO()
    elif isinstance(sys.stdin, io.TextIOWrapper) and not sys.stdin.isatty():
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="strict", newline=None)
    log = logging.getLogger("heartline")
    log.handlers, log.propagate = [_notices], False
