"""What the words round a phrase say of it: that it is past, still to come, or a habit."""

import re
from dataclasses import dataclass
from functools import cache

from heartline.timewords.rules import Grammar

_SENTENCE_END = re.compile(r"[。!?;\n]|\. ")
_CLAUSE_END = re.compile(r"[。!?;\n,]|\. | but ")
_REACH = 60  # characters read on each side of a phrase, which keeps the time linear


@dataclass(slots=True)
class Tense:
    text: str
    grammar: Grammar

    def direction(self, start: int, end: int) -> int:
        """1 if the clause, or failing that the sentence, looks ahead; -1 if it looks back; else 0."""
        read = ""
        for boundary in (_CLAUSE_END, _SENTENCE_END):
            if (words := self._around(start, end, boundary)) != read:
                if _pattern(self.grammar.behind).search(words):
                    return -1
                if _pattern(self.grammar.ahead).search(words):
                    return 1
            read = words
        return 0

    def is_past(self, start: int, end: int) -> bool:
        return bool(_pattern(self.grammar.behind).search(self._around(start, end, _CLAUSE_END)))

    def is_habit(self, start: int, end: int) -> bool:
        words = self._around(start, end, _CLAUSE_END)
        return bool(_pattern(self.grammar.habit).search(words)) and not self.is_past(start, end)

    def _around(self, start: int, end: int, boundary: re.Pattern[str]) -> str:
        before = boundary.split(self.text[max(start - _REACH, 0) : start])[-1]
        after = boundary.split(self.text[end : end + _REACH], maxsplit=1)[0]
        return f"{before}@{after}"


@cache
def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text or "(?!)", re.ASCII)
