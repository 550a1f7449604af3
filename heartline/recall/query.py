"""What a message asks of the diary: about what, when, and whose words."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from heartline import words
from heartline.timewords import Span, find_times

_ASKS = re.compile(
    r"[?吗呢啥哪谁几]|什么|怎么|多少|来着|^(what|when|where|who|which|how|why|tell|summari[sz]e)\b"
)
_TALK = frozenset(
    words.terms("聊 说 讲 记得 曾经 talk discuss chat tell say said remember thing sort summarize")
)
_SMALL_TALK = frozenset(words.terms("你好 嗨 哈 嗯 谢谢 晚安 早安 hi hello hey thanks ok okay bye"))


@dataclass(frozen=True)
class Query:
    text: str
    now: datetime
    spans: tuple[Span, ...]
    terms: tuple[str, ...]
    asks: bool
    skip: frozenset[int]


def parse_query(
    text: str, now: datetime, *, previous: str | None = None, skip: Collection[int] = ()
) -> Query:
    spans = tuple(find_times(text, now))
    rest = text
    for span in spans:
        rest = rest.replace(span.text, " ")
    terms = tuple(term for term in dict.fromkeys(words.terms(rest)) if term not in _TALK | _SMALL_TALK)
    return Query(text, now, spans, terms, bool(_ASKS.search(words.fold(text))), frozenset(skip))
