"""The English grammar. Its rules see lower case."""

import re
from collections.abc import Callable, Iterable
from functools import partial

from heartline.timewords import digits
from heartline.timewords import terms as t
from heartline.timewords.holidays import easter, fixed, floating, lunar
from heartline.timewords.periods import Unit
from heartline.timewords.rules import NOTHING, Grammar, Meaning, Table, Terms, any_of
from heartline.timewords.terms import Term


def _numbered(words: str, first: int = 1, step: int = 1) -> dict[str, int]:
    """Words in order; spellings of the same one are joined by a slash."""
    return {word: first + step * n for n, group in enumerate(words.split()) for word in group.split("/")}


# Words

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
    "(?:st\\.?|saint) (?:patrick|paddy)'?s?(?: day)?": fixed(3, 17),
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

# Pieces of patterns


def _after(words: str) -> str:
    """Straight after one of these words, which stay out of the match."""
    return "(?:" + "|".join(rf"(?<=\b{word}[ -])" for word in words.split("|")) + ")"


def _not_after(words: str) -> str:
    return f"(?!{_after(words)})"


_ONE = any_of(_ONES)
_BELOW_100 = f"(?:{any_of(_TENS)})(?:[- ](?:{_ONE}))?|{any_of(_TEENS)}|{_ONE}"
_COUNT = rf"\d{{1,4}}(?:\.5)?|(?:a|{_ONE}) hundred(?: (?:and )?(?:{_BELOW_100}))?|{_BELOW_100}"
_FEW = "(?:a )?few|several|some|(?:a )?couple(?: of)?|many"
_UNIT = f"({any_of(_UNITS)})"
_CALENDAR_UNIT = "(week|month|quarter|year)"
_AMOUNT = f"({_COUNT}|half an?|an?|{_FEW})( and a half)?[ -]?{_UNIT}s?( and a half)?"
_NTH = rf"{digits.DAY}(?:st|nd|rd|th)|(?:(?:twenty|thirty)[- ])?(?:{any_of(_ORDINALS)})"
_DAY = rf"{_NTH}|{digits.DAY}"
_ANY_MONTH = f"(?:{any_of(_MONTHS)})"
_MONTH = f"({_ANY_MONTH})"
_WEEKDAY = f"({any_of(name for name in _WEEKDAYS if name.endswith('day'))}|weekend)"
_SEASON = f"({any_of(_SEASONS)})"
_DAYPART = f"({any_of(_DAYPARTS)})"
_STEP = f"(?:this (?=last|past|previous|coming|upcoming|next))?({any_of(_STEPS)})"
_HOUR = f"1[0-2]|0?[1-9]|{_ONE}|ten|eleven|twelve"
_TIME = (
    rf"({_HOUR})(?:[:.]([0-5]\d)(?::\d\d)?| (ten|fifteen|(?:twenty|thirty|forty|fifty)(?:[- ](?:{_ONE}))?))?"
)
_MERIDIEM = r" ?([ap])\.?m"
_TO = "(?: ?[-~] ?| (?:to|through|thru|till?|until) )"
_SIDE = "(before|prior to|after|following|from)"
_NAMES_A_MONTH = f"(?: of| in)? (?:{_ANY_MONTH}|(?:this|last|next) month)"
# What may follow a bare number that is a time or a date, and so is not a count of something.
_NO_NOUN = (
    r"(?=$|[^\w %$:/'-](?!\d)| \W| (?:and|or|to|at|in|on|of (?:this|last|next|the month)|for|with|but|so|when|"
    r"because|if|i|we|you|he|she|they|it|is|was|this|last|next|till?|until|through|tomorrow|tonight|then|"
    r"right|sharp|what|the|a|my|as|after|before|from|[a-z]+day)\b)"
)


def _table(cues: str | Iterable[str], rules: dict[str, Meaning], needs: str = "") -> Table:
    return Table(
        cues.split() if isinstance(cues, str) else cues, rules, frame=r"\b(?=\w)(?:{})\b", needs=needs
    )


def _number(text: str) -> int:
    if text[0].isdigit():
        return int(text.rstrip("stndrh"))
    total = 0
    for word in re.split("[- ]", text):
        total = max(total, 1) * 100 if word == "hundred" else total + _NUMBERS.get(word, 0)
    return total


