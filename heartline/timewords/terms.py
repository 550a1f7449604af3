"""What time words mean, in no particular language.

A term narrows a period: "May" narrows a year, "the 8th" a month and "evening" a day.
A term with no cycle, such as "yesterday", needs nothing but the clock.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import IntEnum, auto

from heartline.timewords.periods import (
    DAY,
    HOUR,
    LONGEST,
    MINUTE,
    Period,
    Unit,
    calendar_period,
    days_from,
    elapse,
    midnight,
    move,
)


class Rank(IntEnum):
    """The order in which a phrase's terms apply. A phrase has at most one of each."""

    HABIT = auto()
    YEAR = auto()
    SEASON = auto()
    MONTH = auto()
    WEEK = auto()
    PART = auto()
    DAY = auto()
    WEEKDAY = auto()
    SHIFT = auto()
    SHIFTED_WEEKDAY = auto()
    DAYPART = auto()
    CLOCK = auto()
    BOUND = auto()
    SINCE = auto()


Place = Callable[[Period, datetime], Period]


@dataclass(frozen=True, slots=True)
class Term:
    rank: Rank
    place: Place  # (the period so far, now) to a new period; ValueError if there is none
    cycle: Unit | None = None  # it comes round once in each of these
    anchored: bool = False  # it is placed by the clock alone
    weak: bool = False  # it counts only beside a term that is not weak
    soft: bool = False
    leading: bool = False  # it counts only straight before another term: "the end of"
    trailing: bool = False  # it counts only after a start: "from Friday for three days"
    onward: bool = False  # it is counted from the day that the text last named: "the next day"
    prospect: bool = False  # a mere length of time if its clause looks back: "read it in two days"


_RANK_OF: dict[Unit, Rank] = {
    "year": Rank.YEAR,
    "quarter": Rank.SEASON,
    "month": Rank.MONTH,
    "week": Rank.WEEK,
    "day": Rank.DAY,
    "hour": Rank.CLOCK,
    "minute": Rank.CLOCK,
}
_FINER: dict[Unit, Unit] = {"year": "month", "quarter": "month", "month": "week", "week": "day", "day": "day"}
_CYCLES_SEARCHED = 9  # 29 February can be eight years away


def weak(term: Term) -> Term:
    return replace(term, weak=True)


def leading(term: Term) -> Term:
    return replace(term, leading=True)


def trailing(term: Term) -> Term:
    return replace(term, trailing=True)


def soft(term: Term) -> Term:
    return replace(term, soft=True)


def prospect(term: Term) -> Term:
    return replace(term, prospect=True)


def then(first: Term, second: Term) -> Term:
    """Two steps as one term, of the first one's rank."""
    return replace(first, place=lambda within, now: second.place(first.place(within, now), now))


def habit(cycle: Unit = "year") -> Term:
    """A habit such as "every day" cancels the terms after it that come round at least as often."""
    return Term(Rank.HABIT, lambda within, _: within, cycle, weak=True, leading=True)


def occurrences(place: Place, cycle: Unit, near: datetime, step: int) -> Iterator[Period]:
    """Walk back (-1) or on (1) from `near`. Last year's winter may not be over yet."""
    for offset in range(-1 if step > 0 else 0, step * _CYCLES_SEARCHED, step):
        try:
            yield place(calendar_period(near, cycle, offset), near)
        except ValueError:
            continue


# Terms placed by the clock


def _anchored(rank: Rank, place: Callable[[datetime], Period]) -> Term:
    return Term(rank, lambda _, now: place(now), anchored=True)


NOW = weak(_anchored(Rank.CLOCK, lambda now: Period(now, now + MINUTE)))


def relative(unit: Unit, offset: int) -> Term:
    """Yesterday, this week, next year."""
    return Term(_RANK_OF[unit], lambda _, now: calendar_period(now, unit, offset), anchored=True)


def year(number: int) -> Term:
    """Two digits mean the latest such year that is at most ten years off."""

    def place(now: datetime) -> Period:
        full = number if number >= 100 else now.year + 10 - (now.year + 10 - number) % 100
        return calendar_period(now, "year", full - now.year)

    return _anchored(Rank.YEAR, place)


