"""Amounts of time, exact and vague."""

import re
from collections.abc import Callable
from functools import partial

from heartline.timewords import terms as t
from heartline.timewords.english.words import (
    ANY_MONTH,
    BELOW_100,
    NO_NOUN,
    NTH,
    ONE,
    SIDE,
    STEP,
    STEPS,
    UNITS,
    after_word,
    not_after_word,
    number_of,
    ordinal,
    sign_of,
    table,
)
from heartline.timewords.periods import Unit
from heartline.timewords.rules import NOTHING, any_of
from heartline.timewords.terms import Term

_COUNT = rf"\d{{1,4}}(?:\.5)?|(?:a|{ONE}) hundred(?: (?:and )?(?:{BELOW_100}))?|{BELOW_100}"
_FEW = "(?:a )?few|several|some|(?:a )?couple(?: of)?|many"
_UNIT = f"({any_of(UNITS)})"
_CALENDAR_UNIT = "(week|month|quarter|year)"
_AMOUNT = f"({_COUNT}|half an?|an?|{_FEW})( and a half)?[ -]?{_UNIT}s?( and a half)?"


def _amount(count: str, half: str, unit_word: str, half_after: str = "") -> tuple[Unit, float, float]:
    """The unit, and the least and the most of it that the words can mean."""
    unit, size = UNITS[unit_word]
    least: float
    if count.startswith("half"):
        least = most = 0.5
    elif "couple" in count:
        least, most = 2, 3
    elif re.fullmatch(_FEW, count):
        least, most = 2, 20 if count == "many" else 6
    else:
        extra = 0.5 if half or half_after or count.endswith(".5") else 0
        least = most = (1 if count in ("", "a", "an") else number_of(count.removesuffix(".5"))) + extra
    return unit, least * size, most * size


def _away(sign: int, *amount: str) -> Term:
    unit, least, most = _amount(*amount)
    return t.away(unit, sign * least) if least == most else t.vague(unit, sign * most, sign * least)


def _prospect(*amount: str) -> Term:
    return t.prospect(_away(1, *amount))


def _roughly_ago(least: str, most: str, unit_word: str) -> Term:
    unit, size = UNITS[unit_word]
    return t.vague(unit, -size * _amount(most, "", "day")[1], -size * _amount(least, "", "day")[1])


def _stretch(step: str, count: str, unit_word: str) -> Term:
    unit, least, most = _amount(count, "", unit_word)
    term = t.coming(unit, most) if STEPS[step] > 0 else t.stretch(unit, -most)
    return term if least == most else t.soft(term)


def _exactly(meaning: Callable[[Unit, float], Term], sign: int, *amount: str) -> Term:
    unit, _, most = _amount(*amount)
    return meaning(unit, sign * most)


def _end_of(side: str, count: str, unit_word: str) -> Term:
    number = number_of(count)
    return t.leading(t.nth(UNITS[unit_word][0], 1 if side == "first" else -number, number))


