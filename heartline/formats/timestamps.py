"""The time of a message, as chat programs and spreadsheets spell it."""

import re
import unicodedata
import warnings
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo

from dateutil import parser

from heartline.errors import InputError
from heartline.formats.contents import DateOrder

_NUMBER = re.compile(r"\d+(\.\d+)?")
_TAVERN = re.compile(r"(\d{4})-(\d\d?)-(\d\d?) ?@(\d\d?)h ?(\d\d?)m ?(\d\d?)s(?: ?(\d{1,3})ms)?")
_CHINESE_DATE = re.compile(r"(\d{4}) ?年 ?(\d\d?) ?月 ?(\d\d?) ?[日号]\s*(?:(?:星期|周).)?")
_CHINESE_HALF = re.compile(r"(上午|下午|晚上) ?([\d:]+)")
_YEAR_LAST = re.compile(r"(?<![\d/.:-])(\d\d?)([/.-])(\d\d?)\2(\d{4}|\d\d)(?!\d)")
# JavaScript's "GMT+0800 (China Standard Time)", whose sign dateutil would turn round.
_NAMED_OFFSET = re.compile(r"(?:GMT|UTC)([+-][\d:]+)(?: \(.*\))?")
_SPREADSHEET_DAY_ZERO = datetime(1899, 12, 30)
_YEARS = range(1971, 2200)


def parse_time(value: object, zone: tzinfo, where: object, order: DateOrder | None = None) -> datetime:
    """A time that names no zone is in `zone`."""
    text = _spelling(value)
    if not text:
        raise InputError(f"{where}: there is no time.")
    with suppress(ValueError, OverflowError, OSError, parser.UnknownTimezoneWarning):
        time = _parse(text, order)
        if time.year in _YEARS:
            return time.astimezone(zone) if time.tzinfo else time.replace(tzinfo=zone)
    raise InputError(f"{where}: cannot read the time {text[:40]!r}. Write it like 2024-03-04 21:05.")


def date_order(values: Iterable[tuple[str, object]]) -> DateOrder | None:
    """Whether a file's dates put the day or the month first. One that cannot show it is refused."""
    orders: set[DateOrder] = set()
    unclear = None
    for where, value in values:
        if found := _YEAR_LAST.search(_spelling(value)):
            unclear = unclear or f"{where}: the date {found[0]} could be read in more than one way."
            if len(found[4]) == 4 and (int(found[1]) > 12 or found[2] == "."):
                orders.add("dmy")
            elif len(found[4]) == 4 and int(found[3]) > 12:
                orders.add("mdy")
    if unclear and len(orders) != 1:
        raise InputError(f"{unclear} Pass --date-order dmy or --date-order mdy.")
    return orders.pop() if orders else None


def _spelling(value: object) -> str:
    return "" if value is None else unicodedata.normalize("NFKC", str(value)[:100]).strip()


def _parse(text: str, order: DateOrder | None) -> datetime:
    if _NUMBER.fullmatch(text) and not (text.isdigit() and len(text) in (8, 14)):
        return _from_number(float(text))
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    if found := _TAVERN.fullmatch(text):
        year, month, day, hour, minute, second, milliseconds = (int(part or 0) for part in found.groups())
        return datetime(year, month, day, hour, minute, second, milliseconds * 1000)
    text = _NAMED_OFFSET.sub(r"\1", _CHINESE_DATE.sub(r"\1-\2-\3 ", text))
    text = _CHINESE_HALF.sub(lambda half: f"{half[2]} {'am' if half[1] == '上午' else 'pm'}", text)
    if found := _YEAR_LAST.search(text):
        if order is None:
            raise ValueError(text)
        day, month = (int(found[n]) for n in ((1, 3) if order == "dmy" else (3, 1)))
        date = datetime(int(found[4].rjust(3, "0").rjust(4, "2")), month, day)
        text = text.replace(found[0], f"{date:%Y-%m-%d}")
    with warnings.catch_warnings(action="error", category=parser.UnknownTimezoneWarning):
        # dateutil fills in what is missing; two different fillings show whether anything was.
        time = parser.parse(text, default=datetime(2000, 1, 1))
        if time != parser.parse(text, default=datetime(2004, 3, 2)):
            raise ValueError(text)
    return time


def _from_number(number: float) -> datetime:
    if number < 100_000:
        return _SPREADSHEET_DAY_ZERO + timedelta(seconds=round(number * 86400))
    return datetime.fromtimestamp(number / 1000 if number > 1e11 else number, UTC)
