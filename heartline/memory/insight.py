"""What a model made of a message, checked against the user's own words. Bad parts are dropped."""

from collections.abc import Callable
from datetime import datetime
from difflib import SequenceMatcher
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, OnErrorOmit, ValidationError, field_validator

from heartline import words
from heartline.inputs import storable
from heartline.memory.wording import wording
from heartline.recall.query import diary_spans
from heartline.timewords import Span, find_times

MAX_TEXT = 500
MAX_ITEMS = 20
QUOTED_SHARE = 0.8  # Models tidy what they quote.

Text = Annotated[str, AfterValidator(lambda text: " ".join(storable(text).split())[:MAX_TEXT])]


class _Lenient(BaseModel):
    @field_validator("*", mode="wrap")
    @classmethod
    def _or_default(cls, value: Any, handler: Callable[[Any], Any], info: Any) -> Any:
        default = cls.model_fields[info.field_name].get_default(call_default_factory=True)
        if isinstance(default, list):
            value = value[:MAX_ITEMS] if isinstance(value, list) else [value]
        try:
            return handler(value)
        except ValidationError:
            return default


class NewFact(_Lenient):
    text: Text = ""
    quote: Text = ""
    replaces: list[OnErrorOmit[int]] = []
    repeats: int | None = None


class NewPlan(_Lenient):
    text: Text = ""
    when: Text = ""


class Deep(_Lenient):
    fact: Text = ""
    motive: Text = ""
    cues: Text = ""
    strategy: Text = ""


class Insight(_Lenient):
    reading: Any = None
    summary: Text = ""
    facts: list[OnErrorOmit[NewFact]] = []
    plans: list[OnErrorOmit[NewPlan]] = []
    settled: list[OnErrorOmit[int]] = []
    deep: Deep | None = None


def grounded(fact: NewFact, message: str) -> bool:
    """The quote is the user's, and the fact is about something that they named."""
    quote, said = wording(fact.quote), wording(message)
    if not quote:
        return False
    if quote not in said:
        runs = SequenceMatcher(None, quote, said, autojunk=False).get_matching_blocks()
        least = 4 if quote.isascii() else 2
        if sum(run.size for run in runs if run.size >= least) < QUOTED_SHARE * len(quote):
            return False
    return not set(words.terms(fact.text)).isdisjoint(words.terms(message))


def undated(text: str, message: str, at: datetime) -> str:
    """Dates come from the user's words and the clock: one that a model made up is cut out."""
    if text and not find_times(message, at):
        for span in find_times(text, at):
            if wording(span.text) not in wording(message):
                text = text.replace(span.text, "")
    return " ".join(text.split()).lstrip(",，、 ")


def due(plan: NewPlan, message: str, at: datetime) -> Span | None:
    """The model only points at the time words, and code reads them."""
    ahead = [span for span in diary_spans(message, at, ahead=True) if not span.soft and span.end > at]
    when = wording(plan.when)
    named = [span for span in ahead if when and (wording(span.text) in when or when in wording(span.text))]
    return named[-1] if named else ahead[0] if len(ahead) == 1 else None
