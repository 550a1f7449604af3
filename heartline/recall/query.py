"""What a message asks of the diary: about what, when, and in whose words."""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import UTC, datetime, time, timedelta
from typing import Literal

from heartline import words
from heartline.inputs import EARLIEST, LATEST
from heartline.recall import cues
from heartline.recall.records import Period
from heartline.records import Role
from heartline.timewords import Span, find_times

# Until this hour, someone who is still up is living the day before.
DAWN = 5
# A span that ends at midnight and is no longer than this is an evening.
EVENING = timedelta(hours=8)
# How many results each route hands on.
DEPTH = 50


@dataclass(frozen=True)
class Query:
    text: str
    now: datetime
    spans: tuple[Span, ...]  # the calendar reading of its time words
    subject: tuple[str, ...]  # the words that say what it is about
    periods: tuple[Period, ...] = ()  # the times that it asks about
    hints: tuple[Period, ...] = ()  # times that are vague, or named in passing
    asks: bool = False
    about_talk: bool = False
    about_when: bool = False
    about_her: bool = False  # a question about her own life
    points_back: bool = False
    order: Literal["first", "last"] | None = None
    voice: Role | None = None  # who probably said what is wanted
    borrowed: bool = False  # the subject is the previous message's, so this one's vector says nothing
    skip: frozenset[int] = frozenset()
    depth: int = DEPTH
    floor: float | None = None  # if set, only memories with this cosine or more are recalled

    @property
    def personal(self) -> bool:
        """A question that only the diary could answer, unlike "what is two plus two?"."""
        return self.asks and bool(self.voice or self.about_talk or self.points_back or self.order)


def parse_query(
    text: str, now: datetime, *, previous: str | None = None, skip: Collection[int] = ()
) -> Query:
    """`previous` is the user's message before this one. Keys in `skip` are never recalled."""
    query = _read(text, now)
    if previous and cues.FOLLOW_UP.search(words.fold(text)):
        query = _follow_up(query, _read(previous, now))
    return replace(query, skip=frozenset(skip))


def timeless_query(text: str) -> Query:
    """For texts that have no dates. Time words are only taken out, so any clock will do."""
    return _read(text, datetime(2000, 1, 1, 12, tzinfo=UTC))


def addressed_to(query: Query, name: str) -> Query:
    """Calling her by name is no reason to recall the other times that the user did."""
    parts = words.split(name)
    subject = tuple(word for word in query.subject if word not in parts)
    return (
        query if subject == query.subject else replace(query, subject=_unless_chatter(subject, query.voice))
    )


def diary_spans(text: str, now: datetime, *, ahead: bool = False) -> list[Span]:
    """The text's times, cut to the years that a diary can hold: people also talk of 2,000 years ago."""
    spans = find_times(text, now, ahead=ahead)
    if not spans:
        return spans
    first, last = (
        end.astimezone(now.tzinfo) if now.tzinfo else end.replace(tzinfo=None) for end in (EARLIEST, LATEST)
    )
    return [
        replace(span, start=max(span.start, first), end=min(span.end, last))
        for span in spans
        if span.start < last and first < span.end
    ]


def lived_spans(text: str, now: datetime) -> list[Span]:
    """The text's times as people live them: a day ends when they go to bed, not at midnight."""
    spans = diary_spans(text, now)
    if spans and now.hour < DAWN:
        before_midnight = datetime.combine(now.date(), time(), now.tzinfo) - timedelta(minutes=1)
        spans += [span for span in diary_spans(text, before_midnight) if span not in spans]
    return [
        replace(span, end=span.end.replace(hour=DAWN))
        if span.end.hour < DAWN and span.start.date() < span.end.date() and span.end - span.start <= EVENING
        else span
        for span in spans
    ]


