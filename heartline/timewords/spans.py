"""From a text to its spans: choose the grammars, read the phrases and place each on the calendar."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache
from importlib import import_module

from heartline.timewords.periods import DAY, HOUR, MINUTE, Period, days_from, elapse
from heartline.timewords.phrases import Link, Phrase, read_phrases
from heartline.timewords.rules import Grammar, scan
from heartline.timewords.spelling import simplify
from heartline.timewords.terms import Rank, occurrences

_WORD = re.compile("[a-z]+")
_SENTENCE_END = re.compile(r"[。!?;\n]|\. ")
_CLAUSE_END = re.compile(r"[。!?;\n,]|\. | but ")
_CLAUSE_REACH = 60  # characters read on each side of a phrase, which keeps the time linear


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
    cues = {*plain, *words}
    tables = [table for grammar in grammars for table in grammar.tables if not table.cues.isdisjoint(cues)]
    if not tables:
        return []
    phrases = read_phrases(plain, scan(plain, tables))
    spans: dict[Period, Span] = {}
    for period, first, last in _Placer(plain, now, ahead, grammars).periods(phrases):
        soft = any(term.soft for term in first.terms + last.terms)
        spans.setdefault(period, Span(*period, text[first.start : last.end].strip(), soft))
    return [spans[period] for period in sorted(spans)]


@cache
def _grammar(name: str) -> Grammar:
    grammar: Grammar = import_module(f"heartline.timewords.{name}").GRAMMAR
    return grammar


@dataclass(slots=True)
class _Placer:
    text: str
    now: datetime
    ahead: bool
    grammars: list[Grammar]

    def periods(self, phrases: list[Phrase]) -> Iterator[tuple[Period, Phrase, Phrase]]:
        previous: Period | None = None
        index = 0
        while index < len(phrases):
            first = last = phrases[index]
            index += 1
            if index < len(phrases) and phrases[index].link is Link.RANGE:
                last = phrases[index]
                index += 1
            try:
                period = self._one(first, last, previous)
                if period and first is not last:
                    period = self._range(period, first, last)
                if period:
                    previous = period
                    yield _real(period), first, last
            except (ValueError, OverflowError):
                continue  # 30 February, or a year that no calendar holds

    def _one(self, phrase: Phrase, last: Phrase, previous: Period | None) -> Period | None:
        head, now = phrase.head, self.now
        if head.prospect and self._says("behind", phrase, last, _CLAUSE_END):
            return None
        if head.cycle is None:
            return phrase.place(Period(now, now), now)
        if head.cycle != "year" and head.rank > Rank.DAY and self._says("habit", phrase, last, _CLAUSE_END):
            return None
        on_one_day = previous if previous and previous.length <= DAY else None
        if head.cycle == "day":
            if on_one_day:  # 昨天上午去了医院，下午在家
                return phrase.place(days_from(on_one_day.start), now)
            return self._time_of_day(phrase, last)
        if on_one_day:  # "tomorrow is Friday" names one day
            same = _occurrence(phrase, on_one_day.start, 1)
            if same.start <= on_one_day.start and same.length <= 2 * DAY:
                return same if same.length <= DAY else None
        return _occurrence(phrase, now, 1 if self._direction(phrase, last) > 0 else -1)

    def _time_of_day(self, phrase: Phrase, last: Phrase) -> Period:
        """Today's, unless the tense rules that out."""
        today = phrase.place(days_from(self.now), self.now)
        direction = self._direction(phrase, last)
        if direction > 0 and today.end <= self.now:
            return _after(phrase, self.now)
        if direction < 0 and today.start > self.now:
            return _occurrence(phrase, self.now, -1)
        return today

    def _range(self, start: Period, first: Phrase, last: Phrase) -> Period:
        """An end that is ambiguous takes its bearings from the other one."""
        if last.head.cycle:
            end = _after(last, start.start)
        else:
            end = last.place(start, self.now)
            if first.head.cycle and first.head.cycle != "day":
                start = _occurrence(first, end.end - MINUTE, -1)
        if end.end <= start.start:
            start, end = end, start
        return Period(start.start, end.start if last.tail.rank is Rank.CLOCK else end.end)

    def _direction(self, first: Phrase, last: Phrase) -> int:
        """1 if the words round the phrase look ahead, -1 if they look back, else 0."""
        if first.tail.rank is Rank.SINCE:
            return -1
        if self.ahead:
            return 1
        for boundary in (_CLAUSE_END, _SENTENCE_END):
            if self._says("behind", first, last, boundary):
                return -1
            if self._says("ahead", first, last, boundary):
                return 1
        return 0

    def _says(self, kind: str, first: Phrase, last: Phrase, boundary: re.Pattern[str]) -> bool:
        before = boundary.split(self.text[max(first.start - _CLAUSE_REACH, 0) : first.start])[-1]
        after = boundary.split(self.text[last.end : last.end + _CLAUSE_REACH])[0]
        patterns = (getattr(grammar, kind) for grammar in self.grammars)
        return any(pattern and re.search(pattern, f"{before}@{after}", re.ASCII) for pattern in patterns)


def _occurrence(phrase: Phrase, near: datetime, step: int) -> Period:
    """The latest that has begun (-1), or the first that is not over (1)."""
    for period in occurrences(phrase.place, phrase.head.cycle or "year", near, step):
        if period.end > near if step > 0 else period.start <= near:
            return period
    raise ValueError("it never comes round")


def _after(phrase: Phrase, moment: datetime) -> Period:
    if phrase.head.rank is Rank.CLOCK:  # after 20:30, "ten" is 22:00
        return phrase.place(Period(moment + MINUTE, moment + DAY), moment)
    return _occurrence(phrase, moment, 1)


def _real(period: Period) -> Period:
    """Move times that daylight saving skips onto the clock, and leave no period empty."""
    if period.end < period.start - HOUR:
        raise ValueError("it ends before it starts")
    start, end = (elapse(moment, timedelta(0)) for moment in period)
    while end <= start:
        end = elapse(end, HOUR)
    return Period(start, end)
