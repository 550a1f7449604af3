"""The prompts for a helper model. They are in English, which small models follow best."""

from collections.abc import Sequence
from typing import Any, get_args

from langchain_core.messages import BaseMessage, HumanMessage, SystemMessage

from heartline.emotion import EMOTIONS
from heartline.emotion.reading import Sentiment, Target
from heartline.language import Language
from heartline.prompts.render import render
from heartline.prompts.turn import quoted

LONGEST_MESSAGE, LONGEST_CONTEXT = 4000, 400


def _object(**properties: Any) -> dict[str, Any]:
    return {"type": "object", "properties": properties}


def _list(items: Any) -> dict[str, Any]:
    return {"type": "array", "items": items}


_TEXT, _NUMBER, _PLACE = {"type": "string"}, {"type": "number"}, {"type": "integer"}
_READING = _object(
    sentiment={"enum": list(get_args(Sentiment))},
    target={"enum": list(get_args(Target))},
    intensity=_NUMBER,
    intention=_TEXT,
    arousal_impact=_NUMBER,
    distress={"type": "boolean"},
    valence=_NUMBER,
    arousal=_NUMBER,
    emotions=_object(**dict.fromkeys(EMOTIONS, _NUMBER)),
)
READING_SCHEMA = _object(reading=_READING)
REFLECTION_SCHEMA = _object(
    reading=_READING,
    summary=_TEXT,
    facts=_list(
        _object(text=_TEXT, quote=_TEXT, replaces=_list(_PLACE), repeats=_PLACE)
        | {"required": ["text", "quote"]}
    ),
    plans=_list(_object(text=_TEXT, when=_TEXT) | {"required": ["text", "when"]}),
    settled=_list(_PLACE),
    deep=_object(fact=_TEXT, motive=_TEXT, cues=_TEXT, strategy=_TEXT),
)


def reflection_prompt(
    message: str, her_last_words: str, language: Language, facts: Sequence[str], plans: Sequence[str]
) -> list[BaseMessage]:
    """Facts are numbered from 1, and plans go on from there."""
    return [SystemMessage(render("reflection")), _case(message, her_last_words, language, facts, plans)]


def reading_prompt(message: str, her_last_words: str) -> list[BaseMessage]:
    return [SystemMessage(render("appraisal")), _case(message, her_last_words, None, (), ())]


def _case(
    message: str, hers: str, language: Language | None, facts: Sequence[str], plans: Sequence[str]
) -> HumanMessage:
    return HumanMessage(
        render(
            "reflection_case",
            message=quoted(message, LONGEST_MESSAGE),
            hers=hers and quoted(hers[-LONGEST_CONTEXT:]),
            language=language,
            facts=[quoted(fact) for fact in facts],
            plans=[quoted(plan) for plan in plans],
        )
    )
