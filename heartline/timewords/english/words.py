"""Numbers, and the pieces that several tables build their patterns from."""

import re
from collections.abc import Iterable

from heartline.timewords import digits
from heartline.timewords import terms as t
from heartline.timewords.periods import Unit
from heartline.timewords.rules import Rule, Table, any_of
from heartline.timewords.terms import Term


def numbered(words: str, first: int = 1, step: int = 1) -> dict[str, int]:
    """Words in order; spellings of the same one are joined by a slash."""
    return {word: first + step * n for n, group in enumerate(words.split()) for word in group.split("/")}


_ONES = numbered("one two three four five six seven eight nine")
_TEENS = numbered("ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen", 10)
_TENS = numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
ORDINALS = numbered(
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
) | {"thirtieth": 30}
_NUMBERS = _ONES | _TEENS | _TENS | ORDINALS
MONTHS = numbered(
    "january/jan february/feb march/mar april/apr may june/jun july/jul august/aug "
    "september/sept/sep october/oct november/nov december/dec"
)
DAYPARTS = {
    "morning": t.MORNING,
    "lunchtime": t.NOON,
    "afternoon": t.AFTERNOON,
    "arvo": t.AFTERNOON,
    "evening": t.NIGHT,
    "night": t.NIGHT,
    "nite": t.NIGHT,
}
UNITS: dict[str, tuple[Unit, float]] = {
    "seconds": ("minute", 1 / 60),  # "a second" is seldom a length of time
    "secs": ("minute", 1 / 60),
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
    "mth": ("month", 1),
    "mos": ("month", 1),
    "quarter": ("quarter", 1),
    "year": ("year", 1),
    "yr": ("year", 1),
    "decade": ("year", 10),
}
STEPS = {"last": -1, "past": -1, "previous": -1, "prior": -1, "preceding": -1, "this": 0, "current": 0}
STEPS |= {"next": 1, "coming": 1, "upcoming": 1, "following": 1}


def after_word(words: str) -> str:
    """Straight after one of these words, which stay out of the match."""
    return "(?:" + "|".join(rf"(?<=\b{word}[ -])" for word in words.split("|")) + ")"


def not_after_word(words: str) -> str:
    return f"(?!{after_word(words)})"


ONE = any_of(_ONES)
BELOW_100 = f"(?:{any_of(_TENS)})(?:[- ](?:{ONE}))?|{any_of(_TEENS)}|{ONE}"
NTH = rf"{digits.DAY}(?:st|nd|rd|th)|(?:(?:twenty|thirty)[- ])?(?:{any_of(ORDINALS)})"
ANY_MONTH = f"(?:{any_of(MONTHS)})"
STEP = f"(?:this (?=last|past|previous|coming|upcoming|next))?({any_of(STEPS)})"
TO = "(?: ?[-~] ?| (?:to|through|thru|till?|until) )"
SIDE = "(before|prior to|after|following|from)"
# What may follow a bare number that is a time or a date, and so is not a count of something.
NO_NOUN = (
    r"(?=$|[^\w %$:/'-](?!\d)| \W|"
    r" (?:and|or|to|at|in|on|of (?:this|last|next|the month)|for|with|but|so|when|"
    r"because|if|i|we|you|he|she|they|it|is|was|this|last|next|till?|until|through|tomorrow|tonight|then|"
    r"morning|afternoon|evening|right|sharp|vs|versus|what|the|a|my|as|after|before|from|"
    r"between|[a-z]+day)\b)"
)
COUNT = rf"\d{{1,4}}(?:\.\d\d?)?|(?:a|{ONE}) hundred(?: (?:and )?(?:{BELOW_100}))?|{BELOW_100}"


def table(cues: str | Iterable[str], rules: list[Rule], needs: str = "") -> Table:
    frame = r"\b(?=\w)(?:{})\b(?:(?<=\.m)\.)?"  # whole words, and the last stop of "p.m."
    return Table(cues.split() if isinstance(cues, str) else cues, rules, frame, needs)


def number_of(text: str) -> int:
    if text[0].isdigit():
        return int(text.rstrip("stndrh"))
    total = 0
    for word in re.split("[- ]", text):
        total = max(total, 1) * 100 if word == "hundred" else total + _NUMBERS.get(word, 0)
    return total


def ordinal(nth: str) -> int:
    return -1 if nth in ("last", "final") else number_of(nth)


def sign_of(side: str) -> int:
    return -1 if side in ("before", "prior to", "last") else 1


def stepped(term: Term, step: str) -> Term:
    if not step:
        return term
    return t.neighbour(term, STEPS[step]) if STEPS[step] else t.current(term)
