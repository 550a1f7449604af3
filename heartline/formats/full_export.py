"""Heartline's own JSONL, which holds everything about one user and character."""

import base64
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, AwareDatetime, Base64Bytes, BaseModel, ConfigDict, Field
from pydantic_core import to_json

from heartline.characters import CharacterFiles
from heartline.characters.documents import validate
from heartline.emotion import MoodRecord, Reading
from heartline.errors import InputError
from heartline.formats.contents import Contents, Remarks
from heartline.formats.records import json_lines, skipping
from heartline.inputs import MAX_FACT, MAX_NAME, MAX_REMEMBERED, in_zone, storable
from heartline.records import Role, Source

VERSION = 1
MAX_EXPORT_MB = 1024

Time = Annotated[AwareDatetime, AfterValidator(lambda time: in_zone(time, UTC))]
Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME, pattern=r"^[^\x00]*$")]
Words = Annotated[str, Field(max_length=MAX_REMEMBERED), AfterValidator(storable)]
Seconds = Annotated[float, Field(ge=-3e9, le=2.2e11)]


class Record(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)


class Header(Record):
    version: int
    character: Name
    user: Name


class SavedCharacter(Record):
    info: dict[str, Any]
    books: dict[str, Any] = {}
    past: list[Any] = []
    avatar: Base64Bytes | None = None


class SavedMessage(Record):
    id: Name
    role: Role
    time: Time
    text: Words = ""  # Empty if it was forgotten.
    speaker: Words = ""
    happened: list[tuple[Time, Time]] | None = None
    summary: Words = ""
    deep: dict[Literal["fact", "motive", "cues", "strategy"], Words] | None = None
    emotions: Annotated[list[float], Field(min_length=8, max_length=8)] | None = None
    searchable: bool = True


class SavedWhy(Record):
    model_config = ConfigDict(extra="allow")

    spans: list[tuple[Seconds, Seconds, str]] = []
    recalled: list[tuple[Name, dict[str, int]]] = []
    facts: list[Name] = []
    follow_up: Name | None = None


class SavedTurn(Record):
    id: Name
    time: Time
    thread: Name | None = None
    parent: Name | None = None
    depth: int = Field(default=0, ge=0, lt=2**30)
    live: bool = True
    tip: Name | None = None
    retried: bool = False
    reflected: bool = False
    waiting: list[Literal["memory", "facts"]] = []
    messages: list[SavedMessage] = []
    reading: Reading | None = None
    mood_before: MoodRecord | None = None
    mood: MoodRecord | None = None
    why: SavedWhy | None = None
    origin: dict[str, str] | None = None


class SavedEvent(Record):
    time: Time
    ends: bool = False
    turn: Name | None = None
    successor: Name | None = None
    corrects: bool = False


class SavedFact(Record):
    id: Name
    text: Annotated[Words, Field(max_length=MAX_FACT)] = ""  # Empty if it was removed or forgotten.
    digest: Name | None = None
    source: Source
    pinned: bool = False
    due: tuple[Time, Time] | None = None
    events: list[SavedEvent]


class SavedAlias(Record):
    word: Name
    messages: list[Name]


@dataclass
class Saved:
    turns: list[SavedTurn] = field(default_factory=list)
    facts: list[SavedFact] = field(default_factory=list)
    aliases: list[SavedAlias] = field(default_factory=list)


@dataclass(kw_only=True)
class FullExport(Contents):
    header: Header
    saved: Saved


def is_full_export(first_record: object) -> bool:
    return isinstance(first_record, dict) and first_record.get("type") == "heartline"


def read_full_export(path: Path, remarks: Remarks) -> FullExport:
    lines = json_lines(path, remarks, MAX_EXPORT_MB)
    where, first = next(lines)
    header = validate(Header, first, where)
    if header.version > VERSION:
        raise InputError(f"{path} was written by a newer Heartline (format {header.version}). Upgrade first.")
    saved, ended = Saved(), False
    export = FullExport("Heartline export", remarks, header=header, saved=saved)
    for where, record in lines:
        with skipping(remarks):
            match record.get("type"):
                case "character":
                    export.character = CharacterFiles(**vars(validate(SavedCharacter, record, where)))
                case "turn":
                    saved.turns.append(validate(SavedTurn, record, where))
                case "fact":
                    saved.facts.append(validate(SavedFact, record, where))
                case "alias":
                    saved.aliases.append(validate(SavedAlias, record, where))
                case "end":
                    ended = True
                case other:
                    raise InputError(f"{where}: unknown type {str(other)[:40]!r}.")
    if not ended:
        remarks.skip(f"{path} is cut short: its end line is missing.")
    return export


def export_lines(character: str, user: str, files: CharacterFiles, saved: Saved) -> Iterator[bytes]:
    """No line says when it was written, so the same memory always gives the same bytes."""
    yield _line("heartline", {"version": VERSION, "character": character, "user": user})
    avatar = files.avatar and base64.b64encode(files.avatar).decode()
    yield _line("character", vars(files) | {"avatar": avatar})
    for kind, records in (("turn", saved.turns), ("fact", saved.facts), ("alias", saved.aliases)):
        for record in records:
            yield _line(kind, record.model_dump(mode="json", exclude_defaults=True))
    yield _line("end", {})


def utc(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def _line(kind: str, record: dict[str, Any]) -> bytes:
    return to_json({"type": kind, **record}) + b"\n"