def _place(nth: str) -> int:
    return -1 if nth in ("last", "final") else _number(nth)


def _sign(side: str) -> int:
    return -1 if side in ("before", "prior to", "last") else 1


def _stepped(term: Term, step: str) -> Term:
    if not step:
        return term
    return t.neighbour(term, _STEPS[step]) if _STEPS[step] else t.current(term)


def _before_last(term: Term) -> Term:
    return t.then(t.neighbour(term, -1), t.nearest(term, -1))


# Days

_NEAR_DAYS = _table(
    "today yesterday tomorrow tomorow tommorow tommorrow tmr tmrw tonight tonite now eod",
    {
        "(?:earlier |later )?today|eod": t.relative("day", 0),
        f"{_after('ago|last year|next year|last month|last week')}today": t.THIS_DAY,
        "yesterday": t.relative("day", -1),
        "tomm?orr?ow|tmrw?": t.relative("day", 1),
        "tonight|tonite": [t.relative("day", 0), t.NIGHT],
        "(?:the )?day before yesterday": t.relative("day", -2),
        "(?:the )?day after (?:tomorrow|tmrw?)": t.relative("day", 2),
        "now": t.NOW,
        "just now": t.vague("hour", -1),
        "(?:(?:feels?|seems?|felt) like|(?:like|as if) it (?:was|were)) (?:only |just )?yesterday": NOTHING,
        "born yesterday|no tomorrow|usa today|today's (?:world|society|economy|youth)|yesterday's news": NOTHING,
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
        f"{_not_after('the|our|my|his|her|their')}(last|next) {_DAYPART}": lambda step, name: [
            t.relative("day", _STEPS[step]),
            _DAYPARTS[name],
        ],
        "(?:the )?night before last": [t.relative("day", -2), t.NIGHT],
        "noon|midday": t.weak(t.clock(12, exact=True)),
        "midnight": t.weak(t.clock(24)),
        f"{_after('at')}(?:noon|midday)": t.clock(12, exact=True),
        f"good {_DAYPART}": NOTHING,
    },
)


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


_CLOCK = _table(
    "am pm m clock oclock at around past quarter from between until till",
    {
        f"(?:{_after('at|around|from|between|to|until|till')}|(?<=m-)){_TIME}{_NO_NOUN}": lambda *time: (
            t.weak(_clock(*time))
        ),
        f"{_TIME}{_MERIDIEM}": _clock,
        f"{_TIME}{_TO}{_TIME}{_MERIDIEM}": _clock_range,
        f"({_HOUR}) o'? ?clock": _clock,
        f"(half|quarter) past ({_HOUR})": lambda part, hour: _clock(hour, "30" if part == "half" else "15"),
        f"quarter to ({_HOUR})": lambda hour: t.clock(_number(hour) - 1 or 12, 45),
    },
)

# Weeks


def _weekday(name: str) -> Term:
    return t.WEEKEND if name == "weekend" else t.weekday(_WEEKDAYS[name])


def _stepped_weekday(step: str, name: str) -> Terms:
    """Last Friday is the latest one; next Friday is next week's, and the coming Friday the first."""
    if step in ("this", "current", "next", "following"):
        return [t.relative("week", _STEPS[step]), _weekday(name)]
    return _stepped(_weekday(name), step)


def _weekdays_ago(count: str, name: str) -> Term:
    latest = t.neighbour(_weekday(name), -1)
    return t.then(t.then(latest, t.shift("week", 1 - _number(count))), _weekday(name))


