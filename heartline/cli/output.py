"""Results go to standard output, and all else to standard error. Text is never read as markup or escapes."""

from __future__ import annotations

import io
import logging
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from heartline.errors import InputError

if TYPE_CHECKING:
    from rich.console import Console

# Control characters other than tab and newline, and the marks that reorder a line.
_CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def plain(text: object) -> str:
    """What is safe to send to a terminal."""
    return _CONTROLS.sub("", str(text))


def one_line(text: object) -> str:
    return " ".join(plain(text).split())


def say(text: object = "") -> None:
    """A result."""
    print(plain(text), flush=True)


def tell(text: object) -> None:
    """A notice or an error."""
    print(one_line(text), file=sys.stderr, flush=True)


def confirm(question: str, *, yes: bool) -> bool:
    """`yes` is the --yes option. The answer may come from a pipe."""
    if yes:
        return True
    print(f"{one_line(question)} [y/N] ", end="", file=sys.stderr, flush=True)
    answer = sys.stdin.readline()
    if not answer.endswith("\n") or not sys.stdin.isatty():
        print(file=sys.stderr)
    if not answer:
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


class Notices(logging.Handler):
    """The library's warnings, each as one line."""

    def emit(self, record: logging.LogRecord) -> None:
        tell(record.getMessage())


def prepare_streams() -> None:
    """Pipes and files are UTF-8, whatever the locale."""
    for stream, encoding in (sys.stdin, "utf-8-sig"), (sys.stdout, "utf-8"), (sys.stderr, "utf-8"):
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding=encoding, errors="strict" if stream is sys.stdin else "replace")
    log = logging.getLogger("heartline")
    log.handlers, log.propagate = [Notices(logging.WARNING)], False
