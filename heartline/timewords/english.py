"""The English grammar. Its rules see lower case."""

import re
from collections.abc import Iterable

from heartline.timewords import digits
from heartline.timewords import terms as t
from heartline.timewords.holidays import easter, fixed, floating, lunar
from heartline.timewords.periods import Unit
from heartline.timewords.rules import NOTHING, Grammar, Meaning, Table, Terms, any_of
from heartline.timewords.terms import Term


def _numbered(words: str, first: int = 1, step: int = 1) -> dict[str, int]:
    """Words in order; spellings of the same one are joined by a slash."""
    return {word: first + step * n for n, group in enumerate(words.split()) for word in group.split("/")}


_ONES = _numbered("one two three four five six seven eight nine")
_TEENS = _numbered("ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen", 10)
_TENS = _numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
_ORDINALS = _numbered(
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
) | {"thirtieth": 30}
_NUMBERS = _ONES | _TEENS | _TENS | _ORDINALS
_MONTHS = _numbered(
    "january/jan february/feb march/mar april/apr may june/jun july/jul august/aug september/sept/sep "
    "october/oct november/nov december/dec"
)
_WEEKDAYS = _numbered(
    "monday/mon tuesday/tues/tue wednesday/weds/wed thursday/thurs/thur/thu friday/fri saturday/sat sunday/sun",
    0,
)
_SEASONS = {"spring": t.SPRING, "summer": t.SUMMER, "autumn": t.AUTUMN, "fall": t.AUTUMN, "winter": t.WINTER}
_DAYPARTS = {
    "morning": t.MORNING,
    "lunchtime": t.NOON,
    "afternoon": t.AFTERNOON,
    "evening": t.NIGHT,
    "night": t.NIGHT,
}
_UNITS: dict[str, tuple[Unit, int]] = {
    "minute": ("minute", 1),
    "min": ("minute", 1),
    "hour": ("hour", 1),
    "hr": ("hour", 1),
    "day": ("day", 1),
    "night": ("day", 1),
    "week": ("week", 1),
    "wk": ("week", 1),
    "fortnight": ("week", 2),
    "month": ("month", 1),
    "quarter": ("quarter", 1),
    "year": ("year", 1),
    "yr": ("year", 1),
    "decade": ("year", 10),
}
_STEPS = {"last": -1, "past": -1, "previous": -1, "prior": -1, "this": 0, "current": 0}
_STEPS |= {"next": 1, "coming": 1, "upcoming": 1, "following": 1}
_THIRDS = {"early": 0, "beginning": 0, "start": 0, "mid": 1, "middle": 1, "late": 2, "end": 2}
_HOLIDAYS = {
    "new year'?s?(?: day)?(?! resolution)": fixed(1, 1),
    "valentine'?s(?: day)?|valentine day": fixed(2, 14),
    "(?:st\\.?|saint) (?:patrick|paddy)'?s(?: day)?": fixed(3, 17),
    "(?:international )?women'?s day": fixed(3, 8),
    "april fool'?s?'?(?: day)?": fixed(4, 1),
    "earth day": fixed(4, 22),
    "may day": fixed(5, 1),
    "cinco de mayo": fixed(5, 5),
    "juneteenth": fixed(6, 19),
    "independence day": fixed(7, 4),
    "halloween": fixed(10, 31),
    "bonfire night|guy fawkes (?:night|day)": fixed(11, 5),
    "(?:veteran'?s'?|remembrance) day": fixed(11, 11),
    "(?:christmas|xmas) eve": fixed(12, 24),
    "(?:christmas|xmas)(?: day)?": fixed(12, 25),
    "boxing day": fixed(12, 26),
    "new year'?s? eve|nye": fixed(12, 31),
    "(?:mlk|martin luther king)(?: jr\\.?)? day": floating(1, 3, 0),
    "president'?s'? day": floating(2, 3, 0),
    "mother'?s'? day": floating(5, 2, 6),
    "memorial day": floating(6, 0, 0),
    "memorial day weekend": floating(6, 0, 0, -2, days=3),
    "father'?s'? day": floating(6, 3, 6),
    "labou?r day": floating(9, 1, 0),
    "labou?r day weekend": floating(9, 1, 0, -2, days=3),
    "columbus day": floating(10, 2, 0),
    "thanksgiving(?: day)?": floating(11, 4, 3),
    "thanksgiving (?:weekend|break)": floating(11, 4, 3, days=4),
    "black friday": floating(11, 4, 3, 1),
    "cyber monday": floating(11, 4, 3, 4),
    "ash wednesday": easter(-46),
    "palm sunday": easter(-7),
    "good friday": easter(-2),
    "easter(?: sunday| day)?": easter(),
    "easter monday": easter(1),
    "easter weekend": easter(-2, days=4),
    "(?:chinese|lunar) new year(?:'?s day)?|spring festival": lunar(1, 1),
    "(?:chinese|lunar) new year'?s eve": lunar(1, 0),
    "lantern festival": lunar(1, 15),
    "dragon boat festival": lunar(5, 5),
    "mid[- ]autumn festival": lunar(8, 15),
}

