"""Words that change their neighbours."""

from heartline.timewords import terms as t
from heartline.timewords.english.words import ANY_MONTH, not_after_word, table
from heartline.timewords.periods import Unit
from heartline.timewords.rules import NOTHING
from heartline.timewords.terms import Term

_THIRDS = {"early": 0, "beginning": 0, "start": 0, "mid": 1, "middle": 1, "late": 2, "end": 2}


def _part_of_this(third: str, unit: Unit) -> list[Term]:
    return [t.relative(unit, 0), t.part(_THIRDS[third])]


CONTEXT = table(
    [*_THIRDS, "half", "since", "every", "each", "eod", "midweek", "midmonth", "midyear"],
    [
        (
            f"{not_after_word('was|were|up|be|been|too|so|home')}(?<!ing )(?<!ed )(early|mid|late)",
            lambda third: t.leading(t.part(_THIRDS[third])),
        ),
        ("(?:the )?(beginning|start|middle|end)(?= of)", lambda third: t.leading(t.part(_THIRDS[third]))),
        ("(?:the )?(beginning|start|middle|end) of (?:the )?(week|month|year)(?! of)", _part_of_this),
        ("(early|late) in the (week|month|year)", _part_of_this),
        ("(month|year)[ -](end)(?! of| [a-z]+s\\b)", lambda unit, third: t.part(_THIRDS[third], unit)),
        ("mid[ -]?(week|month|year)", lambda unit: t.part(1, unit)),
        (
            "(?:the )?(?:(first|1st)|second|2nd|latter|last) half(?= of)",
            lambda first: t.leading(t.half(not first)),
        ),
        # The day that follows says which.
        (
            f"(?:eod|(?:the )?end of (?:the )?day)"
            f"(?=,? (?:on )?(?:tomorrow|next|this|[a-z]+day|{ANY_MONTH})\\b)",
            NOTHING,
        ),
        ("since", t.leading(t.SINCE)),
        (
            "(?:every|each)(?: other| single)?(?: (day|week|month|year))?",
            lambda unit: t.habit(unit or "year"),
        ),
    ],
)
