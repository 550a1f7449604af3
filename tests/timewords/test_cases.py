"""Each line of chinese.txt and english.txt is a text, a bar, and its spans joined by semicolons.

A span is a year, a month, a day or `first..last`, and the year 2025 may be left out. Days are
inclusive and compared as whole days; times are compared exactly. `~` marks a soft span.
"""

import re
from datetime import datetime, timedelta
from pathlib import Path

import pytest

from heartline import find_times

NOW = datetime(2025, 6, 18, 15)


def cases():
    for name in ("chinese.txt", "english.txt"):
        for line in Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines():
            if line and not line.startswith("#"):
                text, spans = line.split(" |")
                yield pytest.param(text, spans.strip(), id=text)


def written(span, with_times):
    last = span.end - timedelta(microseconds=1)
    if with_times:
        ends = [f"{span.start:%Y-%m-%d %H:%M}", f"{span.end:%Y-%m-%d %H:%M}"]
    else:
        ends = [f"{span.start:%Y-%m-%d}", f"{last:%Y-%m-%d}"]
    return span.soft, ends


def expected(notation):
    ends = [end if re.match(r"\d{4}", end) else f"2025-{end}" for end in notation.lstrip("~").split("..")]
    if len(ends[0]) == 4:
        ends = [f"{ends[0]}-01-01", f"{ends[0]}-12-31"]
    elif len(ends[0]) == 7:
        next_month = (datetime.fromisoformat(f"{ends[0]}-01") + timedelta(31)).replace(day=1)
        ends = [f"{ends[0]}-01", f"{next_month - timedelta(1):%Y-%m-%d}"]
    return notation.startswith("~"), [ends[0], ends[-1]]


@pytest.mark.parametrize(("text", "spans"), list(cases()))
def test_reads_the_spans(text, spans):
    found = [written(span, ":" in spans) for span in find_times(text, NOW)]
    assert found == [expected(span) for span in spans.split("; ") if span]
