"""Separates a model's answer from the thinking that some models write into it."""

import json
import re
from typing import Any

_TAGS = [f"<{slash}{name}>" for name in ("think", "thinking", "thought") for slash in ("", "/")]
_TAG = re.compile("|".join(_TAGS), re.IGNORECASE)
_CLOSING_TAG = re.compile("|".join(tag for tag in _TAGS if "/" in tag), re.IGNORECASE)
_OBJECT_START = re.compile(r'(\{)\s*["}]')
_FENCED_START = re.compile(r"```(?:json)?[ \r]*\n\s*(\{)", re.IGNORECASE)


class ThinkingFilter:
    """Passes on streamed text less its thinking and outer whitespace, however it is cut up."""

    def __init__(self) -> None:
        self._answer: list[str] = []
        self._thinking = False
        self._undecided = ""
        self._space = ""

    @property
    def answer(self) -> str:
        return "".join(self._answer)

    def feed(self, text: str, *, last: bool = False) -> str:
        """The text that can be shown now."""
        text, shown, start = self._undecided + text, "", 0
        for tag in _TAG.finditer(text):
            shown += self._show(text[start : tag.start()])
            start, closing = tag.end(), tag[0].startswith("</")
            if closing and not self._thinking:
                # The chat template opened the block. What was shown is at least not kept.
                self._answer.clear()
            self._thinking = not closing
        cut = text.rfind("<", start)
        if last or cut < 0 or not any(tag.startswith(text[cut:].lower()) for tag in _TAGS):
            cut = len(text)
        self._undecided = text[cut:]
        return shown + self._show(text[start:cut])

    def _show(self, text: str) -> str:
        if self._thinking:
            return ""
        text = self._space + text if self._answer else text.lstrip()
        shown = text.rstrip()
        self._space = text[len(shown) :]
        if shown:
            self._answer.append(shown)
        return shown


def json_answer(text: str) -> dict[str, Any] | None:
    """The JSON object in a raw answer, past any thinking, code fence and remarks."""
    closing = _CLOSING_TAG.search(text)
    if _TAG.match(text.lstrip()):
        return _object_in(text[closing.end() :])[0] if closing else None
    answer, end = _object_in(text)
    # A tag inside the object is the user's words. One after it ends thinking that the template opened.
    closing = _CLOSING_TAG.search(text, end)
    return _object_in(text[closing.end() :])[0] if closing else answer


def _object_in(text: str) -> tuple[dict[str, Any] | None, int]:
    """The fenced object or else the first, and where it ends."""
    start = _FENCED_START.search(text) or _OBJECT_START.search(text)
    try:
        return json.JSONDecoder(strict=False).raw_decode(text, start.start(1)) if start else (None, 0)
    except (ValueError, RecursionError):
        return None, 0