_ONE = any_of(_ONES)
_BELOW_100 = f"(?:{any_of(_TENS)})(?:[- ](?:{_ONE}))?|{any_of(_TEENS)}|{_ONE}"
_COUNT = rf"\d{{1,4}}(?:\.5)?|(?:(?:a|{_ONE}) hundred (?:and )?)?(?:{_BELOW_100})|(?:a|{_ONE}) hundred"
_FEW = "(?:a )?few|several|some|(?:a )?couple(?: of)?|many"
_UNIT = any_of(_UNITS)
_AMOUNT = f"({_COUNT}|half an?|an?|{_FEW})( and a half)? ?({_UNIT})s?( and a half)?"
_NTH = rf"{digits.DAY}(?:st|nd|rd|th)|(?:(?:twenty|thirty)[- ])?(?:{any_of(_ORDINALS)})"
_DAY = rf"{_NTH}|{digits.DAY}"
_MONTH = f"({any_of(_MONTHS)})"
_PLAIN_MONTH = "(january|february|july|september|october|november|december)"  # never a name or a verb
_WEEKDAY = f"({any_of(_WEEKDAYS)})"
_FULL_WEEKDAY = f"({any_of(name for name in _WEEKDAYS if name.endswith('day'))})"
_SEASON = f"({any_of(_SEASONS)})"
_DAYPART = f"({any_of(_DAYPARTS)})"
_STEP = f"(?:this (?=last|past|previous|coming|upcoming|next))?({any_of(_STEPS)})"
_HOUR = f"1[0-2]|0?[1-9]|{_ONE}|ten|eleven|twelve"
_TIME = rf"({_HOUR})(?:[:.]([0-5]\d)| (fifteen|thirty|forty[- ]five))?"
_MERIDIEM = r" ?([ap])(?:m|\.m)"
_TO = "(?: ?- ?| (?:to|through|thru|till?|until) )"
_SIDE = "(before|prior to|after|following|from)"
# What may follow a bare number that is a time or a date, and so is not a count of something.
_NO_NOUN = (
    r"(?=$|[^\w %$:/'-](?!\d)| [^\w]| (?:and|or|to|at|in|on|of (?:this|last|next)|for|with|but|so|when|because|if|"
    r"i|we|you|he|she|they|it|is|was|this|last|next|till?|until|through|tomorrow|today|tonight|yesterday|"
    r"then|right|sharp|what|the|a|my|as|after|before|from|[a-z]+day)\b)"
)


def _number(text: str) -> int:
    if text[0].isdigit():
        return int(text.rstrip("stndrh"))
    total = 0
    for word in re.split("[- ]", text):
        total = max(total, 1) * 100 if word == "hundred" else total + _NUMBERS.get(word, 0)
    return total


