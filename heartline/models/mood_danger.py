"""Signs of danger in a message's words: self-harm, violence, a medical emergency."""

import re
import tomllib
from pathlib import Path
from typing import Literal, get_args

Danger = Literal["named", "hinted", "figurative"]

_SENTENCE = re.compile(r"[^.!?。\n]{1,200}")  # Text with no stops is taken a piece at a time.


class _Signs:
    """One language's patterns."""

    def __init__(self, path: Path, start: str = "") -> None:
        def compiled(*patterns: str) -> re.Pattern[str]:
            return re.compile(f"{start}(?:{'|'.join(patterns)})", re.ASCII)

        patterns = tomllib.loads(path.read_text("utf-8"))["patterns"]
        self._signs, self._hints = compiled(*patterns["signs"]), compiled(*patterns["hints"])
        self._pairs = [(compiled(first), compiled(second)) for first, second in patterns["pairs"]]
        self._harmless = re.compile("|".join(patterns["harmless"]))

    def find(self, text: str) -> Danger | None:
        """A figure of speech is taken out, and the rest of the message still counts."""
        literal, figures = self._harmless.subn(" ", text)
        if self._signs.search(literal) or any(map(self._holds_pair, _SENTENCE.findall(literal))):
            return "named"
        if self._hints.search(literal):
            return "hinted"
        return "figurative" if figures else None

    def _holds_pair(self, sentence: str) -> bool:
        return any(first.search(sentence) and second.search(sentence) for first, second in self._pairs)


class DangerWords:
    def __init__(self, data: Path) -> None:
        # Tried only where a word starts, which is several times as fast.
        self._english = _Signs(data / "danger.en.toml", start=r"\b(?=[a-z])")
        self._chinese = _Signs(data / "danger.zh.toml")

    def find(self, text: str) -> Danger | None:
        """The gravest sign in either language. `text` is normalised."""
        found = {self._english.find(text), None if text.isascii() else self._chinese.find(text)}
        return next((danger for danger in get_args(Danger) if danger in found), None)
