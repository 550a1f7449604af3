"""From a text to its spans: choose the grammars, read the phrases and place each on the calendar."""

import re
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from importlib import import_module
from string import ascii_lowercase

from heartline.timewords.periods import Period
from heartline.timewords.phrases import read_phrases
from heartline.timewords.placing import Placer
from heartline.timewords.rules import Grammar, scan
from heartline.timewords.spelling import simplify
from heartline.timewords.tense import Tense

_WORD = re.compile("[a-z]+")
_LETTERS = set(ascii_lowercase)


@dataclass(frozen=True, slots=True)
class Span:
    """From `start` up to but not including `end`. A soft span comes from vague words such as "lately"."""

    start: datetime
    end: datetime
    text: str
    soft: bool = False


def find_times(text: str, now: datetime, *, ahead: bool = False) -> list[Span]:
    """The times that a text names, earliest first, in the zone of `now`.

    An ambiguous date is the latest past one, unless its sentence looks ahead or `ahead` is set.
    """
    plain = simplify(text)
    words = _WORD.findall(plain)
    grammar, all_cues, tables_of = _grammar(not plain.isascii(), bool(words))
    cues = all_cues.intersection(plain)
    if words:
        cues = (cues - _LETTERS) | all_cues.intersection(words)
    if not cues:
        return []
    cued = {number for cue in cues for number in tables_of[cue]}
    tokens = scan(plain, map(grammar.tables.__getitem__, sorted(cued)))
    if not tokens:
        return []
    spans: dict[Period, Span] = {}
    for period, first, last in Placer(now, Tense(plain, grammar), ahead).periods(read_phrases(plain, tokens)):
        if period not in spans:
            spans[period] = Span(
                *period, text[first.start : last.end].strip(), first.head.soft or last.head.soft
            )
    return [spans[period] for period in sorted(spans)]


@cache
def _grammar(chinese: bool, english: bool) -> tuple[Grammar, frozenset[str], dict[str, list[int]]]:
    """The grammar, its cues and each cue's tables. A language is loaded when a text first needs it."""
    names = ["digits"] + ["chinese"] * chinese + ["english"] * english
    parts: list[Grammar] = [import_module(f"heartline.timewords.{name}").GRAMMAR for name in names]
    grammar = Grammar(
        [table for part in parts for table in part.tables],
        ahead="|".join(part.ahead for part in parts[1:]),
        behind="|".join(part.behind for part in parts[1:]),
        habit="|".join(part.habit for part in parts[1:]),
    )
    tables_of: dict[str, list[int]] = {}
    for number, table in enumerate(grammar.tables):
        for cue in table.cues:
            tables_of.setdefault(cue, []).append(number)
    return grammar, frozenset(tables_of), tables_of