_SHORT_WEEKDAY = "tues?|weds|thu(?:rs?)?|fri"
_DAYS_OF_THE_WEEK = _table(
    [*_WEEKDAYS, "weekend", "ago"],
    {
        _WEEKDAY: _weekday,
        f"({_SHORT_WEEKDAY})": _weekday,
        "(mon|wed|sat|sun|weekend)": lambda name: t.weak(_weekday(name)),
        f"{_after('on')}(mon|wed|sat|sun){_NO_NOUN}": _weekday,
        f"(mon|wed|sat)(?= (?:{any_of(_DAYPARTS)}))": _weekday,
        f"{_STEP} {_WEEKDAY}": _stepped_weekday,
        f"{_STEP} ({_SHORT_WEEKDAY}|mon|wed)": _stepped_weekday,
        f"{_not_after('i|we|you|he|she|they|at')}{_STEP} (sat|sun){_NO_NOUN}(?<!this sun(?= is))": _stepped_weekday,
        f"{_after('over|at|on|during|for')}the weekend": t.WEEKEND,
        "(?:the )?weekend(?= of)": t.leading(t.ITS_WEEKEND),
        f"(?:the )?{_WEEKDAY} before last": lambda name: _before_last(_weekday(name)),
        f"({_BELOW_100}|[1-9]) {_WEEKDAY}s ago": _weekdays_ago,
        # The date that follows says which one.
        rf"{_STEP} {_WEEKDAY}(?=,? (?:the \d\d?[snrt]|\d\d?/\d|{_ANY_MONTH}\.? \d))": lambda _, name: (
            _weekday(name)
        ),
        f"(?:the )?{_WEEKDAY} after next": lambda name: [t.relative("week", 2), _weekday(name)],
        f"the {_WEEKDAY} {_SIDE}": lambda name, side: t.leading(t.nearest(_weekday(name), _sign(side))),
        f"(?:the )?({_NTH}|last|final) {_WEEKDAY}(?=(?: \\w+)? of (?:this|last|next|the month)| (?:of|in) {_ANY_MONTH})": lambda nth, name: (
            t.leading(t.nth_weekday(_place(nth), _weekday(name)))
        ),
        f"(?:an?|any|(?<!that )one) {_WEEKDAY}|(?:taco|ruby) tuesday": NOTHING,
        "saturday night (?:live|fever)|sunday (?:school|roast|league|best|driver)|wednesday addams": NOTHING,
    },
)

# Months and dates


def _day(text: str) -> Term:
    return t.day(_number(text))


def _month(name: str) -> Term:
    return t.month(_MONTHS[name])


def _date(month: str, day: str) -> list[Term]:
    return [_month(month), _day(day)]


def _day_of_month(day: str, month: str) -> list[Term]:
    return [_day(day), _month(month)]


def _days(first: str, last: str) -> Term:
    return t.through(_day(first), _day(last))


_VERB_GOES_ON = r"(?! (?:i|we|you|he|she|they|it|the|on|be|have|not|seem|need|sound|well|as|also|to)\b)"
_DATES = _table(
    _MONTHS,
    {
        # Several months are also names or verbs, so they need support.
        f"(?!may|mar){_MONTH}": lambda name: t.weak(_month(name)),
        f"(?:{_after('and|or|to|through|until|till')}|(?<=-))(may|march){_VERB_GOES_ON}": lambda name: t.weak(
            _month(name)
        ),
        f"(may|march)(?=(?:,| and| or) {_ANY_MONTH})": lambda name: t.weak(_month(name)),
        "(?<!the )(?<!a )(march|august)(?= was| is| has been)": _month,
        "(january|february|july|september|october|november|december)": _month,
        f"{_after('in|of|since|during|throughout|until|early|mid|late|between')}{_MONTH}(?!'s)": _month,
        f"{_after('on|by|for|from|around|before|after')}(march|august){_NO_NOUN}": _month,
        rf"{_MONTH}\.?(?=[,/-]? ?(?:of |in )?(?:{digits.YEAR}|'\d\d|(?:last|this|next) year)|{_TO}{_ANY_MONTH}\b)": _month,
        rf"{_STEP} {_MONTH}(?<!this may)(?<!this march)(?! {digits.DAY}(?!\d))": lambda step, name: _stepped(
            _month(name), step
        ),
        f"this (may|march){_NO_NOUN}(?! as)": lambda name: t.current(_month(name)),
        rf"{_MONTH}(?:\.? ?|[-/])(?:the )?({_DAY})(?![:.]\d|%| ?[ap]m\b| (?:{any_of(_UNITS)}|time)s?\b)": _date,
        f"{_MONTH} ({_BELOW_100}){_NO_NOUN}": _date,
        "(?:i|you|we|he|she|they|it) may (?:first|second)": NOTHING,
        rf"(?<![$#.])(?:the )?({_DAY})(?: day of | of |[ /-])?{_MONTH}(?:(?<!\d may)|{_NO_NOUN}|(?= \d))(?!(?<=may) (?:be|have|not)\b)": _day_of_month,
        f"(?:the )?({_DAY}){_TO}(?:the )?({_DAY})(?: of)? {_MONTH}": lambda a, b, month: [
            _days(a, b),
            _month(month),
        ],
        rf"{_STEP} {_MONTH} ({_DAY})": lambda step, month, day: _stepped(t.then(*_date(month, day)), step),
        rf"({digits.YEAR})[-/. ]{_MONTH}[-/. ]({_DAY})": lambda year, *date: [
            t.year(int(year)),
            *_date(*date),
        ],
        rf"({digits.DAY})[-/]{_MONTH}[-/](\d\d)": lambda day, month, year: [
            t.year(int(year)),
            *_date(month, day),
        ],
        rf"{_MONTH}\.? ({_DAY}){_TO}(?:the )?({_DAY})(?![:./]\d| ?[ap]m\b|{_NAMES_A_MONTH}\b|-[a-z])": lambda month, a, b: [
            _month(month),
            _days(a, b),
        ],
        f"{_after('and')}({digits.DAY}){_NO_NOUN}": lambda day: t.weak(_day(day)),
        r"(?<=')(\d\d)": lambda number: t.weak(t.year(int(number))),
    },
)