def _amount(count: str, half: str, unit_word: str, half_after: str) -> tuple[Unit, float, float]:
    """The unit, and the least and the most of it that the words can mean."""
    unit, size = _UNITS[unit_word]
    least: float
    if count.startswith("half"):
        least = most = 0.5
    elif "couple" in count:
        least, most = 2, 3
    elif re.fullmatch(_FEW, count):
        least, most = 2, 20 if count == "many" else 6
    else:
        extra = 0.5 if half or half_after or count.endswith(".5") else 0
        least = most = (1 if count in ("a", "an") else _number(count.removesuffix(".5"))) + extra
    return unit, least * size, most * size


def _away(sign: int, amount: Iterable[str], *, same_day: bool = False) -> Term:
    unit, least, most = _amount(*amount)
    if least != most:
        return t.vague(unit, sign * most, sign * least)
    return (t.same_day if same_day else t.away)(unit, sign * least)


def _stretch(step: str, count: str, unit_word: str) -> Term:
    unit, least, most = _amount(count or "a", "", unit_word, "")
    return (t.stretch if least == most else t.vague)(unit, (_STEPS[step] or -1) * most)


def _sign(side: str) -> int:
    return -1 if side in ("before", "prior to") else 1


def _shift(*groups: str) -> Term:
    unit, least, _ = _amount(*groups[:-1])
    return t.shift(unit, _sign(groups[-1]) * least)


def _stepped(step: str, term: Term) -> Term:
    if not step:
        return term
    return t.neighbour(term, _STEPS[step]) if _STEPS[step] else t.current(term)


def _in_week(step: str, term: Term) -> Terms:
    """Last Friday is the latest one; next Friday is next week's, and the coming Friday the first."""
    if step in ("this", "current", "next", "following"):
        return [t.relative("week", _STEPS[step]), term]
    return _stepped(step, term)


def _day(text: str) -> Term:
    return t.day(_number(text))


def _month(name: str) -> Term:
    return t.month(_MONTHS[name])


def _weekday(name: str) -> Term:
    return t.WEEKEND if name == "weekend" else t.weekday(_WEEKDAYS[name])


def _place(nth: str) -> int:
    return -1 if nth in ("last", "final") else _number(nth)


def _clock(hour: str, minute: str = "", minute_words: str = "", meridiem: str = "") -> Term:
    minutes = _number(minute or minute_words or "0")
    if not meridiem:
        return t.clock(_number(hour), minutes)
    return t.clock(_number(hour) % 12 + (12 if meridiem == "p" else 0), minutes, exact=True)


def _clock_range(*groups: str) -> Term:
    """In 3-5pm both are p.m., and in 9-5pm the first is not."""
    first, last, meridiem = groups[:3], groups[3:6], groups[6]
    in_order = _number(first[0]) % 12 <= _number(last[0]) % 12
    return t.through(_clock(*first, meridiem if in_order else "a"), _clock(*last, meridiem))


def _table(cues: str | Iterable[str], rules: dict[str, Meaning]) -> Table:
    return Table(cues.split() if isinstance(cues, str) else cues, rules, frame=r"\b(?:{})\b")


def _holiday(term: Term) -> Meaning:
    return lambda step: _stepped(step, term)


_NEAR_DAYS = _table(
    "today yesterday tomorrow tmr tmrw tonight tonite now",
    {
        "(?:earlier |later )?today": t.relative("day", 0),
        "yesterday": t.relative("day", -1),
        "tomorrow|tmrw?": t.relative("day", 1),
        "tonight|tonite": [t.relative("day", 0), t.NIGHT],
        "(?:the )?day before yesterday": t.relative("day", -2),
        "(?:the )?day after tomorrow": t.relative("day", 2),
        "now": t.NOW,
        "just now": t.vague("hour", -1),
        "(?:like|as if) (?:it was (?:only |just )?)?yesterday|born yesterday|no tomorrow|usa today": NOTHING,
        "today's (?:world|society|economy|youth)": NOTHING,
    },
)

