"""Messages: how one is stored, and how they are read back."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import astuple
from datetime import date, datetime
from typing import Any

import numpy as np
from sqlalchemy import and_, bindparam, select

from heartline import words
from heartline.memory.owner import AnyRow, Change, Owner, Reader, chunks, mine
from heartline.memory.vectors import pack
from heartline.recall.query import lived_spans
from heartline.records import DeepEncoding, Exchange, Memory, Period, Role
from heartline.stores.tables import ITS_TURN, messages, turns

MEMORIES = (
    select(
        *messages.c["key", "id", "turn", "text", "role", "speaker", "said_at", "happened", "summary", "deep"],
        turns.c.id.label("turn_id"),
        turns.c.thread,
    )
    .join(turns, ITS_TURN)
    .where(mine(messages))
)
_BY_KEY = MEMORIES.where(messages.c.key.in_(bindparam("keys", expanding=True)))
_BY_TURN = MEMORIES.where(messages.c.turn.in_(bindparam("keys", expanding=True)))
_OWN = messages.alias()
_BESIDE = MEMORIES.where(
    messages.c.turn.in_(
        select(_OWN.c.turn).where(mine(_OWN, _OWN.c.key.in_(bindparam("keys", expanding=True))))
    ),
    messages.c.text != "",
)
_LIVE = messages.c.live == True  # noqa: E712  (a bare column would not use the index)
_IN_PERIOD = and_(_LIVE, messages.c.said_at >= bindparam("start"), messages.c.said_at < bindparam("end"))
_LAST_SAID = (
    select(messages.c.said_at)
    .where(mine(messages, _LIVE, messages.c.said_at <= bindparam("now"), messages.c.role == "user"))
    .order_by(messages.c.said_at.desc())
    .limit(1)
)


def notes_of(summary: str, deep: Mapping[str, str] | None) -> str:
    """A message's further search keys, as one text."""
    return "\n".join(filter(None, (summary, *astuple(DeepEncoding(**deep))))) if deep else summary


def message_row(
    role: Role,
    text: str,
    said_at: datetime,
    *,
    speaker: str = "",
    summary: str = "",
    deep: Mapping[str, str] | None = None,
    emotions: Sequence[float] | None = None,
    vector: np.ndarray | None = None,
    notes_vector: np.ndarray | None = None,
    space: str | None = None,
) -> dict[str, Any]:
    """The columns that follow from the message itself. They take time, so make them before a write."""
    notes = notes_of(summary, deep)
    spans = [span for span in lived_spans(text, said_at) if not span.soft]
    return {
        "role": role,
        "speaker": speaker,
        "text": text,
        "said_at": said_at.timestamp(),
        "happened": [[span.start.timestamp(), span.end.timestamp()] for span in spans] or None,
        "summary": summary,
        "deep": deep,
        "emotions": emotions,
        "terms": words.pack(text),
        "notes_terms": words.pack(notes),
        "terms_version": words.VERSION,
        "vector": pack(vector),
        "notes_vector": pack(notes_vector),
        "space": None if vector is None or (notes and notes_vector is None) else space,
    }


def placed(change: Change, row: dict[str, Any], id_: str, turn: int, *, searchable: bool) -> dict[str, Any]:
    """A `message_row` with its place in a turn."""
    place = {"key": change.next_key(), "id": id_, "turn": turn, "seq": change.seq}
    return row | place | {"live": True, "searchable": searchable}


class Diary:
    def __init__(self, owner: Owner) -> None:
        self._owner = owner

    def memories(self, why: Mapping[int, dict[str, int]]) -> dict[int, Memory]:
        """The messages of the given keys, in that order, less any that have been forgotten."""
        rows = {row.key: row for part in chunks(list(why)) for row in self._owner.rows(_BY_KEY, keys=part)}
        return {key: self.memory(rows[key], why[key]) for key in why if key in rows and rows[key].text}

    def exchanges(self, keys: Sequence[int]) -> list[Exchange]:
        """The turns of the given messages, with both halves, in the order of the keys."""
        rows = {row.key: row for row in (self._owner.rows(_BESIDE, keys=keys) if keys else ())}
        found = {rows[key].turn: Exchange({}, set(keys)) for key in keys if key in rows}
        for key in sorted(rows):
            found[rows[key].turn].said[key] = self.memory(rows[key])
        return list(found.values())

    def of_turns(self, keys: Sequence[int]) -> list[AnyRow]:
        rows = (row for part in chunks(keys) for row in self._owner.rows(_BY_TURN, keys=part))
        return sorted((row for row in rows if row.text), key=lambda row: row.key)

    def between(self, start: datetime, end: datetime, limit: int | None, offset: int) -> list[Memory]:
        page = MEMORIES.where(_IN_PERIOD).order_by(messages.c.said_at, messages.c.key)
        rows = self._owner.rows(
            page.limit(limit).offset(offset), start=start.timestamp(), end=end.timestamp()
        )
        return [self.memory(row) for row in rows]

    def days(self, start: datetime, end: datetime) -> dict[date, int]:
        times = select(messages.c.said_at).where(mine(messages, _IN_PERIOD)).order_by(messages.c.said_at)
        rows = self._owner.rows(times, start=start.timestamp(), end=end.timestamp())
        return dict(Counter(self._owner.time(said_at).date() for (said_at,) in rows))

    def last_day(self) -> date | None:
        latest = select(messages.c.said_at).where(mine(messages, _LIVE)).order_by(messages.c.said_at.desc())
        rows = self._owner.rows(latest.limit(1))
        return self._owner.time(rows[0].said_at).date() if rows else None

    def seconds_away(self, reader: Reader, now: datetime) -> float | None:
        """Since the user last spoke, in any thread. None if they never have."""
        rows = reader.rows(_LAST_SAID, now=now.timestamp())
        return now.timestamp() - rows[0].said_at if rows else None

    def memory(self, row: AnyRow, why: dict[str, int] | None = None) -> Memory:
        time = self._owner.time
        return Memory(
            id=row.id,
            message_ids=[row.id],
            text=row.text,
            role=row.role,
            speaker=row.speaker,
            said_at=time(row.said_at),
            happened=[Period(time(start), time(end)) for start, end in row.happened or ()],
            summary=row.summary,
            deep=DeepEncoding(**row.deep) if row.deep else None,
            turn_id=row.turn_id,
            thread=row.thread,
            why=why or {},
        )