_DAYS_OF_THE_MONTH = _table(
    ["st", "nd", "rd", "th", "month", *_ORDINALS, *_MONTHS],
    {
        f"({_NTH})(?:{_NO_NOUN}|(?=-| of {_ANY_MONTH}))": lambda day: t.weak(_day(day)),
        f"(?<=day )(?:the )?({digits.DAY}(?:st|nd|rd|th)|(?<=the )(?:{_NTH}))(?! (?:time|floor|grade|place|day))": lambda day: (
            t.weak(_day(day))
        ),
        f"{_after('on|by|since|until|till')}the ({_NTH}){_NO_NOUN}": _day,
        f"{_after('on')}({digits.DAY}(?:st|nd|rd|th)){_NO_NOUN}(?! and)": _day,
        f"the ({digits.DAY}(?:st|nd|rd|th)){_NO_NOUN}(?! in| to)": _day,
        f"the ({_NTH}) of the month": _day,
        f"({digits.DAY})(?= of (?:this|last|next) month|(?:,| and) (?:{_DAY}){_NAMES_A_MONTH})": lambda day: (
            t.weak(_day(day))
        ),
        rf"(?:the )?({_DAY}){_TO}(?:the )?({_DAY})(?={_NAMES_A_MONTH}\b)": _days,
    },
)

# Years and seasons


def _year(number: str) -> Term:
    return t.year(int(number))


_NUMERALS = _table(
    list("0123456789"),
    {
        rf"(?<![$#.])({digits.YEAR})(?![.,]\d|%)": lambda number: t.weak(_year(number)),
        rf"{_after('in|since|during|year|until|between|from|by|before|after|of|for')}({digits.YEAR}){_NO_NOUN}": _year,
        rf"{_after('in|since|during|year')}({digits.YEAR})(?![-/.,]\d|%| (?:words|steps|pieces|miles|meters|years|ways)\b| ?[^\x00-\x7f])": _year,
        f"({digits.YEAR}){_TO}({digits.YEAR}){_NO_NOUN}": lambda a, b: t.through(_year(a), _year(b)),
        r"the (?:(19\d0|20\d0)|'?([2-9]0))'?s": lambda long, short: t.decade(int(long or short)),
        "q([1-4])": lambda number: t.months(3 * int(number) - 2, 3),
        "h([12])": lambda number: t.weak(t.months(6 * int(number) - 5, 6)),
        rf"{_after('on|since|until|due')}({digits.DAY})/({digits.DAY})(?![/\d]| of| cups?| inch| tank)": digits.month_and_day,
    },
)