_PARTS_OF_A_DAY = _table(
    [*_DAYPARTS, "noon", "midday", "midnight"],
    {
        _DAYPART: lambda name: t.weak(_DAYPARTS[name]),
        f"(?:earlier |later |early |late )?this {_DAYPART}": lambda name: [
            t.relative("day", 0),
            _DAYPARTS[name],
        ],
        f"(?:earlier|later) in the {_DAYPART}": lambda name: _DAYPARTS[name],
        "(?<!the )(?<!our )(?<!my )last (?:night|evening)": [t.relative("day", -1), t.NIGHT],
        "(?:the )?night before last": [t.relative("day", -2), t.NIGHT],
        "noon|midday": t.weak(t.clock(12, exact=True)),
        "midnight": t.weak(t.clock(24)),
        "at (?:noon|midday)": t.clock(12, exact=True),
        f"good {_DAYPART}": NOTHING,
    },
)

_CALENDAR_UNIT = "(week|month|quarter|year)"
_LENGTHS = _table(
    [word + plural for word in _UNITS for plural in ("", "s")],
    {
        f"(?:earlier |later )?{_STEP} {_CALENDAR_UNIT}": lambda step, unit: t.relative(unit, _STEPS[step]),
        f"(?:the )?{_CALENDAR_UNIT} before last": lambda unit: t.relative(unit, -2),
        f"(?:the )?{_CALENDAR_UNIT} after next": lambda unit: t.relative(unit, 2),
        f"(?:this|the same) (?:day|time|date),? (last|next) {_CALENDAR_UNIT}": lambda step, unit: t.same_day(
            unit, _STEPS[step]
        ),
        f"(last|next) {_CALENDAR_UNIT},? (?:on |at |around )?(?:this (?:day|time)|today)": lambda step, unit: (
            t.same_day(unit, _STEPS[step])
        ),
        f"(?:the|this) (last|past)() ({_UNIT})(?! of| before)": _stretch,
        f"(?<=over )this (previous)() ({_UNIT})": _stretch,
        f"(?:(?<=over )|(?<=within ))the (next|coming)() ({_UNIT})": _stretch,
        f"(?:the |these )?({any_of(_STEPS)}) ({_COUNT}|{_FEW}) ?({_UNIT})s(?! of)": _stretch,
        f"(?:the |these )(past|last|coming|next)() (day|week|month|year)s": lambda step, _, unit: _stretch(
            step, "few", unit
        ),
        f"within {_AMOUNT}(?! of)": lambda *amount: t.stretch(_amount(*amount)[0], _amount(*amount)[2]),
        f"{_AMOUNT}(?: or so)? (?:ago|back)": lambda *amount: _away(-1, amount),
        f"{_AMOUNT} ago (?:today|on this day)": lambda *amount: _away(-1, amount, same_day=True),
        f"(?:this day|this time|today),? {_AMOUNT} ago": lambda *amount: _away(-1, amount, same_day=True),
        f"({_COUNT})(?: or | to |-)({_COUNT}) ({_UNIT})s (?:ago|back)": lambda least, most, unit: t.vague(
            _UNITS[unit][0], -_amount(most, "", unit, "")[1], -_amount(least, "", unit, "")[1]
        ),
        f"an? ({_UNIT}) or two (?:ago|back)": lambda unit: t.vague(_UNITS[unit][0], -2, -1),
        f"({_UNIT})s (?:ago|back)": lambda unit: _away(-1, ("few", "", unit, "")),
        f"in (?:about |another |like |just )?{_AMOUNT}(?:'s?)?(?: time)?": lambda *amount: t.prospect(
            _away(1, amount)
        ),
        f"{_AMOUNT} from now": lambda *amount: _away(1, amount),
        f"{_AMOUNT} {_SIDE}": _shift,
        f"the (day|night|week|month) {_SIDE}": lambda unit, side: t.beside(_UNITS[unit][0], _sign(side)),
        "(?:the )?week of": t.enclosing("week"),
        f"(?:the )?({_NTH}|last|final) (day|week|month)(?= of| in)": lambda nth, unit: t.nth(
            unit, _place(nth)
        ),
        "the other (?:day|night)": t.vague("day", -7, -1),
        "the other week": t.vague("week", -4, -1),
        "these days|in recent (?:days|weeks)": t.vague("day", -14),
        "year to date|so far this year": [t.relative("year", 0), t.SINCE],
        f"(?:my|his|her|our|their|your|its) (?:last|next) {_CALENDAR_UNIT}|(?:once|twice|times) in an? \\w+": NOTHING,
    },
)

