"""The form of a grammar, and the scan that finds its terms in a text."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple, TypeVar

from heartline.timewords.terms import Term

_Choice = TypeVar("_Choice")
Terms = Term | list[Term]
# A function is given the pattern's groups, with "" for one that took no part.
Meaning = Terms | Callable[..., Terms]
Rule = tuple[str, Meaning]
NOTHING: list[Term] = []  # a lookalike: it uses up its words, so that no other rule reads them


@dataclass(slots=True)
class Token:
    start: int
    end: int
    terms: list[Term]


class Table:
    """Patterns and their meanings, compiled and tried only for a text that has one of the cues.

    A cue is a character or an English word. Where cues are common, `needs` is a second, finer test.
    """

    def __init__(self, cues: Iterable[str], rules: list[Rule], frame: str = "{}", needs: str = "") -> None:
        self.cues = frozenset(cues)
        self._rules = rules
        self._frame = frame
        self._needs = needs

    @cached_property
    def _compiled(self) -> list[tuple[re.Pattern[str], Meaning]]:
        return [(re.compile(self._frame.format(text), re.ASCII), rule) for text, rule in self._rules]

    @cached_property
    def _needed(self) -> re.Pattern[str]:
        return re.compile(self._needs, re.ASCII)

    def matches(self, text: str) -> list[tuple[re.Match[str], Meaning]]:
        found: list[tuple[re.Match[str], Meaning]] = []
        if self._needs and not self._needed.search(text):
            return found
        # Most patterns match nowhere, and `search` says so sooner than `finditer`.
        for pattern, meaning in self._compiled:
            match = pattern.search(text)
            while match:
                found.append((match, meaning))
                match = pattern.search(text, match.end())
        return found


class Grammar(NamedTuple):
    tables: list[Table]
    # Patterns for the clause round an ambiguous date, where @ stands for the date itself
    ahead: str = ""
    behind: str = ""
    habit: str = ""


# A range of code points would take two milliseconds to compile, each time that it is used.
HAN = r"(?u:[^\W\da-z])"


def any_of(words: Iterable[str]) -> str:
    """A pattern that tries the longest word first."""
    return "|".join(sorted(words, key=len, reverse=True))


def each_of(patterns: Iterable[str]) -> str:
    """A group for each pattern, tried in order. One such rule compiles far sooner than a rule for each."""
    return "|".join(f"({pattern})" for pattern in patterns)


def chosen(meanings: Iterable[_Choice], groups: Iterable[str]) -> _Choice:
    """The meaning of the one pattern of `each_of` that matched."""
    return next(meaning for meaning, group in zip(meanings, groups, strict=True) if group)


def scan(text: str, tables: Iterable[Table]) -> list[Token]:
    """Of matches that overlap the leftmost wins, then the longest, then the rule written last."""
    found: list[tuple[re.Match[str], Meaning]] = []
    for table in tables:
        found += table.matches(text)
    if len(found) > 1:
        found.reverse()
        found.sort(key=lambda pair: (pair[0].start(), -pair[0].end()))
    tokens, reached = [], 0
    for match, meaning in found:
        if match.start() >= reached:
            reached = match.end()
            terms = _terms_of(meaning, match.groups("")) if callable(meaning) else meaning
            if terms:
                tokens.append(Token(match.start(), reached, terms if isinstance(terms, list) else [terms]))
    return tokens


@lru_cache(maxsize=2048)
def _terms_of(meaning: Callable[..., Terms], groups: tuple[str, ...]) -> Terms:
    return meaning(*groups)