_YEARS_IN_WORDS = _table(
    "thousand nineteen twenty",
    {
        f"{_after('in|since|of|year')}two thousand(?: (?:and )?({_BELOW_100}))?{_NO_NOUN}": lambda rest: (
            t.year(2000 + _number(rest or "0"))
        ),
        f"{_after('in|since|of|year')}(nineteen|twenty) (?!(?:{_ONE})\\b)({_BELOW_100})": lambda a, b: t.year(
            100 * _number(a) + _number(b)
        ),
    },
)

_SEASONS_OF_THE_YEAR = _table(
    _SEASONS,
    {
        _SEASON: lambda name: t.weak(_SEASONS[name]),
        f"{_not_after('my|his|her|your|our')}{_STEP} {_SEASON}": lambda step, name: _stepped(
            _SEASONS[name], step
        ),
        f"{_after('in|during|over|since|end of|start of|beginning of')}the {_SEASON}(?! of [a-z])": lambda name: (
            _SEASONS[name]
        ),
        f"(?:the )?{_SEASON} before last": lambda name: _before_last(_SEASONS[name]),
    },
)


def _holiday(term: Term, step: str, weekend: str) -> Term:
    return _stepped(t.then(term, t.ITS_WEEKEND) if weekend else term, step)


_HOLIDAY = (
    f"(?:{_STEP} )?{_not_after('merry|happy|a')}(?:%s)( weekend)?"
    r"(?! (?:tree|song|music|movie|light|card|egg|island|bunny|carol|cookie|sweater|decoration|spirit)s?\b)"
)
_FESTIVALS = _table(
    "new nye valentine valentines patrick patricks paddy women womens fool fools earth may mayo juneteenth "
    "independence halloween bonfire fawkes veteran veterans remembrance christmas xmas boxing mlk luther "
    "president presidents mother mothers memorial father fathers labor labour columbus thanksgiving black "
    "cyber ash palm friday easter festival",
    {_HOLIDAY % names: partial(_holiday, term) for names, term in _HOLIDAYS.items()},
    needs=rf"\b(?:{'|'.join(_HOLIDAYS)})",
)

# Amounts of time


def _amount(count: str, half: str, unit_word: str, half_after: str = "") -> tuple[Unit, float, float]:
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
        least = most = (1 if count in ("", "a", "an") else _number(count.removesuffix(".5"))) + extra
    return unit, least * size, most * size


def _away(sign: int, *amount: str) -> Term:
    unit, least, most = _amount(*amount)
    return t.away(unit, sign * least) if least == most else t.vague(unit, sign * most, sign * least)


def _roughly_ago(least: str, most: str, unit_word: str) -> Term:
    unit, size = _UNITS[unit_word]
    return t.vague(unit, -size * _amount(most, "", "day")[1], -size * _amount(least, "", "day")[1])


def _stretch(step: str, count: str, unit_word: str) -> Term:
    unit, least, most = _amount(count, "", unit_word)
    term = t.coming(unit, most) if _STEPS[step] > 0 else t.stretch(unit, -most)
    return term if least == most else t.soft(term)


def _exactly(meaning: Callable[[Unit, float], Term], sign: int, *amount: str) -> Term:
    unit, _, most = _amount(*amount)
    return meaning(unit, sign * most)


def _end_of(side: str, count: str, unit_word: str) -> Term:
    number = _number(count)
    return t.leading(t.nth(_UNITS[unit_word][0], 1 if side == "first" else -number, number))


