"""Store messages that were said elsewhere. They move no mood, and no chat model is called."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import tzinfo
from typing import Any

from sqlalchemy import bindparam, select

from heartline.errors import InputError
from heartline.inputs import MAX_REMEMBERED, checked_name, checked_text, in_zone
from heartline.memory.branches import head_of, set_head
from heartline.memory.diary import message_row, placed
from heartline.memory.owner import Change, Reader, chunks, mine, new_id
from heartline.memory.relationship import Relationship
from heartline.records import Message
from heartline.stores.tables import messages, turns

BATCH = 512
ANSWERED_WITHIN = 3600  # Seconds in which her message counts as the reply to the user's.

_KNOWN = select(messages.c.id).where(mine(messages, messages.c.id.in_(bindparam("ids", expanding=True))))


def read_messages(raw: Iterable[Mapping[str, Any]], zone: tzinfo) -> list[Message]:
    """Checks all of them, so that a bad one stops the call before anything is stored."""
    said, seen = [], Counter[str]()
    for number, message in enumerate(raw, 1):
        try:
            said.append(_read(message, zone, seen))
        except InputError as error:
            raise InputError(f"Message {number}: {error}") from None
    return said


def unseen(reader: Reader, said: Sequence[Message]) -> list[Message]:
    """Those whose ids are neither stored nor forgotten, each once."""
    fresh: dict[str, Message] = {}
    for part in chunks(said):
        known = {row.id for row in reader.rows(_KNOWN, ids=[message.id for message in part])}
        for message in part:
            if message.id not in known:
                fresh.setdefault(message.id, message)
    return list(fresh.values())


def remember(
    relationship: Relationship,
    said: Sequence[Message],
    *,
    thread: str | None = None,
    progress: Callable[[int], object] | None = None,
) -> int:
    """Returns how many were new. `progress` is told the size of each batch once it is stored."""
    owner, vectors, stored = relationship.owner, relationship.vectors, 0
    for batch in chunks(_exchanges(unseen(owner, said)), BATCH):
        flat = [message for exchange in batch for message in exchange]
        texts = list(dict.fromkeys(text for one in flat for text in (one.text, one.summary) if text))
        vector_of = dict(zip(texts, vectors.if_up(texts), strict=True))
        rows = {
            message.id: message_row(
                message.role,
                message.text,
                message.time,
                speaker=message.speaker,
                summary=message.summary,
                vector=vector_of[message.text],
                notes_vector=vector_of.get(message.summary),
                space=vectors.space,
            )
            for message in flat
        }
        with owner.write(create=True) as change:
            # Another process may have stored some while these were being embedded.
            stored += _store(change, _exchanges(unseen(change, flat)), rows, thread)
        if any(row["space"] is None for row in rows.values()):
            relationship.want_vectors()
        if progress:
            progress(len(flat))
    return stored


def _read(message: Mapping[str, Any], zone: tzinfo, seen: Counter[str]) -> Message:
    if not isinstance(message, Mapping):
        raise InputError("It must be a dict of id, time, role and text.")
    if missing := [name for name in ("time", "role", "text") if message.get(name) is None]:
        raise InputError(f"It has no {missing[0]}.")
    role: Any = str(message["role"]).strip().lower()
    if role not in ("user", "assistant"):
        raise InputError(f"The role must be user or assistant, not {role[:40]!r}.")
    time, text = in_zone(message["time"], zone), checked_text(message["text"], "text", MAX_REMEMBERED)
    id_, speaker, summary = message.get("id"), message.get("speaker"), message.get("summary")
    if id_ is None:
        digest = hashlib.sha256(f"{time.timestamp()} {role} {text}".encode()).hexdigest()[:20]
        seen[digest] += 1
        id_ = f"{digest}-{seen[digest]}"
    return Message(
        checked_name(id_, "id"),
        time,
        role,
        text,
        checked_name(speaker, "speaker") if speaker else "",
        checked_text(summary, "summary", MAX_REMEMBERED) if summary else "",
    )


def _exchanges(said: Sequence[Message]) -> list[list[Message]]:
    exchanges: list[list[Message]] = []
    for before, message in zip((None, *said), said, strict=False):
        answers = before and (before.role, message.role) == ("user", "assistant")
        if before and answers and 0 <= (message.time - before.time).total_seconds() <= ANSWERED_WITHIN:
            exchanges[-1].append(message)
        else:
            exchanges.append([message])
    return exchanges


def _store(
    change: Change, exchanges: list[list[Message]], rows: Mapping[str, dict[str, Any]], thread: str | None
) -> int:
    head = head_of(change, thread) if thread else None
    parent, depth = (head.key, head.depth + 1) if head else (None, 0)
    new_turns, new_messages = [], []
    for exchange in exchanges:
        key = change.next_key()
        place = {"thread": thread, "parent": parent, "depth": depth, "live": True}
        new_turns.append({"key": key, "id": new_id(), "at": exchange[0].time.timestamp(), **place})
        new_messages += [placed(change, rows[one.id], one.id, key, searchable=True) for one in exchange]
        if thread:
            parent, depth = key, depth + 1
    change.add(turns, *new_turns)
    change.add(messages, *new_messages)
    if thread and new_turns:
        set_head(change, thread, parent)
    return len(new_messages)
