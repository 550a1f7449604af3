"""Years, seasons and quarters."""

from heartline.timewords import digits
from heartline.timewords import terms as t
from heartline.timewords.english.words import (
    BELOW_100,
    NO_NOUN,
    ONE,
    STEP,
    TO,
    after_word,
    not_after_word,
    number_of,
    stepped,
    table,
)
from heartline.timewords.rules import any_of
from heartline.timewords.terms import Term

_SEASONS = {"spring": t.SPRING, "summer": t.SUMMER, "autumn": t.AUTUMN, "fall": t.AUTUMN, "winter": t.WINTER}
_SEASON = f"({any_of(_SEASONS)})"


def _year(number: str) -> Term:
    return t.year(int(number))


NUMERALS = table(
    list("0123456789"),
    [
        (rf"(?<![$#.])({digits.YEAR})(?![.,]\d|%)", lambda number: t.weak(_year(number))),
        (
            rf"{after_word('in|since|during|year|until|between|from|by|before|after|of')}"
            rf"(?!2000)({digits.YEAR}){NO_NOUN}",
            _year,
        ),
        (
            rf"{after_word('in|since|during|year')}({digits.YEAR})"
            rf"(?![-/.,]\d|%| (?:words|steps|pieces|miles|meters|years|ways)\b| ?[^\x00-\x7f])",
            _year,
        ),
        (f"({digits.YEAR}){TO}({digits.YEAR}){NO_NOUN}", lambda a, b: t.through(_year(a), _year(b))),
        (r"the (19\d0|20\d0)'?s|back in the '?([2-9]0)'?s", lambda long, short: t.decade(int(long or short))),
        (r"(?<= ')(\d\d)", lambda number: t.weak(_year(number))),
        ("q([1-4])", lambda number: t.weak(t.months(3 * int(number) - 2, 3))),
        (f"{after_word('in|of|for|during')}q([1-4])", lambda number: t.months(3 * int(number) - 2, 3)),
        ("h([12])", lambda number: t.weak(t.months(6 * int(number) - 5, 6))),
        (
            rf"{after_word('from|between')}({digits.MONTH})/({digits.DAY})"
            rf"(?=(?:{TO}| and )\d\d?/\d\d?{NO_NOUN})",
            digits.month_and_day,
        ),
        (
            rf"{after_word('on|since|until|due')}({digits.DAY})/({digits.DAY})"
            rf"(?![/\d]| of| cups?| inch| tank)",
            digits.month_and_day,
        ),
    ],
)
YEARS_IN_WORDS = table(
    "thousand nineteen twenty",
    [
        (f"two thousand (?:and )?({BELOW_100})", lambda rest: t.weak(t.year(2000 + number_of(rest)))),
        (
            f"{after_word('in|since|of|year')}two thousand(?: (?:and )?({BELOW_100}))?{NO_NOUN}",
            lambda rest: t.year(2000 + number_of(rest or "0")),
        ),
        (
            f"{after_word('in|since|of|year')}(nineteen|twenty) (?!(?:{ONE})\\b)({BELOW_100})",
            lambda a, b: t.year(100 * number_of(a) + number_of(b)),
        ),
    ],
)
SEASONS_OF_THE_YEAR = table(
    [*_SEASONS, "ago"],
    [
        (_SEASON, lambda name: t.weak(_SEASONS[name])),
        (
            f"{not_after_word('my|his|her|your|our')}{STEP} {_SEASON}",
            lambda step, name: stepped(_SEASONS[name], step),
        ),
        (
            f"{after_word('in|during|over|since|end of|start of|beginning of')}the {_SEASON}(?! of [a-z])",
            lambda name: _SEASONS[name],
        ),
        (f"(?:the )?{_SEASON} before last", lambda name: t.times_ago(_SEASONS[name], 2)),
        (
            f"({BELOW_100}|[1-9]) {_SEASON}s ago",
            lambda count, name: t.times_ago(_SEASONS[name], number_of(count)),
        ),
    ],
)