_LENGTH_WORDS = [word + plural for word in _UNITS for plural in ("", "s")]
_OF_A_PERIOD = rf"(?= (?:of|in) (?:{_ANY_MONTH}|\d{{4}}|this|last|next|the (?:month|year))\b)"
_CALENDAR = _table(
    _LENGTH_WORDS,
    {
        f"{_STEP} {_CALENDAR_UNIT}": lambda step, unit: t.relative(unit, _STEPS[step]),
        f"(?:earlier|so far) (?:this|in the) {_CALENDAR_UNIT}|year to date": lambda unit: t.so_far(
            unit or "year"
        ),
        f"(?:later (?:this|in the)|(?:the )?rest of (?:the|this|my)) {_CALENDAR_UNIT}": t.rest_of,
        r"(?:for|rest of) the day(?! (?!and|so|but)\w)|(?:(?<=by )|(?<=before )|(?<=until ))(?:the )?end of (?:the )?day": t.relative(
            "day", 0
        ),
        f"{_after('for')}the {_CALENDAR_UNIT}{_NO_NOUN}": lambda unit: t.relative(unit, 0),
        f"(?:the )?{_CALENDAR_UNIT} (?:before (last)|after next)(?! [a-z]+day)": lambda unit, last: (
            t.relative(unit, 2 * _sign(last))
        ),
        "(?:this|the same) (?:day|time|date)|to the day": t.THIS_DAY,
        f"(?:the|last(?= week before \\d| week before {_ANY_MONTH})) (day|night|week|month) {_SIDE}": lambda unit, side: (
            t.leading(t.beside(_UNITS[unit][0], _sign(side)))
        ),
        "(?:the )?week (?:of|beginning|starting|commencing)": t.leading(t.enclosing("week")),
        r"week (\d\d?)(?=,? (?:of )?\d{4}| of (?:this|last|next) year)": lambda number: t.nth(
            "week", int(number)
        ),
        f"(?:the )?({_NTH}) quarter": lambda nth: t.weak(t.months(3 * _number(nth) - 2, 3)),
        f"(?:the )?({_NTH}|last|final) (day|week|month|quarter){_OF_A_PERIOD}": lambda nth, unit: t.leading(
            t.nth(unit, _place(nth))
        ),
        f"{_after('of')}the (month|year)": lambda unit: t.weak(t.relative(unit, 0)),
        f"(?:my|his|her|our|their|your|its) (?:last|next) {_CALENDAR_UNIT}(?!'s)|the (?:last|next) {_CALENDAR_UNIT}(?= of)(?!{_OF_A_PERIOD})": NOTHING,
    },
)

_AMOUNTS = _table(
    _LENGTH_WORDS,
    {
        f"(?:the |this |(?=past))(last|past)() {_UNIT}(?<!day)(?<!the last night)(?<!minute)(?! of| before)": _stretch,
        f"{_after('over|in|during')}(?:the|this) (past|previous)() {_UNIT}": _stretch,
        f"{_after('over|in|within')}the (next|coming)() {_UNIT}": _stretch,
        f"(?:the |these )?({any_of(_STEPS)}) ({_COUNT}|{_FEW}) ?{_UNIT}s?(?! of)": _stretch,
        f"the ({_COUNT}) ({any_of(_STEPS)}) {_UNIT}s": lambda count, step, unit: _stretch(step, count, unit),
        f"(?:the|these) (past|last|coming|next) {_UNIT}s(?! of)": lambda step, unit: _stretch(
            step, "few", unit
        ),
        f"(?:the )?(first|last|final) ({_BELOW_100}|\\d\\d?) {_UNIT}s{_OF_A_PERIOD}": _end_of,
        f"within (?:(?:the )?next )?{_AMOUNT}(?! of)": lambda *amount: t.prospect(
            _exactly(t.stretch, 1, *amount)
        ),
        f"{_AMOUNT}(?: or so)? (?:ago|back)": partial(_away, -1),
        f"{_AMOUNT} ago(?= yesterday| tomorrow)": lambda *amount: t.leading(_exactly(t.shift, -1, *amount)),
        f"(?:today|exactly),? {_AMOUNT} ago(?: today)?": partial(_exactly, t.same_day, -1),
        f"({_COUNT})(?: or | to |(?<=\\d)-)({_COUNT}) {_UNIT}s (?:ago|back)": _roughly_ago,
        f"an? {_UNIT} or two (?:ago|back)": partial(_roughly_ago, "1", "2"),
        f"{_UNIT}s ago": partial(_roughly_ago, "2", "9"),
        f"in (?:about |another |like |just )?{_AMOUNT}(?:'s?)?(?: time)?": lambda *amount: t.prospect(
            _away(1, *amount)
        ),
        f"{_AMOUNT} {_SIDE}": lambda *groups: t.leading(_exactly(t.shift, _sign(groups[-1]), *groups[:-1])),
        f"(?:in )?{_AMOUNT} from now": partial(_away, 1),
        f"(?:for|within) {_AMOUNT},? (?:from|starting|beginning)(?! now)": lambda *amount: t.leading(
            _exactly(t.lasting, 1, *amount)
        ),
        f"{_AMOUNT},? (?:starting|beginning)": lambda *amount: t.leading(_exactly(t.lasting, 1, *amount)),
        "the other (?:day|night)": t.vague("day", -7, -1),
        "the other week": t.vague("week", -4, -1),
        "(?<!one of )these days|in recent (?:days|weeks)": t.vague("day", -14),
        r"(?:once|twice|times|hours|days|minutes) in an? \w+": NOTHING,
    },
)