def away(unit: Unit, count: float) -> Term:
    """Looking back people round, so three weeks ago is that whole week. In three weeks is one day."""

    def place(now: datetime) -> Period:
        moment = move(now, unit, count)
        if LONGEST[unit] < DAY:
            slack = min(abs(count) * LONGEST[unit], HOUR) / 4 + MINUTE
            return Period(elapse(moment, -slack), elapse(moment, slack))
        if count > 0:
            return days_from(moment)
        return calendar_period(moment, _FINER[unit] if count % 1 else unit)

    return _anchored(_RANK_OF[unit], place)


def away_by(amounts: list[tuple[Unit, float]]) -> Term:
    """Two weeks and three days ago."""

    def place(now: datetime) -> Period:
        moment = now
        for unit, count in amounts[:-1]:
            moment = move(moment, unit, count)
        return last.place(Period(moment, moment), moment)

    last = away(*amounts[-1])
    return _anchored(last.rank, place)


def adjacent_day(step: int) -> Term:
    """The next day. It is soft, since the day that it follows may have been named in another message."""
    return soft(replace(then(relative("day", 0), shift("day", step)), onward=True))


def era(years: int, offset: int) -> Term:
    """This decade (10, 0) or last century (100, -1)."""

    def place(now: datetime) -> Period:
        first = calendar_period(now, "year", offset * years - now.year % years)
        return Period(first.start, move(first.start, "year", years))

    return _anchored(Rank.YEAR, place)


def century(number: int) -> Term | list[Term]:
    """The first would begin in a year 0, and 一世纪 is more often a long while."""
    return then(year(100 * (number - 1)), lasting("year", 100)) if number > 1 else []


def decade(first_year: int) -> Term:
    return then(year(first_year), lasting("year", 10))


def so_far(unit: Unit) -> Term:
    """Earlier this month."""
    return then(relative(unit, 0), SINCE)


def rest_of(unit: Unit) -> Term:
    """Later this month."""
    return _anchored(_RANK_OF[unit], lambda now: Period(midnight(now), calendar_period(now, unit).end))


def same_day(unit: Unit, count: float) -> Term:
    """Exactly a year ago."""
    return _anchored(Rank.DAY, lambda now: days_from(move(now, unit, count)))


def stretch(unit: Unit, back: float, on: float = 0) -> Term:
    """From so many units away to so many, both days included: the last three days is (-3, 0)."""

    def place(now: datetime) -> Period:
        start, end = sorted((move(now, unit, back), move(now, unit, on)))
        return Period(start, end) if LONGEST[unit] < DAY else Period(midnight(start), midnight(end) + DAY)

    return _anchored(_RANK_OF[unit], place)


def coming(unit: Unit, count: float) -> Term:
    """The next three days begin tomorrow."""
    if LONGEST[unit] < DAY:
        return stretch(unit, count)
    return then(replace(relative("day", 1), rank=_RANK_OF[unit]), lasting(unit, count))


def vague(unit: Unit, back: float, on: float = 0) -> Term:
    return soft(stretch(unit, back, on))


def neighbour(term: Term, step: int) -> Term:
    """Last summer (-1) is the latest that is over, and next summer (1) the first not yet begun."""

    def place(now: datetime) -> Period:
        for period in occurrences(term.place, term.cycle or "year", now, step):
            if period.start > now if step > 0 else period.end <= now:
                return period
        raise ValueError("it never comes round")

    return _anchored(term.rank, place)


def times_ago(term: Term, count: int) -> Term:
    """Two Fridays ago, three summers ago."""

    def place(now: datetime) -> Period:
        latest = neighbour(term, -1).place(Period(now, now), now)
        return term.place(calendar_period(latest.start, term.cycle or "year", 1 - count), now)

    return _anchored(term.rank, place)


def current(term: Term) -> Term:
    """This winter is the one under way, or else this year's."""

    def place(now: datetime) -> Period:
        before, this = (term.place(calendar_period(now, term.cycle or "year", n), now) for n in (-1, 0))
        return before if now < before.end else this

    return _anchored(term.rank, place)


# Terms that come round


def months(first: int, count: int, rank: Rank = Rank.SEASON) -> Term:
    """A season, quarter or half of a year."""

    def place(within: Period, _: datetime) -> Period:
        if not 1 <= first <= 12:
            raise ValueError("no such month")
        start = calendar_period(within.start, "month", first - within.start.month)
        return start if count == 1 else Period(start.start, move(start.start, "month", count))

    return Term(rank, place, "year")


SPRING, SUMMER, AUTUMN, WINTER = (months(first, 3) for first in (3, 6, 9, 12))


def quarter(number: int) -> Term:
    return months(3 * number - 2, 3)


