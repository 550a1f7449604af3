"""Line breaks for text that is still arriving. A terminal would break in the middle of a word."""

import re
from collections.abc import Iterable, Iterator

from rich.cells import cell_len

# An alphabetic word, or any other character with the Chinese punctuation that may not begin a line.
_PIECE = re.compile(r"[!-~\u00a1-\u2027]+|\s|.[，。！？、；：）」』”…]*")


def wrapped(chunks: Iterable[str], width: int, column: int = 0) -> Iterator[str]:
    """`column` is where the first line begins. Only the last word is held back."""
    for piece in _pieces(chunks, width):
        size = cell_len(piece)
        if piece == "\n":
            column = 0
        elif column and column + size > width:
            piece = piece.strip()
            piece, column = f"\n{piece}", cell_len(piece)
        else:
            column += size
        yield piece


def _pieces(chunks: Iterable[str], longest: int) -> Iterator[str]:
    held = ""
    try:
        for chunk in chunks:
            *whole, held = _PIECE.findall(held + chunk) or [""]
            if len(held) > longest:
                whole, held = [*whole, held], ""
            yield from whole
    except Exception:
        yield held
        raise
    yield held
