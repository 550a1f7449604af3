"""What the words round a phrase say of it: that it is past, still to come, or a habit."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from heartline.timewords.rules import Grammar

_SENTENCE_END = re.compile(r"[。!?;\n]|\. ")
_CLAUSE_END = re.compile(r"[。!?;\n,]|\. | but ")
_REACH = 60  # characters read on each side of a phrase, which keeps the time linear


class Tense(NamedTuple):
    text: str
    grammars: list[Grammar]

    def direction(self, start: int, end: int) -> int:
        """1 if the clause, or failing that the sentence, looks ahead; -1 if it looks back; else 0."""
        for boundary in (_CLAUSE_END, _SENTENCE_END):
            words = self._around(start, end, boundary)
            if _says(words, (grammar.behind for grammar in self.grammars)):
                return -1
            if _says(words, (grammar.ahead for grammar in self.grammars)):
                return 1
        return 0

    def is_past(self, start: int, end: int) -> bool:
        return _says(self._around(start, end, _CLAUSE_END), (grammar.behind for grammar in self.grammars))

    def is_habit(self, start: int, end: int) -> bool:
        words = self._around(start, end, _CLAUSE_END)
        return _says(words, (grammar.habit for grammar in self.grammars)) and not self.is_past(start, end)

    def _around(self, start: int, end: int, boundary: re.Pattern[str]) -> str:
        before = boundary.split(self.text[max(start - _REACH, 0) : start])[-1]
        after = boundary.split(self.text[end : end + _REACH], maxsplit=1)[0]
        return f"{before}@{after}"


def _says(words: str, patterns: Iterable[str]) -> bool:
    return any(pattern and re.search(pattern, words, re.ASCII) for pattern in patterns)
