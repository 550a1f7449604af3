"""Calendar arithmetic. Days and longer go by the wall clock; hours and minutes really elapse."""

from datetime import UTC, datetime, timedelta
from typing import Literal, NamedTuple

Unit = Literal["minute", "hour", "day", "week", "month", "quarter", "year"]

MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)
LONGEST: dict[Unit, timedelta] = {
    "minute": MINUTE,
    "hour": HOUR,
    "day": DAY,
    "week": 7 * DAY,
    "month": 31 * DAY,
    "quarter": 92 * DAY,
    "year": 366 * DAY,
}
MONTHS_IN: dict[Unit, int] = {"month": 1, "quarter": 3, "year": 12}


class Period(NamedTuple):
    start: datetime
    end: datetime

    @property
    def length(self) -> timedelta:
        return self.end - self.start


def midnight(moment: datetime) -> datetime:
    return datetime(moment.year, moment.month, moment.day, 0, 0, 0, 0, moment.tzinfo)


def days_from(moment: datetime, count: int = 1) -> Period:
    start = midnight(moment)
    return Period(start, start + count * DAY)


def elapse(moment: datetime, time: timedelta) -> datetime:
    if moment.tzinfo is None:
        return moment + time
    return (moment.astimezone(UTC) + time).astimezone(moment.tzinfo)


def move(moment: datetime, unit: Unit, count: float) -> datetime:
    """A day that the target month lacks becomes its last; half a month is 15 days."""
    if unit in ("minute", "hour"):
        return elapse(moment, count * LONGEST[unit])
    if unit not in MONTHS_IN:
        return moment + count * LONGEST[unit]
    months = count * MONTHS_IN[unit]
    target = calendar_period(moment, "month", int(months))
    days = min(moment.day, target.length.days) - 1 + round((months - int(months)) * 30)
    return target.start + days * DAY + (moment - midnight(moment))


def calendar_period(moment: datetime, unit: Unit, offset: int = 0) -> Period:
    """The day, week (from Monday), month, quarter or year that is `offset` away from the moment's own."""
    if size := MONTHS_IN.get(unit):
        first = ((moment.year * 12 + moment.month - 1) // size + offset) * size
        return Period(_month_start(first, moment), _month_start(first + size, moment))
    start = midnight(moment) + DAY * (offset if unit == "day" else 7 * offset - moment.weekday())
    return Period(start, start + LONGEST[unit])


def _month_start(months_since_year_zero: int, zone_of: datetime) -> datetime:
    year, month = divmod(months_since_year_zero, 12)
    return datetime(year, month + 1, 1, 0, 0, 0, 0, zone_of.tzinfo)
