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
    return datetime(moment.year, moment.month, moment.day, tzinfo=moment.tzinfo)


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
    year, month = divmod(moment.year * 12 + moment.month - 1 + int(months), 12)
    first = moment.replace(year=year, month=month + 1, day=1)
    last = (first + 31 * DAY).replace(day=1) - DAY
    return first.replace(day=min(moment.day, last.day)) + round(months % (1 if months > 0 else -1) * 30) * DAY


def calendar_period(moment: datetime, unit: Unit, offset: int = 0) -> Period:
    """The day, week (from Monday), month, quarter or year that is `offset` away from the moment's own."""
    start = midnight(moment)
    if unit == "week":
        start -= start.weekday() * DAY
    elif unit in MONTHS_IN:
        start = start.replace(month=start.month - (start.month - 1) % MONTHS_IN[unit], day=1)
    if offset:
        start = move(start, unit, offset)
    return Period(start, move(start, unit, 1))
