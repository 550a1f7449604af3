"""Amounts of time, exact and vague."""

import re
from collections.abc import Callable
from functools import partial

from heartline.timewords import terms as t
from heartline.timewords.english.words import (
    ANY_MONTH,
    BELOW_100,
    COUNT,
    NO_NOUN,
    NTH,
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

_FEW = "(?:a )?few|several|some|(?:a )?couple(?: of)?|many"
_UNIT = f"({any_of(UNITS)})"
_CALENDAR_UNIT = "(week|month|quarter|year)"
_HALF = "( and a half)?"
_AMOUNT = f"({COUNT}|half an?|an?|{_FEW}){_HALF}(?: more| full| whole| calendar)?[ -]?{_UNIT}s?{_HALF}"
_PLAIN_AMOUNT = rf"(?:\d{{1,3}}|an?|{BELOW_100}) ?(?:{any_of(UNITS)})s?"
_COMPOUND = f"({_PLAIN_AMOUNT}(?:,? (?:and )?{_PLAIN_AMOUNT}){{1,3}})"
_SHORT_UNITS = {"m": "min", "h": "hour", "d": "day", "w": "week", "mo": "month", "y": "year"}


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
        number = 1 if count in ("", "a", "an") else float(count) if "." in count else number_of(count)
        least = most = number + (0.5 if half or half_after else 0)
    return unit, least * size, most * size


def _away(sign: int, *amount: str) -> Term:
    unit, least, most = _amount(*amount)
    return t.away(unit, sign * least) if least == most else t.vague(unit, sign * most, sign * least)


def _prospect(*amount: str) -> Term:
    return t.prospect(_away(1, *amount))


def _compound(sign: int, words: str) -> Term:
    amounts = (_amount(*amount) for amount in re.findall(rf"\b{_AMOUNT}\b", words))
    return t.away_by([(unit, sign * most) for unit, _, most in amounts])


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


def _from_a_start(*amount: str) -> Term:
    return t.leading(_exactly(t.lasting, 1, *amount))


def _end_of(side: str, count: str, unit_word: str) -> Term:
    number = number_of(count)
    return t.leading(t.nth(UNITS[unit_word][0], 1 if side == "first" else -number, number))


_LENGTH_WORDS = [word + plural for word in UNITS for plural in ("", "s")]
_OF_A_PERIOD = rf"(?= (?:of|in) (?:{ANY_MONTH}|\d{{4}}|this|last|next|the (?:month|year))\b)"
_UNANCHORED = r"(?=$|[.,?!])"
_REST_OF = "(?:the )?(?:rest|remainder|remaining (?:days|weeks|months)) (?:of|in) (?:the current|the|this|my)"
CALENDAR = table(
    [*_LENGTH_WORDS, "workweek", "ytd", "mtd", "w", "eve"],
    [
        (f"{STEP} {_CALENDAR_UNIT}", lambda step, unit: t.relative(unit, STEPS[step])),
        (
            f"{STEP} (?:work(?:ing)?|business) ?week",
            lambda step: t.then(t.relative("week", STEPS[step]), t.lasting("day", 5)),
        ),
        (
            f"{STEP} (?:calendar|fiscal|financial) {_CALENDAR_UNIT}",
            lambda step, unit: t.relative(unit, STEPS[step]),
        ),
        (f"{not_after_word('the')}{STEP} decade", lambda step: t.era(10, STEPS[step])),
        (f"(?:earlier|so far) (?:in )?(?:this|in the) {_CALENDAR_UNIT}", t.so_far),
        (f"(?:this )?{_CALENDAR_UNIT}[ -]to[ -]date", t.so_far),
        ("ytd", t.so_far("year")),
        ("mtd", t.so_far("month")),
        (f"(?:later (?:in )?(?:this|in the)|{_REST_OF}) {_CALENDAR_UNIT}", t.rest_of),
        (f"(?:the )?remaining {_CALENDAR_UNIT}{NO_NOUN}", t.rest_of),
        (
            rf"(?:for the|{_REST_OF}) day(?! (?!and|so|but)\w)|end of day|the current (?:day|date)|"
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
        (
            f"the (?:next|following) day(?! (?:delivery|shipping|of))|the day after{_UNANCHORED}",
            t.adjacent_day(1),
        ),
        (f"the (?:previous|preceding|prior) day|the day before{_UNANCHORED}", t.adjacent_day(-1)),
        (
            "(?:the )?(week|month) (?:of|beginning|starting|commencing)|w/c",
            lambda unit: t.leading(t.enclosing(unit or "week")),
        ),
        ("the eve(?= of)", t.leading(t.shift("day", -1))),
        (f"(?:the )?{_CALENDAR_UNIT} end(?:ing|ed)", lambda unit: t.leading(t.ending(unit, 1))),
        # It may as well be a week of a course or a pregnancy.
        (
            rf"week (\d\d){NO_NOUN}(?!,? \d| of)",
            lambda number: t.soft(t.then(t.relative("year", 0), t.nth("week", int(number)))),
        ),
        (
            r"week (\d\d?)(?=,? (?:of )?\d{4}| of (?:this|last|next) year)",
            lambda number: t.nth("week", int(number)),
        ),
        (f"(?:the )?({NTH}) quarter", lambda nth: t.weak(t.quarter(number_of(nth)))),
        (
            f"{after_word('in|for|during')}the ({NTH}) quarter(?! of)",
            lambda nth: t.soft(t.quarter(number_of(nth))),  # or of a game
        ),
        (
            rf"(?:the )?({NTH}|\d{{2,3}}(?:st|nd|rd|th)|last|final) (day|week|month|quarter){_OF_A_PERIOD}",
            lambda nth, unit: t.leading(t.nth(unit, ordinal(nth))),
        ),
        (
            f"(?:the )?(?:(second|third|next)[ -](?:to[ -])?last|penultimate) (day|week|month){_OF_A_PERIOD}",
            lambda nth, unit: t.leading(t.nth(unit, -3 if nth == "third" else -2)),
        ),
        ("quarter ([1-4]|one|two|three|four)", lambda number: t.weak(t.quarter(number_of(number)))),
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
            f"within (?:(?:the )?next )?{_AMOUNT}(?! of)",
            lambda *amount: t.prospect(_exactly(t.stretch, 1, *amount)),
        ),
        (f"{_AMOUNT}(?: or so)? (?:ago|back(?! to back))", partial(_away, -1)),
        (f"{_AMOUNT} (?:later|hence)", _prospect),
        (f"{after_word('back|return|leave|go')}after {_AMOUNT}(?! of)", _prospect),
        ("in a quarter of an hour", t.prospect(t.away("minute", 15))),
        (
            f"{not_after_word('times|once|twice|days|hours|for|been')}a (week|fortnight)"
            r"(?= tomorrow| on [a-z]+day\b)",
            lambda unit: t.leading(t.shift(*UNITS[unit])),
        ),
        (f"{_COMPOUND} ago", partial(_compound, -1)),
        (f"{_COMPOUND} (?:from now|from today|later)", lambda words: t.prospect(_compound(1, words))),
        (f"in {_COMPOUND}", lambda words: t.prospect(_compound(1, words))),
        (f"(?:less than|under) {_AMOUNT} ago", partial(_exactly, t.stretch, -1)),
        (f"in (?:less than|under) {_AMOUNT}", lambda *amount: t.prospect(_exactly(t.stretch, 1, *amount))),
        (
            f"(?:less than|within) {_AMOUNT} (?:before|prior to)",
            lambda *amount: t.leading(_exactly(t.beside, -1, *amount)),
        ),
        (
            f"for {_AMOUNT}(?<!hour)(?<!hours)(?<!minutes)",
            lambda *amount: t.trailing(_exactly(t.lasting, 1, *amount)),
        ),
        (f"{_AMOUNT} ago(?= yesterday| tomorrow)", lambda *amount: t.leading(_exactly(t.shift, -1, *amount))),
        (f"(?:today|exactly),? {_AMOUNT} ago(?: today)?", partial(_exactly, t.same_day, -1)),
        (f"({COUNT})(?: or | to |(?<=\\d)-)({COUNT}) {_UNIT}s (?:ago|back)", _roughly_ago),
        (f"in (?:about |another |like |just )?{_AMOUNT}(?:'s?)?(?: time)?", _prospect),
        (
            f"{_AMOUNT} {SIDE}",
            lambda *groups: t.leading(_exactly(t.shift, sign_of(groups[-1]), *groups[:-1])),
        ),
        (f"(?:in )?{_AMOUNT} from now", partial(_away, 1)),
        (f"for {_AMOUNT},? (?:from|starting|beginning)(?! now)", _from_a_start),
        (f"(?:within|less than) {_AMOUNT} (?:from|after)(?! now)", _from_a_start),
        (f"{_AMOUNT},? (?:starting|beginning)", _from_a_start),
        (r"(?:once|twice|times|hours|days|minutes) in an? \w+|in a min(?:ute)?", NOTHING),
    ],
    needs=rf"\b{_AMOUNT}",
)
STRETCHES = table(
    _LENGTH_WORDS,
    [
        (
            f"(?:the |this |(?=past))(last|past)() {_UNIT}(?<!day)(?<!the last night)"
            f"(?<!minute)(?! of| before)",
            _stretch,
        ),
        (f"{after_word('over|in|during')}(?:the|this) (past|previous)() {_UNIT}", _stretch),
        (f"{after_word('over|in|within')}the (next|coming)() {_UNIT}", _stretch),
        (f"(?:the |these )?({any_of(STEPS)}) ({COUNT}|{_FEW}) ?{_UNIT}s?(?! of)", _stretch),
        (f"the ({COUNT}) ({any_of(STEPS)}) {_UNIT}s", lambda count, step, unit: _stretch(step, count, unit)),
        (
            f"(?:the|these) (past|last|coming|next) {_UNIT}s(?! of)",
            lambda step, unit: _stretch(step, "few", unit),
        ),
        (f"(?:the )?(first|last|final) ({BELOW_100}|\\d\\d?) {_UNIT}s{_OF_A_PERIOD}", _end_of),
        (f"within the {_CALENDAR_UNIT}(?! of)", lambda unit: t.prospect(t.rest_of(unit))),
        ("within the hour", t.prospect(t.stretch("hour", 1))),
        (f"{not_after_word('the')}(last|next)() (hour)", _stretch),
        (f"an? {_UNIT} or two (?:ago|back)", partial(_roughly_ago, "1", "2")),
        (f"{_UNIT}s ago", partial(_roughly_ago, "2", "9")),
        ("the other (?:day|night)", t.vague("day", -7, -1)),
        ("the day after next(?! \\w)", t.relative("day", 2)),
        ("the other week", t.vague("week", -4, -1)),
        ("(?<!one of )these days|in recent (?:days|weeks)", t.vague("day", -14)),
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
        (
            rf"(\d\d?)({any_of(_SHORT_UNITS)}) ago",
            lambda count, unit: _away(-1, count, "", _SHORT_UNITS[unit]),
        ),
        ("(?:a (?:moment|second|sec|bit)|moments) ago", t.vague("hour", -1)),
    ],
)