_VAGUE = _table(
    "recently lately ago back",
    {
        f"{_not_after('more|most')}recently|lately": t.vague("day", -14),
        "(?:a (?:little )?while|awhile|some ?time) (?:ago|back)|not (?:too |so |that )?long ago": t.vague(
            "day", -60, -1
        ),
        "(?:a long(?:,? long)? time|(?<!how )long|ages|forever) ago": t.vague("year", -10, -0.25),
        "(?:a (?:moment|second|sec|bit)|moments) ago": t.vague("hour", -1),
    },
)

# Words that change their neighbours


def _part_of_this(third: str, unit: Unit) -> list[Term]:
    return [t.relative(unit, 0), t.part(_THIRDS[third])]


_CONTEXT = _table(
    [*_THIRDS, "half", "since", "every", "each"],
    {
        f"{_not_after('was|were|up|be|been|too|so|home')}(?<!ing )(?<!ed )(early|mid|late)": lambda third: (
            t.leading(t.part(_THIRDS[third]))
        ),
        "(?:the )?(beginning|start|middle|end)(?= of)": lambda third: t.leading(t.part(_THIRDS[third])),
        "(?:the )?(beginning|start|middle|end) of (?:the )?(week|month|year)(?! of)": _part_of_this,
        "(early|late) in the (week|month|year)": _part_of_this,
        "(?:the )?(first|second|latter) half(?= of)": lambda which: t.leading(t.half(which != "first")),
        "since": t.leading(t.SINCE),
        "(?:every|each)(?: other| single)?(?: (day|week|month|year))?": lambda unit: t.habit(unit or "year"),
    },
)

GRAMMAR = Grammar(
    [
        _NEAR_DAYS,
        _PARTS_OF_A_DAY,
        _CLOCK,
        _DAYS_OF_THE_WEEK,
        _DAYS_OF_THE_MONTH,
        _DATES,
        _NUMERALS,
        _YEARS_IN_WORDS,
        _SEASONS_OF_THE_YEAR,
        _FESTIVALS,
        _CALENDAR,
        _AMOUNTS,
        _VAGUE,
        _CONTEXT,
    ],
    ahead=(
        r"\b(?:will|won't|shall|gonna|going to|plan(?:s|ning)?|let'?s|remind|see you|can't wait|looking forward|due|"
        r"upcoming|coming|schedule|(?:want|need|have|has) to|wanna|ha(?:ve|s) (?:an?|my)|'ve got|are you|"
        r"(?:am|is|are) \w+ing|can (?:you|we|i) (?!remember|recall|tell)\w+|should|starts|leaves?|wish me|deadline|"
        r"hope|free|available|booked|scheduled|excited for|how about|sound good)\b|'ll\b|'(?:m|re) (?:\w+ing|off|away)\b|"
        r"\b(?:by|until|till|is|are) (?:on |in )?@|^(?:please )?(?:book|set)\b"
    ),
    behind=(
        r"\b(?:did|didn't|was|wasn't|were|had|went|saw|said|told|came|took|made|met|ate|bought|left|ran|felt|gave|"
        r"won(?!')|lost|spent|been|wrote|i read|drove|flew|slept|broke|built|haven't|(?<!'ve )got|remember (?:what|when|how)|"
        r"(?<!be )(?<!'m )(?<!am )(?<!is )(?<!'re )(?<!are )(?<!'s )(?<!ing )(?!\w*eed|scheduled|booked|planned)\w{2,20}ed)\b"
    ),
    habit=(
        r"\b(?:every|usually|always|often|normally|typically|generally|sometimes|daily|weekly|weekdays|favou?rite|"
        r"(?:mon|tues|wednes|thurs|fri|satur|sun)days)\b|\bi (?:love|hate|like) (?:the |in )?@"
    ),
)
