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
    grammars = [_grammar("digits")]
    if not plain.isascii():
        grammars.append(_grammar("chinese"))
    if words:
        grammars.append(_grammar("english"))
    cues = (set(plain) - _LETTERS).union(words)
    tables = [table for grammar in grammars for table in grammar.tables if not table.cues.isdisjoint(cues)]
    if not tables:
        return []
    phrases = read_phrases(plain, scan(plain, tables))
    spans: dict[Period, Span] = {}
    for period, first, last in Placer(now, Tense(plain, grammars), ahead).periods(phrases):
        soft = any(term.soft for term in first.terms + last.terms)
        spans.setdefault(period, Span(*period, text[first.start : last.end].strip(), soft))
    return [spans[period] for period in sorted(spans)]


@cache
def _grammar(name: str) -> Grammar:
    grammar: Grammar = import_module(f"heartline.timewords.{name}").GRAMMAR
    return grammar
