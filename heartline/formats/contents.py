"""What a file holds, whichever format it came in."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from typing import Any, Literal, NamedTuple

from heartline.characters import CharacterFiles
from heartline.emotion import MoodRecord
from heartline.errors import InputError
from heartline.inputs import MAX_REMEMBERED, storable
from heartline.records import Message, Role

DateOrder = Literal["dmy", "mdy"]

MAX_LISTED = 1000


@dataclass(frozen=True)
class ReadOptions:
    zone: tzinfo  # for times that name none
    date_order: DateOrder | None = None
    encoding: str = "utf-8"  # of CSV files


class Fact(NamedTuple):
    text: str
    since: datetime


@dataclass
class Remarks:
    """What did not come across: `skipped` by file and line, and `notes` with how often each applies."""

    skipped: list[str] = field(default_factory=list)
    skipped_count: int = 0
    notes: Counter[str] = field(default_factory=Counter)

    def skip(self, problem: object) -> None:
        self.skipped_count += 1
        if len(self.skipped) < MAX_LISTED:
            self.skipped.append(str(problem))

    def note(self, text: str, times: int = 1) -> None:
        if times:
            self.notes[text] += times

    def note_lines(self) -> list[str]:
        return [text if times == 1 else f"{text} (×{times})" for text, times in self.notes.items()]


@dataclass
class Contents:
    kind: str
    remarks: Remarks
    name: str = ""  # hers, if the file says
    character: CharacterFiles | None = None
    books: dict[str, Any] = field(default_factory=dict)  # to add to whichever character is chosen
    messages: list[Message] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)
    mood: MoodRecord | None = None
    ongoing: bool = False  # the messages are one conversation, to be carried on


class MessageIds:
    """Ids from content, so that a file that was renamed, re-saved or has grown adds only what is new."""

    def __init__(self) -> None:
        self._seen: Counter[str] = Counter()

    def next(self, time: datetime | None, role: Role, text: str) -> str:
        moment = time.timestamp() if time else ""
        digest = hashlib.blake2b(f"{moment}\0{role}\0{text}".encode(), digest_size=10).hexdigest()
        self._seen[digest] += 1
        return digest if self._seen[digest] == 1 else f"{digest}-{self._seen[digest]}"


def clean_text(text: str) -> str:
    return storable(text).replace("\r\n", "\n").strip()


def within_limit(text: str, where: object, limit: int = MAX_REMEMBERED) -> str:
    if len(text) > limit:
        raise InputError(f"{where}: the text has {len(text):,} characters, and the limit is {limit:,}.")
    return text


def exchanges(messages: Iterable[Message]) -> Iterator[tuple[Message | None, Message | None]]:
    """Each message of the user's with the reply that follows it. Either half may be missing."""
    asked = None
    for message in messages:
        if message.role == "assistant":
            yield asked, message
        elif asked:
            yield asked, None
        asked = message if message.role == "user" else None
    if asked:
        yield asked, None