def _read(text: str, now: datetime) -> Query:
    spans = lived_spans(text, now)
    plain = words.fold(text)
    rest = plain
    for written in sorted({words.fold(span.text) for span in spans}, key=len, reverse=True):
        rest = rest.replace(written, " ")
    asks = bool(cues.ASKS.search(rest))
    order: Literal["first", "last"] | None = None
    if asks and cues.FIRST_TIME.search(plain):
        order, rest = "first", cues.FIRST_TIME.sub(" ", rest)
    elif asks and cues.LAST_TIME.search(plain):
        order, rest = "last", cues.LAST_TIME.sub(" ", rest)
    written_words = words.split(rest)
    subject = tuple(filter(cues.is_subject, dict.fromkeys(written_words)))
    # Nothing but keywords or a date, as typed into a search box.
    bare = len(written_words) == len(subject) <= 2 and not any(map(cues.is_chatter, subject))
    voice = _voice(plain) if asks else None
    subject = _unless_chatter(subject, voice)
    questions = plain if bare else _questions(plain)
    asked = [span for span in spans if _is_asked_about(span, questions, bool(subject), bare, now)]
    periods = tuple(_period(span) for span in asked)
    unbounded = asks and not spans and not order and not _unless_chatter(subject, None)
    if unbounded and cues.ABOUT_EVERYTHING.search(plain):
        subject, periods = (), ((-math.inf, now.timestamp()),)
    return Query(
        text=text,
        now=now,
        spans=tuple(diary_spans(text, now)) if spans else (),
        subject=subject,
        periods=periods,
        hints=tuple(_period(span) for span in spans if span not in asked),
        asks=asks or bare,
        about_talk=bool(cues.ABOUT_TALK.search(rest)),
        about_when=bool(cues.ABOUT_WHEN.search(plain)),
        about_her=asks and not voice and bool(cues.ABOUT_HER.search(plain)),
        points_back=asks and bool(cues.POINTS_BACK.search(plain)),
        order=order,
        voice=voice,
    )


def _unless_chatter(subject: tuple[str, ...], voice: Role | None) -> tuple[str, ...]:
    """The words of small talk are a subject only when asked about: "what do I like?"."""
    return subject if voice or not all(map(cues.is_chatter, subject)) else ()


def _questions(plain: str) -> str:
    """The sentences that ask. One with no subject ("Remember?") asks about the sentence before."""
    sentences = [sentence for sentence in cues.SENTENCE_END.split(plain) if sentence.strip()]
    if (
        len(sentences) > 1
        and cues.ASKS.search(sentences[-1])
        and not any(map(cues.is_subject, words.split(sentences[-1])))
    ):
        sentences[-2:] = [sentences[-2] + sentences[-1]]
    return " ".join(sentence for sentence in sentences if cues.ASKS.search(sentence))


def _is_asked_about(span: Span, questions: str, has_subject: bool, bare: bool, now: datetime) -> bool:
    if words.fold(span.text) not in questions or (span.soft and has_subject):
        return False
    if span.start <= now < span.end and not (bare and not has_subject):  # "How are you today?"
        return bool(cues.ABOUT_TALK.search(questions) or cues.ABOUT_EVENTS.search(questions))
    return True


def _follow_up(query: Query, before: Query) -> Query:
    """那前天呢？ keeps the last question's subject, and 那团子呢？ keeps its time."""
    if not before.asks:
        return query
    if query.spans and not query.subject:
        periods = query.periods + query.hints
        return replace(
            before, text=query.text, spans=query.spans, periods=periods, hints=(), order=None, borrowed=True
        )
    if query.subject and not query.spans and cues.TURNS_TO.search(words.fold(query.text)):
        return replace(query, periods=before.periods)
    return query


def _voice(plain: str) -> Role | None:
    if cues.HER_WORDS.search(plain):
        return "assistant"
    return "user" if cues.OWN_WORDS.search(plain) else None


def _period(span: Span) -> Period:
    return span.start.timestamp(), span.end.timestamp()
