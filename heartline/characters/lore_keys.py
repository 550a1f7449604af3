"""Does a lore key occur in a text?"""

import logging
import math
import re
import time
import unicodedata
from functools import lru_cache

import regex

from heartline.language import HAN

MAX_PATTERN_LENGTH = 1000
MAX_PATTERN_REPEATS = 10_000
SECONDS_PER_PATTERN = 0.02
SECONDS_PER_TURN = 0.1

_WRITTEN_AS_PATTERN = re.compile(r"/(.+)/([dgimsuvy]*)", re.DOTALL)
_FLAGS = {"i": regex.IGNORECASE, "m": regex.MULTILINE, "s": regex.DOTALL}
# Han, kana, Hangul and Thai put no spaces round a word, so each of their characters is a boundary.
_LETTER = re.compile(f"[^\\W{HAN}\u3040-\u30ff\uac00-\ud7af\u0e00-\u0e7f]")

log = logging.getLogger("heartline")


def is_pattern(key: str) -> bool:
    return key.startswith("/") and _WRITTEN_AS_PATTERN.fullmatch(key) is not None


@lru_cache(maxsize=4096)
def compile_pattern(key: str) -> "regex.Pattern[str] | None":
    """A key written as JavaScript's /pattern/flags; None if it is invalid or too large."""
    written = _WRITTEN_AS_PATTERN.fullmatch(key)
    if not written or len(key) > MAX_PATTERN_LENGTH:
        return None
    body, letters = written.groups()
    # Compiling unrolls counted repeats, and has no time limit of its own. Verbose mode could hide them.
    repeats = math.prod(max(1, int(count)) for count in re.findall(r"\{(\d+)", body))
    if repeats > MAX_PATTERN_REPEATS or re.search(r"\(\?[a-zA-Z0-9]*x", body):
        return None
    flags = sum(_FLAGS.get(letter, 0) for letter in set(letters))
    if not set(letters) & {"u", "v"}:
        body = re.sub(r"(?<!\\)\\[bB]", lambda edge: f"(?a:{edge[0]})", body)
    try:
        return regex.compile(body.replace("[^]", r"[\s\S]"), flags)
    except (regex.error, RecursionError, ValueError, KeyError):
        return None


class KeyMatcher:
    """Serves one turn, whose patterns share one allowance of time."""

    def __init__(self) -> None:
        self._seconds_left = SECONDS_PER_TURN
        self._folded: dict[str, str] = {}

    def occurs(self, key: str, text: str, *, case_sensitive: bool, whole_words: bool) -> bool:
        if is_pattern(key):
            return self._matches(key, text)
        if not case_sensitive:
            if text not in self._folded:
                self._folded[text] = _fold(text)
            key, text = _fold(key), self._folded[text]
        start = text.find(key)
        while whole_words and start >= 0 and (_joined(text, start) or _joined(text, start + len(key))):
            start = text.find(key, start + 1)
        return start >= 0

    def _matches(self, key: str, text: str) -> bool:
        pattern = compile_pattern(key)
        if pattern is None or self._seconds_left <= 0:
            return False
        began = time.perf_counter()
        try:
            return pattern.search(text, timeout=SECONDS_PER_PATTERN) is not None
        except TimeoutError:
            _warn_slow(key)
            return False
        finally:
            self._seconds_left -= time.perf_counter() - began


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _joined(text: str, position: int) -> bool:
    return position > 0 and bool(_LETTER.match(text, position - 1) and _LETTER.match(text, position))


@lru_cache(maxsize=256)
def _warn_slow(key: str) -> None:
    """Once for each key, not on every turn."""
    log.warning("The lore key %.60r took too long to match, and was skipped.", key)