def half_year(offset: int) -> Term:
    """The half of a year that is under way (0), the one before (-1) or the next (1)."""

    def place(now: datetime) -> Period:
        first = calendar_period(now, "month", 6 * offset - (now.month - 1) % 6)
        return Period(first.start, move(first.start, "month", 6))

    return _anchored(Rank.SEASON, place)


def month(number: int) -> Term:
    return months(number, 1, Rank.MONTH)


def day(number: int) -> Term:
    return Term(Rank.DAY, lambda within, _: days_from(within.start.replace(day=number)), "month")


def weekday(number: int, days: int = 1) -> Term:
    """Monday is 0. Given a single day, it looks in that day's week."""

    def place(within: Period, _: datetime) -> Period:
        start = within.start if within.length > DAY else calendar_period(within.start, "week").start
        return days_from(start + (number - start.weekday()) % 7 * DAY, days)

    return Term(Rank.WEEKDAY, place, "week")


WEEKEND = weekday(5, days=2)


def in_that_week(term: Term) -> Term:
    """The Monday of "Monday, three weeks after Easter" applies once the rest has been counted."""
    return Term(Rank.SHIFTED_WEEKDAY, then(enclosing("week"), term).place, weak=True)


def nth_weekday(number: int, term: Term) -> Term:
    """The second Sunday or first weekend of a month; -1 is the last."""

    def place(within: Period, now: datetime) -> Period:
        week = days_from(within.start + 7 * (number - 1) * DAY if number > 0 else within.end - 7 * DAY, 7)
        return _inside(within, term.place(week, now))

    return Term(Rank.DAY, place, weak=True)


def nth(unit: Unit, number: int, count: int = 1) -> Term:
    """`count` units from the third day or first week of a longer period; -1 is the last."""

    def place(within: Period, now: datetime) -> Period:
        if unit == "week":  # a week belongs to the period that holds its Thursday
            first = calendar_period(
                nth_weekday(1 if number > 0 else -1, weekday(3)).place(within, now).start, unit
            )
            start = move(first.start, unit, number - 1 if number > 0 else number + 1)
        else:
            start = move(within.start, unit, number - 1) if number > 0 else move(within.end, unit, number)
            if within.length > DAY:  # but the second day of Christmas Day is the day after
                _inside(within, Period(start, start))
        return Period(start, move(start, unit, count))

    return Term(Rank.SHIFT if unit == "day" else _RANK_OF[unit], place, weak=True)


def _inside(outer: Period, inner: Period) -> Period:
    if not outer.start <= inner.start < outer.end:
        raise ValueError("the period is too short")
    return inner


def part(third: int, of: Unit | None = None) -> Term:
    """The start (0), middle (1) or end (2) of a period. With `of` it stands alone, as in 月底."""

    def place(within: Period, _: datetime) -> Period:
        days = within.length.days
        if days < 7:
            return within
        unit: Unit = "day" if days <= 31 else "month"
        if days > 366:  # a decade or a century
            unit, size = "year", round(days / 366 / 3)
            first, last = ((0, size), (size, 2 * size + 1), (2 * size + 1, 0))[third]
        elif days > 360:
            first, last = ((0, 3), (4, 8), (9, 12))[third]
        else:
            size = 10 if 28 <= days <= 31 else round(days / 3 / (1 if unit == "day" else 30))
            first, last = third * size, (third + 1) * size
        end = within.end if third == 2 else move(within.start, unit, last)
        return Period(move(within.start, unit, first), end)

    return Term(Rank.PART, place, of, weak=of is None)


