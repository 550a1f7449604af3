"""What `Companion` gives back. Times are in the companion's zone."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

from heartline.emotion import Mood, Reading

Role = Literal["user", "assistant"]
Source = Literal["message", "import", "user"]
Strategy = Literal["semantic", "C-A", "C-M", "S-C", "S-S"]
OnText = Callable[[str], None]  # Takes each piece of a reply as it is written.


class Message(NamedTuple):
    """One that was said elsewhere, on its way into or out of the diary."""

    id: str
    time: datetime
    role: Role
    text: str
    speaker: str = ""
    summary: str = ""


@dataclass(frozen=True)
class Period:
    start: datetime
    end: datetime
    text: str = ""  # The words that named it, where they are known.


@dataclass(frozen=True)
class DeepEncoding:
    fact: str = ""
    motive: str = ""  # A model's guess.
    cues: str = ""
    strategy: str = ""


@dataclass(frozen=True)
class Memory:
    """One message, word for word."""

    id: str
    message_ids: list[str]
    text: str
    role: Role
    speaker: str
    said_at: datetime
    happened: list[Period]
    summary: str
    deep: DeepEncoding | None
    turn_id: str
    thread: str | None
    # The rank that each route gave it: bm25, vector, time or alias.
    why: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Topic:
    """Something that the user talks about. It is thick when it has many messages over many days."""

    words: list[str]  # Up to three that name it.
    count: int
    days: int
    first: datetime
    last: datetime
    emotions: dict[str, float]  # The strongest, from 1 to 10. Empty when none stands out.
    examples: list[Memory]


class Exchange(NamedTuple):
    """A recalled turn's messages by key, and which of them were the ones recalled."""

    said: dict[int, Memory]
    recalled: set[int]


@dataclass(frozen=True)
class Fact:
    id: str
    text: str
    source: Source
    since: datetime
    until: datetime | None  # None while it is current.
    pinned: bool
    turn_id: str | None  # Where the user first said it.


@dataclass(frozen=True)
class Plan:
    id: str
    text: str
    start: datetime
    end: datetime
    open: bool  # She has neither asked nor been told how it went.
    turn_id: str | None


@dataclass(frozen=True)
class Reply:
    text: str
    turn_id: str
    mood: Mood
    recalled: list[Memory]
    usage: dict[str, int]  # input_tokens, output_tokens and total_tokens, if the model gave them.
    finish_reason: str = "stop"  # Or "length", when `max_tokens` cut it short.


@dataclass(frozen=True)
class Turn:
    id: str
    thread: str | None
    at: datetime
    message: str | None  # None when she spoke first.
    reply: str | None  # None when the reply failed or was stopped.
    versions: list[str]  # The turns that regenerate and edit put in this place, oldest first.


@dataclass(frozen=True)
class Thread:
    name: str
    opening: str
    last_at: datetime


@dataclass(frozen=True)
class Why:
    """What went into one reply. Whatever has been forgotten since is left out."""

    turn_id: str
    spans: list[Period]
    recalled: list[Memory]
    facts: list[Fact]
    follow_up: Plan | None
    lore: list[str]
    past: list[str]
    strategy: str
    reading: Reading | None
    mood_before: Mood
    mood: Mood


@dataclass(frozen=True)
class MoodPoint:
    at: datetime
    valence: float
    arousal: float
    state: str
    turn_id: str | None  # The last turn before this moment.
    thread: str | None
    behaviour: str = "neutral"


@dataclass(frozen=True)
class Forgotten:
    """What a forgetting removes."""

    memories: list[Memory]
    facts: list[Fact]
    plans: list[Plan]


@dataclass(frozen=True)
class Backlog:
    """Turns that wait for reflection."""

    waiting: int
    failed: int  # Those among them that have been tried.
    last_error: str | None


@dataclass(frozen=True)
class Check:
    """One part of an installation, and whether it works. It holds no key or password."""

    name: str
    state: Literal["ok", "warning", "broken"]
    summary: str
    problem: str | None = None
