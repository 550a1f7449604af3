"""Weeks, weekdays and weekends."""

from heartline.timewords import terms as t
from heartline.timewords.english.words import (
    ANY_MONTH,
    BELOW_100,
    COUNT,
    DAYPARTS,
    NO_NOUN,
    NTH,
    SIDE,
    STEP,
    STEPS,
    TO,
    after_word,
    not_after_word,
    number_of,
    numbered,
    ordinal,
    sign_of,
    stepped,
    table,
)
from heartline.timewords.rules import NOTHING, Terms, any_of
from heartline.timewords.terms import Term

_WEEKDAYS = numbered(
    "monday/mon tuesday/tues/tue wednesday/weds/wed thursday/thurs/thur/thu friday/fri "
    "saturday/sat sunday/sun",
    0,
)
_WEEKDAY = f"({any_of(name for name in _WEEKDAYS if name.endswith('day'))}|weekend)"


def _weekday(name: str) -> Term:
    return t.WEEKEND if name == "weekend" else t.weekday(_WEEKDAYS[name])


def _stepped_weekday(step: str, name: str) -> Terms:
    """Last Friday is the latest one; next Friday is next week's, and the coming Friday the first."""
    if step in ("this", "current", "next", "following"):
        return [t.relative("week", STEPS[step]), _weekday(name)]
    return stepped(_weekday(name), step)


_SHORT_WEEKDAY = "tues?|weds|thu(?:rs?)?|fri"
DAYS_OF_THE_WEEK = table(
    [*_WEEKDAYS, "weekend", "weekends", *(f"{name}s" for name in _WEEKDAYS if name.endswith("day"))],
    [
        (_WEEKDAY, _weekday),
        (f"({_SHORT_WEEKDAY})", _weekday),
        ("(mon|wed|sat|sun|weekend)", lambda name: t.weak(_weekday(name))),
        (f"{after_word('on')}(mon|wed|sat|sun){NO_NOUN}", _weekday),
        (
            f"(mon|wed|sat)(?= (?:{any_of(DAYPARTS)}|\\d\\d?[snrt][tdh])|{TO}(?:{any_of(_WEEKDAYS)})\\b)",
            _weekday,
        ),
        (f"{STEP} {_WEEKDAY}", _stepped_weekday),
        (f"{STEP} ({_SHORT_WEEKDAY}|mon|wed)", _stepped_weekday),
        (
            f"{not_after_word('i|we|you|he|she|they|at')}{STEP} (sat|sun){NO_NOUN}(?<!this sun(?= is))",
            _stepped_weekday,
        ),
        (f"{after_word('over|at|on|during|for')}the weekend", t.WEEKEND),
        (f"the weekend{NO_NOUN}(?! of| is)", t.WEEKEND),
        (rf"({_SHORT_WEEKDAY}|mon|wed|sat|sun)\.,? (?=\d|{ANY_MONTH}\b)", _weekday),
        (
            f"(?:the )?{_WEEKDAY},? "
            f"(?=(?:in )?(?:an?|{COUNT}) (?:week|month|year)s? (?:before|after|from|later)\\b)",
            lambda name: t.leading(t.in_that_week(_weekday(name))),
        ),
        ("(?:the )?weekend(?= of)", t.leading(t.ITS_WEEKEND)),
        (f"(?:the )?{_WEEKDAY} before last", lambda name: t.times_ago(_weekday(name), 2)),
        (
            f"({BELOW_100}|[1-9]) {_WEEKDAY}s ago",
            lambda count, name: t.times_ago(_weekday(name), number_of(count)),
        ),
        (
            f"({BELOW_100}|[1-9]) (?!weekend){_WEEKDAY}s from (?:now|today)",
            lambda count, name: t.then(t.neighbour(_weekday(name), 1), t.shift("week", number_of(count) - 1)),
        ),
        # The date that follows says which one.
        (
            rf"{STEP} {_WEEKDAY}(?=,? (?:the \d\d?[snrt]|\d\d?/\d|{ANY_MONTH}\.? \d))",
            lambda _, name: _weekday(name),
        ),
        (f"(?:the )?{_WEEKDAY} after next", lambda name: [t.relative("week", 2), _weekday(name)]),
        (f"the {_WEEKDAY} {SIDE}", lambda name, side: t.leading(t.nearest(_weekday(name), sign_of(side)))),
        (
            f"(?:the )?({NTH}|last|final) {_WEEKDAY}"
            f"(?=(?: [\\w:-]+){{0,3}} (?:of|in) (?:this|last|next|the month|{ANY_MONTH}|\\d{{4}}))",
            lambda nth, name: t.leading(t.nth_weekday(ordinal(nth), _weekday(name))),
        ),
        (f"(?:an?|any|happy|(?<!that )one) {_WEEKDAY}|(?:taco|ruby) tuesday", NOTHING),
        (
            "saturday night (?:live|fever)|friday night lights|(?:freaky|casual) friday|"
            "sunday (?:school|roast|league|best|driver)|wednesday addams",
            NOTHING,
        ),
    ],
)
