"""Months and days of the month."""

from heartline.timewords import digits
from heartline.timewords import terms as t
from heartline.timewords.english.words import (
    ANY_MONTH,
    BELOW_100,
    MONTHS,
    NO_NOUN,
    NTH,
    ORDINALS,
    STEP,
    TO,
    UNITS,
    after_word,
    number_of,
    stepped,
    table,
)
from heartline.timewords.rules import NOTHING, any_of
from heartline.timewords.terms import Term

_DAY = rf"{NTH}|{digits.DAY}"
_MONTH = f"({ANY_MONTH})"
_NAMES_A_MONTH = f"(?: of| in)? (?:{ANY_MONTH}|(?:this|last|next) month)"


def _day(text: str) -> Term:
    return t.day(number_of(text))


def _month(name: str) -> Term:
    return t.month(MONTHS[name])


def _date(month: str, day: str) -> list[Term]:
    return [_month(month), _day(day)]


def _full_date(year: str, month: str, day: str) -> list[Term]:
    return [t.year(int(year)), *_date(month, day)]


def _day_of_month(day: str, month: str) -> list[Term]:
    return [_day(day), _month(month)]


def _days(first: str, last: str) -> Term:
    return t.through(_day(first), _day(last))


_VERB_GOES_ON = r"(?! (?:i|we|you|he|she|they|it|the|on|be|have|not|seem|need|sound|well|as|also|to)\b)"
DATES = table(
    MONTHS,
    [
        # Several months are also names or verbs, so they need support.
        (f"(?!may|mar){_MONTH}", lambda name: t.weak(_month(name))),
        (
            f"(?:{after_word('and|or|to|through|until|till|year')}|(?<=-))(may|march|mar){_VERB_GOES_ON}",
            lambda name: t.weak(_month(name)),
        ),
        (f"(may|march)(?=(?:,| and| or) {ANY_MONTH})", lambda name: t.weak(_month(name))),
        ("(?<!the )(?<!a )(march)(?= was| is| has been)", _month),
        ("(january|february|july|september|october|november|december)", _month),
        (f"{after_word('in|of|since|during|throughout|until|early|mid|late|between')}{_MONTH}(?!'s)", _month),
        (f"{after_word('on|by|for|from|around|before|after')}(march|august){NO_NOUN}", _month),
        (
            rf"{_MONTH}(?:\.,? ?)?"
            rf"(?=[,/-]? ?(?:of |in )?(?:{digits.YEAR}|'\d\d|(?:last|this|next) year)|{TO}{ANY_MONTH}\b)",
            _month,
        ),
        (
            rf"{STEP} {_MONTH}(?<!this may)(?<!this march)(?! {digits.DAY}(?!\d))",
            lambda step, name: stepped(_month(name), step),
        ),
        (f"this (may|march){NO_NOUN}(?! as)", lambda name: t.current(_month(name))),
        (
            rf"{_MONTH}(?:\.? ?|[-/])(?:the )?({_DAY})"
            rf"(?![:.]\d|%| ?[ap]\.?m\b| (?:{any_of(UNITS)}|time)s?\b)",
            _date,
        ),
        (f"{_MONTH} ({BELOW_100}){NO_NOUN}", _date),
        ("(?:i|you|we|he|she|they|it) may (?:first|second)", NOTHING),
        (
            rf"(?<![$#.])(?:the )?({_DAY})(?: day of | of |[ /-])?{_MONTH}"
            rf"(?:(?<!\d may)|{NO_NOUN}|(?= \d))(?!(?<=may) (?:be|have|not)\b)(?:\.,? (?={digits.YEAR}))?",
            _day_of_month,
        ),
        (
            f"(?:the )?({_DAY}){TO}(?:the )?({_DAY})(?: of)? {_MONTH}",
            lambda a, b, month: [_days(a, b), _month(month)],
        ),
        (rf"{STEP} {_MONTH} ({_DAY})", lambda step, month, day: stepped(t.then(*_date(month, day)), step)),
        (rf"({digits.YEAR})[-/. ]?{_MONTH}[-/. ]?({_DAY})", _full_date),
        # With the month in letters and the year in full, any order is clear.
        (rf"({digits.DAY})[-/.]?{_MONTH}[-/.]?({digits.YEAR}|\d\d)", lambda d, m, y: _full_date(y, m, d)),
        (rf"{_MONTH}[-/.]({_DAY})[-/.]({digits.YEAR}|\d\d)", lambda m, d, y: _full_date(y, m, d)),
        (rf"{_MONTH}[-/.]({digits.YEAR})[-/.]({_DAY})(?![-/.]\d)", lambda m, y, d: _full_date(y, m, d)),
        (rf"({_DAY})[-/.]({digits.YEAR})[-/.]{_MONTH}", lambda d, y, m: _full_date(y, m, d)),
        (rf"({digits.YEAR})[-/.]({_DAY})[-/.]{_MONTH}", lambda y, d, m: _full_date(y, m, d)),
        (
            rf"(?<![$#.])({digits.DAY}) {_MONTH} (\d\d)(?=$|[.,?!](?!\d))",
            lambda d, m, y: _full_date(y, m, d),
        ),
        (rf"{_MONTH}({digits.YEAR})", lambda month, year: [t.year(int(year)), _month(month)]),
        (
            rf"{_MONTH}\.? ({_DAY}){TO}(?:the )?({_DAY})(?![:./]\d| ?[ap]m\b|{_NAMES_A_MONTH}\b|-[a-z])",
            lambda month, a, b: [_month(month), _days(a, b)],
        ),
        (rf"(?:{after_word('and|or')}|(?<=\d, ))({digits.DAY}){NO_NOUN}", lambda day: t.weak(_day(day))),
    ],
)
DAYS_OF_THE_MONTH = table(
    ["st", "nd", "rd", "th", "month", *ORDINALS, *MONTHS],
    [
        (f"({NTH})(?! [a-z]+day)(?:{NO_NOUN}|(?=-| of {ANY_MONTH}))", lambda day: t.weak(_day(day))),
        (
            f"(?<=day )(?:the )?({digits.DAY}(?:st|nd|rd|th)|(?<=the )(?:{NTH}))"
            f"(?! (?:time|floor|grade|place|day))",
            lambda day: t.weak(_day(day)),
        ),
        (f"{after_word('on|by|since|until|till')}the ({NTH}){NO_NOUN}", _day),
        (f"{after_word('on')}({digits.DAY}(?:st|nd|rd|th)){NO_NOUN}(?! and)", _day),
        (f"the ({digits.DAY}(?:st|nd|rd|th)){NO_NOUN}(?! in| to)", _day),
        (f"the ({NTH}) of the month", _day),
        (
            f"({digits.DAY})(?= of (?:this|last|next) month|(?:,| and) (?:{_DAY}){_NAMES_A_MONTH})",
            lambda day: t.weak(_day(day)),
        ),
        (rf"(?:the )?({_DAY}){TO}(?:the )?({_DAY})(?={_NAMES_A_MONTH}\b)", _days),
        (
            f"(?<=month )(?:from|between) ({_DAY})(?:{TO}| and )({_DAY}){NO_NOUN}",
            lambda *days: t.weak(_days(*days)),
        ),
    ],
)