_LENGTH_WORDS = [word + plural for word in UNITS for plural in ("", "s")]
_OF_A_PERIOD = rf"(?= (?:of|in) (?:{ANY_MONTH}|\d{{4}}|this|last|next|the (?:month|year))\b)"
CALENDAR = table(
    _LENGTH_WORDS,
    [
        (f"{STEP} {_CALENDAR_UNIT}", lambda step, unit: t.relative(unit, STEPS[step])),
        (
            f"(?:earlier|so far) (?:this|in the) {_CALENDAR_UNIT}|year to date",
            lambda unit: t.so_far(unit or "year"),
        ),
        (f"(?:later (?:this|in the)|(?:the )?rest of (?:the|this|my)) {_CALENDAR_UNIT}", t.rest_of),
        (
            r"(?:for|rest of) the day(?! (?!and|so|but)\w)|end of day|"
            r"(?:(?<=by )|(?<=before )|(?<=until ))(?:the )?end of (?:the )?day",
            t.relative("day", 0),
        ),
        (f"{after_word('for')}the {_CALENDAR_UNIT}{NO_NOUN}", lambda unit: t.relative(unit, 0)),
        (
            f"(?:the )?{_CALENDAR_UNIT} (?:before (last)|after next)(?! [a-z]+day)",
            lambda unit, last: t.relative(unit, 2 * sign_of(last)),
        ),
        ("(?:this|the same) (?:day|time|date)|to the day", t.THIS_DAY),
        (
            f"the (?:last |first )?(day|night|week|month) {SIDE}",
            lambda unit, side: t.leading(t.beside(UNITS[unit][0], sign_of(side))),
        ),
        ("(?:the )?week (?:of|beginning|starting|commencing)", t.leading(t.enclosing("week"))),
        (
            r"week (\d\d?)(?=,? (?:of )?\d{4}| of (?:this|last|next) year)",
            lambda number: t.nth("week", int(number)),
        ),
        (f"(?:the )?({NTH}) quarter", lambda nth: t.weak(t.months(3 * number_of(nth) - 2, 3))),
        (
            f"(?:the )?({NTH}|last|final) (day|week|month|quarter){_OF_A_PERIOD}",
            lambda nth, unit: t.leading(t.nth(unit, ordinal(nth))),
        ),
        (f"{after_word('of')}the (month|year)", lambda unit: t.weak(t.relative(unit, 0))),
        (
            f"(?:my|his|her|our|their|your|its) (?:last|next) {_CALENDAR_UNIT}(?!'s)|"
            f"the (?:last|next) {_CALENDAR_UNIT}(?= of)(?!{_OF_A_PERIOD})",
            NOTHING,
        ),
    ],
)
AMOUNTS = table(
    _LENGTH_WORDS,
    [
        (
            f"(?:the |this |(?=past))(last|past)() {_UNIT}(?<!day)(?<!the last night)"
            f"(?<!minute)(?! of| before)",
            _stretch,
        ),
        (f"{after_word('over|in|during')}(?:the|this) (past|previous)() {_UNIT}", _stretch),
        (f"{after_word('over|in|within')}the (next|coming)() {_UNIT}", _stretch),
        (f"(?:the |these )?({any_of(STEPS)}) ({_COUNT}|{_FEW}) ?{_UNIT}s?(?! of)", _stretch),
        (f"the ({_COUNT}) ({any_of(STEPS)}) {_UNIT}s", lambda count, step, unit: _stretch(step, count, unit)),
        (
            f"(?:the|these) (past|last|coming|next) {_UNIT}s(?! of)",
            lambda step, unit: _stretch(step, "few", unit),
        ),
        (f"(?:the )?(first|last|final) ({BELOW_100}|\\d\\d?) {_UNIT}s{_OF_A_PERIOD}", _end_of),
        (
            f"within (?:(?:the )?next )?{_AMOUNT}(?! of)",
            lambda *amount: t.prospect(_exactly(t.stretch, 1, *amount)),
        ),
        (f"{_AMOUNT}(?: or so)? (?:ago|back(?! to back))", partial(_away, -1)),
        (f"{_AMOUNT} later", _prospect),
        (f"{not_after_word('the')}(last|next)() (hour)", _stretch),
        (f"{_AMOUNT} ago(?= yesterday| tomorrow)", lambda *amount: t.leading(_exactly(t.shift, -1, *amount))),
        (f"(?:today|exactly),? {_AMOUNT} ago(?: today)?", partial(_exactly, t.same_day, -1)),
        (f"({_COUNT})(?: or | to |(?<=\\d)-)({_COUNT}) {_UNIT}s (?:ago|back)", _roughly_ago),
        (f"an? {_UNIT} or two (?:ago|back)", partial(_roughly_ago, "1", "2")),
        (f"{_UNIT}s ago", partial(_roughly_ago, "2", "9")),
        (f"in (?:about |another |like |just )?{_AMOUNT}(?:'s?)?(?: time)?", _prospect),
        (
            f"{_AMOUNT} {SIDE}",
            lambda *groups: t.leading(_exactly(t.shift, sign_of(groups[-1]), *groups[:-1])),
        ),
        (f"(?:in )?{_AMOUNT} from now", partial(_away, 1)),
        (
            f"(?:for|within) {_AMOUNT},? (?:from|starting|beginning)(?! now)",
            lambda *amount: t.leading(_exactly(t.lasting, 1, *amount)),
        ),
        (f"{_AMOUNT},? (?:starting|beginning)", lambda *amount: t.leading(_exactly(t.lasting, 1, *amount))),
        ("the other (?:day|night)", t.vague("day", -7, -1)),
        ("the day after next(?! \\w)", t.relative("day", 2)),
        ("the other week", t.vague("week", -4, -1)),
        ("(?<!one of )these days|in recent (?:days|weeks)", t.vague("day", -14)),
        (r"(?:once|twice|times|hours|days|minutes) in an? \w+|in a min(?:ute)?", NOTHING),
    ],
)
VAGUE = table(
    "recently lately ago back",
    [
        (f"{not_after_word('more|most')}recently|lately", t.vague("day", -14)),
        (
            "(?:a (?:little )?while|awhile|some ?time) (?:ago|back)|not (?:too |so |that )?long ago",
            t.vague("day", -60, -1),
        ),
        ("(?:a long(?:,? long)? time|(?<!how )long|ages|forever) ago", t.vague("year", -10, -0.25)),
        ("(?:a (?:moment|second|sec|bit)|moments) ago", t.vague("hour", -1)),
    ],
)
