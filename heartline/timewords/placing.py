"""Phrases placed on the calendar: which Tuesday, which May, and where a range ends."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial

from heartline.timewords.periods import DAY, HOUR, MINUTE, Period, days_from, elapse
from heartline.timewords.phrases import Link, Phrase, narrow
from heartline.timewords.tense import Tense
from heartline.timewords.terms import Rank, occurrences

_Placed = tuple[Phrase, Period]


@dataclass(slots=True)
class Placer:
    now: datetime
    tense: Tense
    ahead: bool

    def periods(self, phrases: list[Phrase]) -> Iterator[tuple[Period, Phrase, Phrase]]:
        """Each period with its first and last phrase, which differ only in a range."""
        previous: _Placed | None = None
        for first, last in _ranges(phrases):
            if self._names_no_time(first, last):
                continue
            try:
                period = _real((self._one if first is last else self._range)(first, last, previous))
            except (ValueError, OverflowError):
                continue  # 30 February, or a year that no calendar holds
            previous = last, period
            yield period, first, last

    def _names_no_time(self, first: Phrase, last: Phrase) -> bool:
        if first.head.prospect:
            return self.tense.is_past(first.start, last.end)
        return first.head.cycle is not None and self.tense.is_habit(first.start, last.end)

    def _direction(self, first: Phrase, last: Phrase) -> int:
        if first.tail.rank is Rank.SINCE:
            return -1
        return 1 if self.ahead else self.tense.direction(first.start, last.end)

    def _one(self, phrase: Phrase, last: Phrase, previous: _Placed | None) -> Period:
        now = self.now
        if phrase.head.onward:
            return self._onward(phrase, previous)
        if phrase.head.cycle is None:
            return phrase.place(Period(now, now), now)
        direction = self._direction(phrase, last)
        if previous and (period := self._sequel(phrase, previous, direction)):
            return period
        if phrase.head.cycle == "day":
            return _time_of_day(phrase, now, direction)
        step = 1 if direction > 0 else -1
        period = _occurrence(phrase, now, step)
        if direction < 0 and phrase.head.rank is Rank.WEEKDAY and period.start.date() == now.date():
            # Of today one says "today"; but "at the weekend" may well be this one.
            return period if period.length > DAY else _occurrence(phrase, days_from(now).start - MINUTE, -1)
        if not _on_its_weekday(phrase, period):  # "Monday the 24th" may be the other 24th
            other = _occurrence(phrase, now, -step)
            return other if _on_its_weekday(phrase, other) else period
        return period

    def _onward(self, phrase: Phrase, previous: _Placed | None) -> Period:
        if previous and previous[1].length <= DAY:
            return phrase.place(previous[1], previous[1].start)
        if previous or self.tense.is_past(phrase.start, phrase.end):
            raise ValueError("it follows a day that is not known")
        return phrase.place(days_from(self.now), self.now)

    def _sequel(self, phrase: Phrase, previous: _Placed, direction: int) -> Period | None:
        """Where a phrase falls if it goes on from the day that the text last named."""
        before, its_period = previous
        head, day = phrase.head, its_period.start
        if its_period.length > DAY:
            return None
        if head.cycle == "day":  # 昨天上午去了医院，下午在家
            return phrase.place(days_from(day), self.now)
        period = _occurrence(phrase, day, 1)
        if period.start <= day and period.length <= DAY:  # "tomorrow is Friday" names one day
            return period
        # 下周二出发，周五回来
        shorter = before.head.rank < head.rank and before.term(head.rank)
        listed = phrase.link is Link.LIST and direction > 0
        in_tense = direction == 0 or (direction > 0) == (period.start > self.now)
        return period if (shorter or listed) and in_tense and head.cycle != "year" else None

    def _range(self, first: Phrase, last: Phrase, previous: _Placed | None) -> Period:
        """The end that says less takes its bearings from the other."""
        opening, closing = first.head, last.head
        fuller = closing.rank < opening.rank and last.term(opening.rank)
        if opening.rank is Rank.WEEKDAY and last.term(Rank.DAY):  # from Friday to Tuesday, July 22
            fuller = False
        if (
            opening.cycle
            and not closing.onward
            and (fuller or (closing.anchored and opening.cycle == "year"))
        ):
            end = self._one(last, last, previous)
            start = _before(first, end)
        else:
            start = self._one(first, last, previous)
            if opening.cycle == "year" and closing.cycle:
                begun = _occurrence(first, self.now, -1)
                if _after(last, begun.start).end > self.now:  # it is under way
                    start = begun
            end = _after(last, start.start) if closing.cycle else self._one(last, last, (first, start))
            if opening.cycle not in (None, "day") and end.end <= start.start:  # from the 25th to yesterday
                start = _before(first, end)
        if end.end <= start.start:
            start, end = end, start
        return Period(start.start, end.start if last.tail.rank is Rank.CLOCK else end.end)


def _ranges(phrases: list[Phrase]) -> list[tuple[Phrase, Phrase]]:
    pairs: list[tuple[Phrase, Phrase]] = []
    for phrase in phrases:
        if phrase.link is Link.RANGE and pairs[-1][0] is pairs[-1][1]:
            pairs[-1] = pairs[-1][0], phrase
        else:
            pairs.append((phrase, phrase))
    return pairs


def _occurrence(phrase: Phrase, near: datetime, step: int) -> Period:
    """The latest that has begun (-1), or the first that is not over (1)."""
    # In "a week from Friday" it is the Friday that is nearest.
    base = phrase.wider_than(Rank.SHIFT) if phrase.term(Rank.SHIFT) else phrase.ordered
    for period in occurrences(partial(narrow, base), phrase.head.cycle or "year", near, step):
        if period.end > near if step > 0 else period.start <= near:
            return narrow(phrase.ordered[len(base) :], period, near)
    raise ValueError("it never comes round")


def _before(phrase: Phrase, end: Period) -> Period:
    if phrase.head.rank is Rank.CLOCK:
        return phrase.place(Period(end.start - 12 * HOUR, end.start - MINUTE), end.start)
    return _occurrence(phrase, end.end - MINUTE, -1)


def _after(phrase: Phrase, moment: datetime) -> Period:
    if phrase.head.rank is Rank.CLOCK:  # after 20:30, "ten" is 22:00
        return phrase.place(Period(moment + MINUTE, moment + DAY), moment)
    return _occurrence(phrase, moment, 1)


def _time_of_day(phrase: Phrase, now: datetime, direction: int) -> Period:
    """Today's, unless the tense rules that out."""
    today = phrase.place(days_from(now), now)
    if direction > 0 and today.end <= now:
        return _after(phrase, now)
    if direction < 0 and today.start > now:
        return _occurrence(phrase, now, -1)
    return today


def _on_its_weekday(phrase: Phrase, period: Period) -> bool:
    weekday = phrase.term(Rank.WEEKDAY)
    if weekday is None or phrase.term(Rank.DAY) is None:
        return True
    named = weekday.place(days_from(period.start), period.start)
    return named.start <= period.start < named.end


def _real(period: Period) -> Period:
    """Move times that daylight saving skips onto the clock, and leave no period empty."""
    start, end = period
    if start.tzinfo is None and start < end:
        return period
    if end < start - HOUR:
        raise ValueError("it ends before it starts")
    start, end = elapse(start, timedelta(0)), elapse(end, timedelta(0))
    while end <= start:
        end = elapse(end, HOUR)
    return Period(start, end)