_EDGES = _table(
    [*_THIRDS, "half", "since"],
    {
        "(?<!was )(?<!up )(?<!be )(?<!ing )(?<!ed )(?<!too )(early|mid|late)": lambda third: t.part(
            _THIRDS[third]
        ),
        "(?:the )?(beginning|start|middle|end)(?= of)": lambda third: t.part(_THIRDS[third]),
        "(?:the )?(beginning|start|middle|end) of (?:the )?(week|month|year)(?! of)": lambda third, unit: [
            t.relative(unit, 0),
            t.part(_THIRDS[third]),
        ],
        "(early|late) in the (week|month|year)": lambda third, unit: [
            t.relative(unit, 0),
            t.part(_THIRDS[third]),
        ],
        "(?:the )?(first|second|latter) half(?= of)": lambda which: t.half(which != "first"),
        "since(?: the)?": t.SINCE,
    },
)

_DAYS_OF_THE_WEEK = _table(
    [*_WEEKDAYS, "weekend"],
    {
        _FULL_WEEKDAY: _weekday,
        "(tues?|weds|thu(?:rs?)?|fri)": _weekday,
        "(mon|wed|sat|sun)": lambda name: t.weak(_weekday(name)),
        f"on (mon|wed|sat|sun){_NO_NOUN}": _weekday,
        f"{_STEP} ({_FULL_WEEKDAY[1:-1]}|weekend|tues?|weds?|thu(?:rs?)?|fri|mon|(?<!i last )s(?:at|un){_NO_NOUN})": (
            lambda step, name: _in_week(step, _weekday(name))
        ),
        "(?<!a )weekend": t.weak(t.WEEKEND),
        "(?:over|at|on|during|for) the weekend(?! of| before| after)": t.WEEKEND,
        f"(?:the )?({_FULL_WEEKDAY[1:-1]}|weekend) before last": lambda name: [
            t.neighbour(_weekday(name), -1),
            t.weekday_beside(_weekday(name), -1),
        ],
        f"(?:the )?({_FULL_WEEKDAY[1:-1]}|weekend) after next": lambda name: [
            t.relative("week", 2),
            _weekday(name),
        ],
        f"the ({_FULL_WEEKDAY[1:-1]}|weekend) {_SIDE}": lambda name, side: t.weekday_beside(
            _weekday(name), _sign(side)
        ),
        f"(?:the )?({_NTH}|last|final) {_FULL_WEEKDAY}(?= of| in {_MONTH[0]}?:{_MONTH[1:]})": lambda nth, name: (
            t.nth_weekday(_place(nth), _WEEKDAYS[name])
        ),
        f"(?:the )?({_NTH}|last|final) weekend(?= of)": lambda nth: t.nth_weekday(_place(nth), 5, 2),
        f"(?:an?|any|one) {_FULL_WEEKDAY}|saturday night (?:live|fever)|(?:taco|ruby) tuesday|sunday (?:school|roast|league)": NOTHING,
    },
)

