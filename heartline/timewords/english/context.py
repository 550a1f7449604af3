"""Words that change their neighbours."""

from heartline.timewords import terms as t
from heartline.timewords.english.words import not_after_word, table
from heartline.timewords.periods import Unit
from heartline.timewords.terms import Term

_THIRDS = {"early": 0, "beginning": 0, "start": 0, "mid": 1, "middle": 1, "late": 2, "end": 2}


def _part_of_this(third: str, unit: Unit) -> list[Term]:
    return [t.relative(unit, 0), t.part(_THIRDS[third])]


CONTEXT = table(
    [*_THIRDS, "half", "since", "every", "each"],
    [
        (
            f"{not_after_word('was|were|up|be|been|too|so|home')}(?<!ing )(?<!ed )(early|mid|late)",
            lambda third: t.leading(t.part(_THIRDS[third])),
        ),
        ("(?:the )?(beginning|start|middle|end)(?= of)", lambda third: t.leading(t.part(_THIRDS[third]))),
        ("(?:the )?(beginning|start|middle|end) of (?:the )?(week|month|year)(?! of)", _part_of_this),
        ("(early|late) in the (week|month|year)", _part_of_this),
        ("(?:the )?(first|second|latter) half(?= of)", lambda which: t.leading(t.half(which != "first"))),
        ("since", t.leading(t.SINCE)),
        (
            "(?:every|each)(?: other| single)?(?: (day|week|month|year))?",
            lambda unit: t.habit(unit or "year"),
        ),
    ],
)
