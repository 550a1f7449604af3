"""Near days, parts of a day and clock times."""

from heartline.timewords import terms as t
from heartline.timewords.english.words import (
    DAYPARTS,
    NO_NOUN,
    ONE,
    STEPS,
    TO,
    after_word,
    not_after_word,
    number_of,
    table,
)
from heartline.timewords.rules import NOTHING, any_of
from heartline.timewords.terms import Term

_DAYPART = f"({any_of(DAYPARTS)})"
_HOUR = f"1[0-2]|0?[1-9]|{ONE}|ten|eleven|twelve"
_TIME = (
    rf"({_HOUR})(?:[:.]([0-5]\d)(?::\d\d)?| (ten|fifteen|(?:twenty|thirty|forty|fifty)(?:[- ](?:{ONE}))?))?"
)
_MERIDIEM = r" ?([ap])\.?m"
NEAR_DAYS = table(
    "today yesterday yday tomorrow tomorow tommorow tommorrow tmr tmrw tonight tonite now eod "
    "moro morrow nite date present",
    [
        ("(?:earlier |later )?today|eod", t.relative("day", 0)),
        (f"{after_word('ago|last year|next year|last month|last week')}today", t.THIS_DAY),
        ("yesterday|yday", t.relative("day", -1)),
        ("tomm?orr?ow|tmrw?|2morr?ow?", t.relative("day", 1)),
        ("tonight|tonite|2nite", [t.relative("day", 0), t.NIGHT]),
        ("(?:the )?day before yesterday", t.relative("day", -2)),
        ("(?:the )?day after (?:tomorrow|tmrw?)", t.relative("day", 2)),
        ("now", t.NOW),
        (f"{after_word('to|to the|till|until|and the')}(?:date|present(?: day)?){NO_NOUN}", t.NOW),
        ("just now", t.vague("hour", -1)),
        ("(?:(?:feels?|seems?|felt) like|(?:like|as if) it (?:was|were)) (?:only |just )?yesterday", NOTHING),
        (
            "born yesterday|no tomorrow|usa today|today's (?:world|society|economy|youth)|yesterday's news",
            NOTHING,
        ),
    ],
)
PARTS_OF_A_DAY = table(
    [*DAYPARTS, "noon", "midday", "midnight", "early", "late"],
    [
        (
            f"(?:(?:early|mid|late)(?: in the |[ -])|(?:earlier|later) )?{_DAYPART}",
            lambda name: t.weak(DAYPARTS[name]),
        ),
        (
            f"(?:earlier |later |early |late )?this {_DAYPART}",
            lambda name: [t.relative("day", 0), DAYPARTS[name]],
        ),
        (f"(?:earlier|later) in the {_DAYPART}", lambda name: DAYPARTS[name]),
        (
            f"{not_after_word('the|our|my|his|her|their')}(last|next) {_DAYPART}",
            lambda step, name: [t.relative("day", STEPS[step]), DAYPARTS[name]],
        ),
        ("(?:the )?night before last", [t.relative("day", -2), t.NIGHT]),
        ("(?:early|late) in the day", t.weak(t.daypart(0, 24))),
        ("noon|midday", t.weak(t.clock(12, exact=True))),
        ("midnight", t.weak(t.clock(24))),
        (f"{after_word('at')}(?:noon|midday)", t.clock(12, exact=True)),
        (f"good {_DAYPART}", NOTHING),
    ],
)


def _clock(hour: str, minute: str = "", minute_words: str = "", meridiem: str = "") -> Term:
    minutes = number_of(minute or minute_words or "0")
    if not meridiem:
        return t.clock(number_of(hour), minutes)
    return t.clock(number_of(hour) % 12 + (12 if meridiem == "p" else 0), minutes, exact=True)


def _clock_range(*groups: str) -> Term:
    """In 3-5pm both are p.m., and in 9-5pm the first is not."""
    in_order = number_of(groups[0]) % 12 <= number_of(groups[3]) % 12
    meridiem = groups[6] if in_order else {"a": "p", "p": "a"}[groups[6]]
    return t.through(_clock(groups[0], groups[1], groups[2], meridiem), _clock(*groups[3:]))


_A_TIME_FOLLOWS = r"(?= \d\d?(?::\d\d|(?:\.\d\d)? ?[ap]\.?m\b| o'clock))"
CLOCK = table(
    "am pm m clock oclock at around past quarter from between until till before after",
    [
        (
            f"(?:{after_word('at|around|from|between|to|until|till')}|(?<=m-)){_TIME}{NO_NOUN}",
            lambda *time: t.weak(_clock(*time)),
        ),
        (f"{_TIME}{_MERIDIEM}", _clock),
        (f"{_TIME}{TO}{_TIME}{_MERIDIEM}", _clock_range),
        (f"({_HOUR}) o'? ?clock", _clock),
        (
            f"(?<=between ){_TIME} and {_TIME}(?= on )",
            lambda *times: t.weak(t.through(_clock(*times[:3]), _clock(*times[3:]))),
        ),
        (f"before{_A_TIME_FOLLOWS}", t.leading(t.EARLIER_THAT_DAY)),
        (f"after{_A_TIME_FOLLOWS}", t.leading(t.LATER_THAT_DAY)),
        (f"(half|quarter) past ({_HOUR})", lambda part, hour: _clock(hour, "30" if part == "half" else "15")),
        (f"quarter to ({_HOUR})", lambda hour: t.clock(number_of(hour) - 1 or 12, 45)),
    ],
)