_DATES = _table(
    _MONTHS,
    {
        _PLAIN_MONTH: _month,
        rf"(?!may|mar){_MONTH}": lambda name: t.weak(_month(name)),
        f"(?:(?<=and )|(?<=to )|(?<=or )|(?<=-)|(?<=through )|(?<=until )|(?<=till ))(may|march){_NO_NOUN}(?! (?:i|we|you|he|she|they|it|the|on)\\b)": lambda name: (
            t.weak(_month(name))
        ),
        f"(?:(?<=in )|(?<=of )|(?<=since )|(?<=during )|(?<=until )|(?<=early )|(?<=late )|(?<=mid[- ])|(?<=throughout )|(?<=between )){_MONTH}(?!'s)": _month,
        f"{_MONTH}(?=\\.?,? (?:of )?(?:{digits.YEAR}|'\\d\\d|(?:last|this|next) year)|{_TO}(?:{any_of(_MONTHS)})\\b)": _month,
        f"{_STEP} {_MONTH}(?<!this may)(?<!this march)(?! \\d| be| have| not)": lambda step, name: _stepped(
            step, _month(name)
        ),
        f"this (may|march){_NO_NOUN}": lambda name: t.current(_month(name)),
        rf"{_MONTH}(?:\.? ?|-)(?:the )?({_DAY})(?![:.]\d|%| ?[ap]m\b| (?:{_UNIT}|time)s?\b)(?!(?<=may first) (?!of|and|to|through|thr|at|in|what|i\b|we\b)[a-z])": lambda name, day: [
            _month(name),
            _day(day),
        ],
        f"{_MONTH} ({_BELOW_100}){_NO_NOUN}": lambda name, day: [_month(name), _day(day)],
        f"(?:the )?({_DAY})(?: day of | of |[ -])?{_MONTH}(?!(?<=may) (?:be|have|not|seem|need)\\b)": lambda day, name: [
            _day(day),
            _month(name),
        ],
        rf"{_MONTH}\.? ({_DAY}){_TO}(?:the )?({_DAY})(?![:.]\d| ?[ap]m\b| (?:of )?(?:{any_of(_MONTHS)})\b)(?![- ](?:{any_of(_ORDINALS)}))": lambda name, a, b: [
            _month(name),
            t.through(_day(a), _day(b)),
        ],
        f"(?:the )?({_DAY}){_TO}(?:the )?({_DAY})(?: of)? {_MONTH}": lambda a, b, name: [
            t.through(_day(a), _day(b)),
            _month(name),
        ],
        f"({digits.DAY})(?= and (?:{_DAY})(?: of)? (?:{any_of(_MONTHS)}))": lambda day: t.weak(_day(day)),
        f"(?<= and )({digits.DAY}){_NO_NOUN}": lambda day: t.weak(_day(day)),
        r"(?<=')(\d\d)": lambda number: t.weak(t.year(int(number))),
    },
)

_ORDINAL_DAYS = _table(
    ["st", "nd", "rd", "th", *_ORDINALS],
    {
        f"({_NTH})(?:{_NO_NOUN}|(?=-))": lambda day: t.weak(_day(day)),
        f"(?:(?<=on )|(?<=by )|(?<=since )|(?<=until )|(?<=till ))the ({_NTH}){_NO_NOUN}": _day,
        f"the ({digits.DAY}(?:st|nd|rd|th)){_NO_NOUN}(?! in)": _day,
        f"(?:the )?({_NTH}) quarter": lambda nth: t.weak(t.months(3 * _number(nth) - 2, 3)),
    },
)

_SEASONS_OF_THE_YEAR = _table(
    [*_SEASONS, "q"],
    {
        _SEASON: lambda name: t.weak(_SEASONS[name]),
        f"{_STEP} {_SEASON}": lambda step, name: _stepped(step, _SEASONS[name]),
        f"(?:(?:in|during|over) the|during|(?<=since )the|(?<=of )the) {_SEASON}(?! of [a-z])": lambda name: (
            _SEASONS[name]
        ),
        f"(?:the )?{_SEASON} before last": lambda name: [
            t.neighbour(_SEASONS[name], -1),
            t.weekday_beside(_SEASONS[name], -1),
        ],
        "q([1-4])": lambda number: t.months(3 * int(number) - 2, 3),
    },
)

_NUMERALS = _table(
    "0 1 2 3 4 5 6 7 8 9",
    {
        rf"(?<![$#.])({digits.YEAR})(?![.,]\d|%)": lambda number: t.weak(t.year(int(number))),
        f"(?:(?<=in )|(?<=since )|(?<=during )|(?<=year )|(?<=until )|(?<=early )|(?<=late )|(?<=between )|(?<=end of )|(?<=from )|(?<=by )|(?<=before )|(?<=after ))({digits.YEAR})(?![-/.,]\\d\\d?\\b|%| (?:dollars|words|steps|people|miles|meters|pieces|points|calories)| ?[\u4e00-\u9fff])": lambda number: (
            t.year(int(number))
        ),
        rf"(?:(?<=on )|(?<=since )|(?<=until )|(?<=due )|(?<=by ))({digits.DAY})/({digits.DAY})(?![/\d]| of| cups?| inch| tank)": digits.month_and_day,
    },
)

