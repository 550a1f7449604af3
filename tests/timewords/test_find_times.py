import calendar
import re
import subprocess
import sys
from datetime import UTC, date, datetime, timedelta
from functools import cache
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lunar_python import Lunar

from heartline import find_times
from heartline.timewords import chinese, english
from heartline.timewords.spans import _grammar

NOW = datetime(2025, 6, 18, 15)
NEW_YORK = ZoneInfo("America/New_York")
TEXTS = [
    line.split(" |")[0]
    for file in sorted(Path(__file__).parent.glob("*.txt"))
    for line in file.read_text(encoding="utf-8").splitlines()
    if " |" in line
]
PIECES = sorted({piece for text in TEXTS for piece in re.findall(r"[A-Za-z]+ ?|\d+|.", text)})
LINKS = ["", " ", "到", "和", "的", ", ", " to ", " and ", " of ", "-"]

# Random text is almost never a time, so most texts are real cases cut up and spliced.
texts = st.one_of(
    st.text(),
    st.lists(st.sampled_from(PIECES), max_size=10).map("".join),
    st.lists(st.tuples(st.sampled_from(TEXTS), st.sampled_from(LINKS)).map("".join), max_size=4).map("".join),
)
zones = st.sampled_from([None, UTC, NEW_YORK, ZoneInfo("America/Sao_Paulo"), ZoneInfo("Australia/Lord_Howe")])
moments = st.datetimes(datetime(1990, 1, 1), datetime(2090, 1, 1))
zoned = st.datetimes(datetime(2015, 1, 1), datetime(2030, 1, 1), timezones=zones)


def only(text, now=NOW, **options):
    [span] = find_times(text, now, **options)
    return span


def elapsed(span):
    return span.end.astimezone(UTC) - span.start.astimezone(UTC)


@settings(max_examples=1000)
@given(texts, zoned, st.booleans())
def test_spans_are_ordered_not_empty_and_in_the_zone_of_now(text, now, ahead):
    spans = find_times(text, now, ahead=ahead)
    assert [span.start for span in spans] == sorted(span.start for span in spans)
    for span in spans:
        assert span.start < span.end
        assert span.start.tzinfo is span.end.tzinfo is now.tzinfo
        assert span.text and span.text in text


@pytest.mark.parametrize("now", [datetime.min, datetime.max, datetime.max.replace(tzinfo=NEW_YORK)])
def test_the_ends_of_the_calendar_raise_nothing(now):
    assert all(span.start < span.end for text in TEXTS for span in find_times(text, now))


@given(moments, st.integers(1, 999), st.sampled_from(["{}天前", "{} days ago"]))
def test_days_ago_is_a_calendar_day(now, count, form):
    span = only(form.format(count), now)
    assert span.start == datetime.combine(now.date() - timedelta(count), datetime.min.time())
    assert span.end - span.start == timedelta(1)


@given(moments, st.sampled_from(["上个月最后一天", "the last day of last month"]))
def test_month_ends(now, text):
    assert only(text, now).start.date() == now.date().replace(day=1) - timedelta(1)


@given(moments, st.sampled_from(["上个月的今天", "a month ago today"]))
def test_a_day_that_the_month_lacks_becomes_its_last(now, text):
    last = now.date().replace(day=1) - timedelta(1)
    assert only(text, now).start.date() == last.replace(day=min(now.day, last.day))


@given(moments, st.sampled_from(["2月29号", "February 29th"]))
def test_a_leap_day_is_the_latest_real_one(now, text):
    leap_days = (date(year, 2, 29) for year in range(1980, 2091) if calendar.isleap(year))
    assert only(text, now).start.date() == max(day for day in leap_days if day <= now.date())


@given(st.dates(date(1900, 1, 1), date(2099, 12, 31)), moments)
def test_every_spelling_of_a_date_agrees(day, now):
    month = calendar.month_name[day.month]
    for text in (
        day.isoformat(),
        f"{day.year}年{day.month}月{day.day}日",
        f"{day.year}/{day.month}/{day.day}",
        f"{month} {day.day}, {day.year}",
        f"{day.day} {month[:3]} {day.year}",
    ):
        assert only(text, now).start.date() == day


@given(st.dates(date(2023, 1, 1), date(2023, 12, 31)), moments)
def test_an_ambiguous_date_is_the_nearest_on_the_side_asked_for(day, now):
    text = f"{day.month}月{day.day}号"
    assert 0 <= (now.date() - only(text, now).start.date()).days <= 366
    assert 0 <= (only(text, now, ahead=True).start.date() - now.date()).days <= 366


def test_ahead_leaves_a_settled_date_alone():
    assert only("上周五", ahead=True) == only("上周五")


@pytest.mark.parametrize("year", [2020, 2023, 2025, 2033])  # each has a leap month
def test_lunar_dates_agree_with_the_almanac(year):
    assert f"{only(f'{year}年中秋节').start:%Y-%m-%d}" == Lunar.fromYmd(year, 8, 15).getSolar().toYmd()


@pytest.mark.parametrize(("now", "hours"), [(datetime(2025, 3, 10), 23), (datetime(2025, 11, 3), 25)])
def test_the_day_the_clocks_change_is_short_or_long(now, hours):
    assert elapsed(only("yesterday", now.replace(tzinfo=NEW_YORK))) == timedelta(hours=hours)


def test_hours_really_elapse_when_the_clocks_change():
    now = datetime(2025, 3, 9, 4, tzinfo=NEW_YORK)
    assert elapsed(only("the last 3 hours", now)) == timedelta(hours=3)


def test_a_skipped_time_moves_onto_the_clock():
    span = only("2:30am on March 9, 2025", NOW.replace(tzinfo=NEW_YORK))
    assert span.start.hour == 3
    assert elapsed(span) > timedelta(0)


def test_text_is_as_written():
    spans = find_times("İ 我上週三和５月３號都去了, Last FRIDAY too", NOW)
    assert [span.text for span in spans] == ["５月３號", "上週三", "Last FRIDAY"]


def test_a_long_text_is_read_to_its_end():
    assert len(find_times("周一、" * 3000 + "1 " * 3000 + "yesterday", NOW)) == 2


def test_no_case_needs_a_table_that_its_cues_leave_out(monkeypatch):
    with_cues = [find_times(text, NOW) for text in TEXTS]
    tables = chinese.GRAMMAR.tables + english.GRAMMAR.tables
    every_cue = frozenset(cue for table in tables for cue in table.cues)
    for table in tables:
        monkeypatch.setattr(table, "cues", every_cue)
        monkeypatch.setattr(table, "_needs", "")
    monkeypatch.setattr(
        "heartline.timewords.spans._grammar", cache(_grammar.__wrapped__)
    )  # it indexes the cues
    assert [find_times(text, NOW) for text in TEXTS] == with_cues


def test_it_loads_only_what_the_text_needs():
    code = (
        "import sys, datetime; from heartline import find_times;"
        "assert find_times('\\u6628\\u5929', datetime.datetime.now()); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"langgraph", "numpy", "lunar_python", "heartline.timewords.english"} & set(loaded.split())


@pytest.mark.parametrize("text", ["等得像过了一世纪", "the 1st century"])
def test_the_first_century_is_not_read_as_the_second(text):
    assert find_times(text, NOW) == []
