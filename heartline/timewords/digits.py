"""Dates and times written in digits alone, which both languages share."""

from heartline.timewords.rules import Grammar, Table
from heartline.timewords.terms import Term, clock, day, month, weak, year

YEAR = r"(?:19|20)\d\d"
MONTH = r"(?:1[0-2]|0?[1-9])"
DAY = r"(?:3[01]|[12]\d|0?[1-9])"


def month_and_day(first: str, second: str) -> list[Term]:
    """The month comes first, unless it cannot."""
    numbers = int(first), int(second)
    month_number, day_number = numbers if numbers[0] <= 12 else numbers[::-1]
    return [month(month_number), day(day_number)]


def _time(hour: str, minute: str) -> Term:
    # Alone, 3:16 may be a verse and 1:10 a ratio.
    exact = hour[0] == "0"
    time = clock(int(hour), int(minute), exact=exact)
    return time if exact or (hour != "1" and int(minute) % 5 == 0) else weak(time)


_NUMERIC = Table(
    "0123456789",
    [
        (
            rf"({YEAR})( ?[-/.\\] ?| (?=\d\d \d\d))({MONTH})\2({DAY})(?:t(?=\d\d:)|[日号]|(?!\d|\.\d))",
            lambda y, _, m, d: [year(int(y)), *month_and_day(m, d)],
        ),
        (
            rf"({DAY})( ?[-/.\\] ?)({DAY})\2({YEAR}|(?<=\d/)\d\d)(?!\d|[./]\d)",
            lambda a, _, b, y: [year(int(y)), *month_and_day(a, b)],
        ),
        (
            rf"({YEAR})(0[1-9]|1[0-2])([0-2]\d|3[01])(?![\da-z元块])",
            lambda y, m, d: [year(int(y)), *month_and_day(m, d)],
        ),
        (rf"([0-3]\d) ([0-3]\d) ({YEAR})(?!\d)", lambda a, b, y: [year(int(y)), *month_and_day(a, b)]),
        (rf"({YEAR})[-/]({MONTH})(?![\d/-])", lambda y, m: [year(int(y)), month(int(m))]),
        (
            rf"(199\d|20[0-3]\d)\.({MONTH})(?=$|[,。的到至~-])",
            lambda y, m: [year(int(y)), month(int(m))],
        ),
        (
            r"(0[1-9]|1[0-2])-(1[3-9]|2\d|3[01])-(\d\d)(?![\d-])",
            lambda m, d, y: [year(int(y)), *month_and_day(m, d)],
        ),
        (rf"({MONTH})[/-]({YEAR})(?!\d)", lambda m, y: [year(int(y)), month(int(m))]),
        # 3/4 is a fraction until something beside it says otherwise.
        (rf"({MONTH})/({DAY})(?![\d/的]| of)", lambda m, d: [weak(term) for term in month_and_day(m, d)]),
        (rf"({MONTH})[./-]({DAY})(?=[那当这]天|[到至]\d\d?/\d)", month_and_day),
        (r"([01]?\d|2[0-4]):([0-5]\d)(?::[0-5]\d)?(?!\d)", _time),
    ],
    frame=r"(?=\d)(?<![\d.$#/a-z](?<!\dt))(?:{})",
)

GRAMMAR = Grammar([_NUMERIC])