_CLOCK = _table(
    "am pm m clock oclock at past quarter from until till",
    {
        f"{_TIME}{_MERIDIEM}": _clock,
        f"{_TIME}{_TO}{_TIME}{_MERIDIEM}": _clock_range,
        f"({_HOUR}) o'? ?clock": _clock,
        f"(?:(?<=at )|(?<=around )|(?<=from )|(?<=to )|(?<=until )|(?<=till )){_TIME}{_NO_NOUN}": lambda *time: (
            t.weak(_clock(*time))
        ),
        f"(half|quarter) past ({_HOUR})": lambda part, hour: _clock(hour, "30" if part == "half" else "15"),
        f"quarter to ({_HOUR})": lambda hour: t.clock(_number(hour) - 1 or 12, 45),
    },
)

_VAGUE = _table(
    "recently lately ago back earlier every each",
    {
        "(?<!more )(?<!most )recently|lately": t.vague("day", -14),
        "a (?:little )?while (?:ago|back)|some ?time (?:ago|back)|not (?:too |so |that )?long ago": t.vague(
            "day", -60, -1
        ),
        "(?:a long(?:, long)? time|long|ages|forever) ago": t.vague("year", -10, -0.25),
        "(?:a (?:moment|second|sec|bit)|moments) ago": t.vague("hour", -1),
        "(?:every|each)(?: other| single)?(?: day| week| month| year)?": t.HABIT,
    },
)

_FESTIVALS = _table(
    "day eve year years nye valentine valentines patrick patricks paddy fool fools mayo juneteenth halloween "
    "bonfire fawkes christmas xmas thanksgiving black cyber ash palm friday easter festival",
    {
        f"(?:{_STEP} )?(?<!merry )(?<!happy )(?<!a )(?<!the )(?:{names})"
        "(?! (?:tree|song|music|movie|light|card|egg|island|bunny|costume|carol|cookie|sweater|decoration)s?\\b)": _holiday(
            term
        )
        for names, term in _HOLIDAYS.items()
    },
)

GRAMMAR = Grammar(
    [
        _NEAR_DAYS,
        _PARTS_OF_A_DAY,
        _LENGTHS,
        _EDGES,
        _DAYS_OF_THE_WEEK,
        _DATES,
        _ORDINAL_DAYS,
        _SEASONS_OF_THE_YEAR,
        _NUMERALS,
        _CLOCK,
        _VAGUE,
        _FESTIVALS,
    ],
    ahead=(
        r"\b(?:will|won't|shall|gonna|going to|plan(?:s|ning)?|let'?s|remind|see you|can't wait|looking forward|due|"
        r"upcoming|coming|schedule|book|want to|wanna|need to|ha(?:ve|s) to|ha(?:ve|s) (?:an?|my)|got an?|are you|"
        r"(?:am|is|are) \w+ing|can (?:you|we|i)|should|starts|leaves?|wish me|deadline|hope|free|"
        r"(?:is|are) (?:on |in )?@)(?:\b|(?<=@))|'ll\b|'(?:m|re) \w+ing\b|\b(?:by|until|till) @"
    ),
    behind=(
        r"\b(?:did|didn't|was|wasn't|were|had|went|saw|said|told|came|took|made|met|ate|bought|left|ran|felt|gave|won|"
        r"lost|spent|been|remember (?:what|when|how|that)|ago|(?!\w*eed|scheduled|booked|planned|excited|supposed|invited|"
        r"tired|worried|married|scared|bed|red|wed)\w{2,20}ed)\b"
    ),
    habit=r"\b(?:every|each|usually|always|often|normally|typically|generally|sometimes|daily|weekly|weekdays|[a-z]+days(?<!holidays))\b",
)
