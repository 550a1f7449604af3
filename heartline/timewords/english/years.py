"""Years, seasons and quarters."""

from heartline.timewords import digits
from heartline.timewords import terms as t
from heartline.timewords.english.words import (
    ANY_MONTH,
    BELOW_100,
    NO_NOUN,
    NTH,
    ONE,
    STEP,
    STEPS,
    TO,
    after_word,
    not_after_word,
    number_of,
    stepped,
    table,
)
from heartline.timewords.rules import Terms, any_of
from heartline.timewords.terms import Term

_SEASONS = {"spring": t.SPRING, "summer": t.SUMMER, "autumn": t.AUTUMN, "fall": t.AUTUMN, "winter": t.WINTER}
_SEASON = f"({any_of(_SEASONS)})"


def _year(number: str) -> Term:
    return t.year(int(number))


def _years(first: str, last: str) -> Term:
    return t.through(_year(first), _year(last))


def _years_in_short(first: str, last: str) -> Terms:
    """2018-19."""
    return _years(first, first[:2] + last) if last > first[2:] else t.weak(_year(first))


def _half(number: str) -> Term:
    return t.months(6 * int(number) - 5, 6)


def _spelt_year(century: str, rest: str) -> Term:
    return t.year(100 * number_of(century) + number_of(rest))


def _spelt_decade(century: str, tens: str) -> Term:
    return t.decade(100 * number_of(century or "0") + number_of(f"{tens}y"))


# A number like these is a year, unless it labels or counts something.
_LIKELY_YEAR = r"19[5-9]\d|20(?!00)[0-3]\d"
_NO_LABEL = not_after_word(
    "is|was|are|room|flat|unit|suite|number|no|code|pin|page|flight|route|version|the|read|reading|"
    "costs|cost|paid|pay|spent|scored|got|about|only|at|plus|minus|times|ext"
)
_COUNTED = r"(?:word|step|piece|mile|meter|year|way|dollar|point|calorie|page)s\b"
_SPELT_YEAR = f"(nineteen|twenty) (?!(?:{ONE})\\b)((?:oh )?(?:{BELOW_100}))"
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
            rf"(?![-/.,]\d|%| {_COUNTED}| ?[^\x00-\x7f])",
            _year,
        ),
        (f"(?<![$#.£€/-])(?<!, ){_NO_LABEL}({_LIKELY_YEAR}){NO_NOUN}", _year),
        (rf"{after_word('the|my|our')}({_LIKELY_YEAR})(?= [a-z])(?! {_COUNTED}| are\b)", _year),
        (rf"{after_word('the')}({digits.YEAR})[-/]({digits.YEAR})", _years),
        ("(?:the )?(1[5-9])00'?s", lambda hundreds: t.century(int(hundreds) + 1)),
        (rf"(?<![$#.])(?<!at )(1[5-8]\d\d){NO_NOUN}", lambda number: t.weak(_year(number))),
        (rf"{after_word('in|since|year')}(1[5-8]\d\d){NO_NOUN}", _year),
        (rf"(?:[cf]y ?|(?:fiscal|calendar) (?:year )?)'?({digits.YEAR}|\d\d)", _year),
        (f"({digits.YEAR})(?:{TO}|/)({digits.YEAR}){NO_NOUN}", _years),
        (rf"({digits.YEAR})(?:{TO}|/)(1[3-9]|[2-9]\d)(?![-/.:]\w| {ANY_MONTH}| {_COUNTED})", _years_in_short),
        (
            r"(?:the )?(1[89][1-9]0|20\d0)'?s|"
            rf"(?:the |{after_word('the early|the late|the mid')})'?([2-9]0)'?s"
            r"(?! (?:outside|today|all|degrees))",
            lambda long, short: t.decade(int(long or short)),
        ),
        (r"(?<=[ \d]')(\d\d)(?!'|\")", lambda number: t.weak(_year(number))),
        (r"(?:(?<=\bin ')|(?<=\bsince '))(\d\d)(?!')", _year),
        ("q([1-4])|([1-4])q", lambda a, b: t.weak(t.quarter(int(a or b)))),
        (f"{after_word('in|of|for|during')}q([1-4])", lambda number: t.quarter(int(number))),
        (
            rf"(?:q([1-4])|([1-4])q)(?: ?'|-|(?<=q))({digits.YEAR}|\d\d)",
            lambda a, b, year: [t.quarter(int(a or b)), _year(year)],
        ),
        (f"({digits.YEAR})q([1-4])", lambda year, number: [_year(year), t.quarter(int(number))]),
        ("h([12])", lambda number: t.weak(_half(number))),
        (f"{after_word('in|for|during')}h([12]){NO_NOUN}", _half),
        (
            rf"{after_word('on|since|until|due|dated')}({digits.DAY})([-.])({digits.DAY})\2(\d\d)(?![-.]\d)",
            lambda a, _, b, year: [_year(year), *digits.month_and_day(a, b)],
        ),
        (
            rf"{after_word('from|between')}({digits.MONTH})/({digits.DAY})"
            rf"(?=(?:{TO}| and )\d\d?/\d\d?{NO_NOUN})",
            digits.month_and_day,
        ),
        (
            rf"{after_word('on|since|until|due|back|dated|scheduled for')}({digits.DAY})/({digits.DAY})"
            rf"(?![/\d]| of| cups?| inch| tank)",
            digits.month_and_day,
        ),
    ],
)
YEARS_IN_WORDS = table(
    "thousand thousands nineteen twenty century twenties thirties forties fifties sixties seventies "
    "eighties nineties",
    [
        (f"two thousand (?:and )?({BELOW_100})", lambda rest: t.weak(t.year(2000 + number_of(rest)))),
        (
            f"{after_word('in|since|of|year|from|between')}two thousand(?: (?:and )?({BELOW_100}))?{NO_NOUN}",
            lambda rest: t.year(2000 + number_of(rest or "0")),
        ),
        (_SPELT_YEAR, lambda *year: t.weak(_spelt_year(*year))),
        (f"{after_word('in|since|of|year')}{_SPELT_YEAR}", _spelt_year),
        (
            f"(?:the |{after_word('the early|the late|the mid')})"
            "(?:(eighteen|nineteen|twenty)[ -])?(twent|thirt|fort|fift|sixt|sevent|eight|ninet)ies",
            _spelt_decade,
        ),
        ("the two thousands", t.decade(2000)),
        (f"(?:the )?({NTH}) century", lambda nth: t.century(number_of(nth))),
        (f"{STEP} century", lambda step: t.era(100, STEPS[step])),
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
