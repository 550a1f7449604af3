"""Days that come round each year by the solar, lunar or church calendar."""

from collections.abc import Callable
from datetime import date, datetime, timedelta
from functools import cache
from typing import NamedTuple

from heartline.timewords.periods import Period, days_from
from heartline.timewords.terms import Rank, Term

_JULIAN_DAY_OF_ORDINAL_ZERO = 1721425
_LUNAR_YEARS = range(1900, 2101)


def _yearly(first_day: Callable[[int], date], days: int = 1) -> Term:
    def place(within: Period, _: datetime) -> Period:
        first = first_day(within.start.year)
        return days_from(within.start.replace(first.year, first.month, first.day), days)

    return Term(Rank.DAY, place, "year")


def fixed(month: int, day: int) -> Term:
    return _yearly(lambda year: date(year, month, day))


def floating(month: int, nth: int, weekday: int, days_after: int = 0, days: int = 1) -> Term:
    """The nth such weekday (Monday is 0) of a month; 0 is the last one of the month before."""

    def first_day(year: int) -> date:
        first = date(year, month, 1)
        return first + timedelta((weekday - first.weekday()) % 7 + 7 * (nth - 1) + days_after)

    return _yearly(first_day, days)


def easter(days_after: int = 0, days: int = 1) -> Term:
    def first_day(year: int) -> date:
        from dateutil.easter import easter as easter_sunday

        return easter_sunday(year) + timedelta(days_after)

    return _yearly(first_day, days)


def lunar(month: int, day: int) -> Term:
    """Day 0 is the eve of the month. Month 0 ends the year before, and month 13 begins the next."""
    years, index = divmod(month - 1, 12)
    return _yearly(lambda year: _lunar_year(year + years).first_days[index + 1] + timedelta(day - 1))


def lunar_month(month: int) -> Term:
    def place(within: Period, now: datetime) -> Period:
        first = lunar(month, 1).place(within, now)
        return days_from(first.start, _lunar_year(within.start.year).lengths[month])

    return Term(Rank.MONTH, place, "year")


def solar_term(number: int) -> Term:
    """Counted from 小寒, which is 1, to 冬至, which is 24."""
    return _yearly(lambda year: _lunar_year(year).solar_terms[number])


class _LunarYear(NamedTuple):
    first_days: dict[int, date]
    lengths: dict[int, int]
    solar_terms: list[date]  # from the winter solstice before


@cache
def _lunar_year(year: int) -> _LunarYear:
    if year not in _LUNAR_YEARS:
        raise ValueError("outside the lunar tables")
    from lunar_python import LunarYear

    table = LunarYear.fromYear(year)
    months = table.getMonthsInYear()
    return _LunarYear(
        {month.getMonth(): _from_julian(month.getFirstJulianDay()) for month in months},
        {month.getMonth(): month.getDayCount() for month in months},
        [_from_julian(moment) for moment in table.getJieQiJulianDays()[1:]],
    )


def _from_julian(moment: float) -> date:
    return date.fromordinal(int(moment + 0.5) - _JULIAN_DAY_OF_ORDINAL_ZERO)