def half(which: int, of: Unit | None = None) -> Term:
    """The first (0) or second (1) half of a period."""

    def place(within: Period, _: datetime) -> Period:
        days = within.length.days
        middle = (
            move(within.start, "month", round(days / 61))
            if days > 180
            else within.start + max(days // 2, 1) * DAY
        )
        return Period(middle, within.end) if which else Period(within.start, middle)

    return Term(Rank.PART, place, of, weak=of is None)


def daypart(first_hour: int, last_hour: int) -> Term:
    def place(within: Period, _: datetime) -> Period:
        start = midnight(within.start)
        return Period(start + first_hour * HOUR, start + last_hour * HOUR)

    return Term(Rank.DAYPART, place, "day")


SMALL_HOURS, MORNING, NOON = daypart(0, 6), daypart(5, 12), daypart(11, 14)
AFTERNOON, DUSK, NIGHT = daypart(12, 18), daypart(17, 20), daypart(18, 24)


def clock(hour: int, minute: int = 0, *, exact: bool = False) -> Term:
    """From that time to the end of its hour. Unless `exact`, the words around it settle a.m. or p.m."""

    def place(within: Period, _: datetime) -> Period:
        if hour > 24 or minute > 59:
            raise ValueError("no such time")
        base = midnight(within.start) + minute * MINUTE
        settled = exact or not 0 < hour <= 12
        if within.length >= DAY:
            start = base + (hour if settled or hour > 6 else hour + 12) * HOUR
        else:
            hours = (hour, hour + 24) if settled else (hour % 12, hour % 12 + 12, hour % 12 + 24)
            start = min((base + n * HOUR for n in hours), key=lambda at: _distance(at, within))
        return Period(start, start.replace(minute=0) + HOUR)

    return Term(Rank.CLOCK, place, "day")


def _distance(moment: datetime, period: Period) -> float:
    return max((period.start - moment) / HOUR, (moment - period.end) / HOUR, 0)


def through(first: Term, last: Term) -> Term:
    """A range written inside one term: May 3-5, 三到五月."""

    def place(within: Period, now: datetime) -> Period:
        start, end = first.place(within, now), last.place(within, now)
        if last.rank is Rank.CLOCK:  # 10-2am runs over midnight
            return Period(start.start, end.start + (DAY if end.start < start.start else timedelta(0)))
        if end.end <= start.start and last.cycle:  # 十一到二月 began the year before
            start = first.place(calendar_period(within.start, last.cycle, -1), now)
        return Period(start.start, end.end)

    return replace(last, place=place)


# Terms that move the rest of their phrase


def shift(unit: Unit, count: float) -> Term:
    """Two days after Christmas, the week before the 8th."""

    def place(within: Period, _: datetime) -> Period:
        if LONGEST[unit] < DAY:  # "an hour after Friday's class" is still Friday
            return within
        edge = within.start if count < 0 else within.end - DAY
        return days_from(move(edge, unit, count))

    return Term(Rank.SHIFT, place, weak=True)


def beside(unit: Unit, count: float) -> Term:
    """The week before (-1) or the three days after (3) a period."""

    def place(within: Period, _: datetime) -> Period:
        edge = within.start if count < 0 else within.end
        return Period(*sorted((edge, move(edge, unit, count))))

    return Term(Rank.SHIFT, place, weak=True)


def nearest(term: Term, step: int) -> Term:
    """The Monday before (-1) or after (1) a period."""

    def place(within: Period, _: datetime) -> Period:
        return neighbour(term, step).place(within, within.start if step < 0 else within.end - MINUTE)

    return Term(Rank.SHIFT, place, weak=True)


def lasting(unit: Unit, count: float) -> Term:
    """For three days from Friday."""
    return Term(
        Rank.SHIFT, lambda within, _: Period(within.start, move(within.start, unit, count)), weak=True
    )


def ending(unit: Unit, count: float) -> Term:
    """The week ending on Friday."""
    return Term(Rank.SHIFT, lambda within, _: Period(move(within.end, unit, -count), within.end), weak=True)


def enclosing(unit: Unit) -> Term:
    """The week of May 8th."""
    return Term(Rank.SHIFT, lambda within, _: calendar_period(within.start, unit), weak=True)


ITS_WEEKEND = then(enclosing("week"), WEEKEND)


def _this_day(within: Period, now: datetime) -> Period:
    start = within.start
    if within == calendar_period(start, "week"):
        return days_from(start + now.weekday() * DAY)
    if within == calendar_period(start, "month"):
        return days_from(move(now, "month", (start.year - now.year) * 12 + start.month - now.month))
    if within == calendar_period(start, "year"):
        return days_from(move(now, "year", start.year - now.year))
    return within


THIS_DAY = Term(Rank.SHIFT, _this_day, weak=True)  # of last year, of a week ago


EARLIER_THAT_DAY = Term(Rank.BOUND, lambda at, _: Period(midnight(at.start - MINUTE), at.start), weak=True)
LATER_THAT_DAY = Term(Rank.BOUND, lambda at, _: Period(at.start, days_from(at.start).end), weak=True)


def _since(within: Period, now: datetime) -> Period:
    return Period(within.start, days_from(now).end) if within.start <= now else within


SINCE = Term(Rank.SINCE, _since, weak=True)
