"""Where each turn came from: the ids of a host's message, run and checkpoint, and of its trace."""

from collections.abc import Sequence

from sqlalchemy import bindparam, select

from heartline.memory.owner import AnyRow, Reader, chunks, mine
from heartline.stores.tables import ITS_TURN, messages, turns

LATEST = 50

_ORIGIN = select(turns.c.origin).where(mine(turns, turns.c.key == bindparam("key")))
_HOSTED = select(*turns.c["key", "id", "parent", "at", "origin"]).where(
    mine(turns, turns.c.thread == bindparam("thread"), turns.c.origin["message"].as_string().is_not(None))
)
_SINCE = _HOSTED.where(turns.c.key > bindparam("key")).order_by(turns.c.key)
_DEEPEST = _HOSTED.order_by(turns.c.depth.desc()).limit(LATEST)
_WITHDRAWN = [
    select(table.c.id)
    .join_from(messages, turns, ITS_TURN)
    .where(mine(table, table.c.id.in_(bindparam("ids", expanding=True)), ~messages.c.live))
    for table in (turns, messages)
]


def origin_of(reader: Reader, turn: int) -> dict[str, str] | None:
    return next((row.origin for row in reader.rows(_ORIGIN, key=turn)), None)


def hosted_since(reader: Reader, thread: str, turn: int) -> Sequence[AnyRow]:
    """The turns that a host has opened since that one, on any branch, oldest first."""
    return reader.rows(_SINCE, thread=thread, key=turn)


def hosted_lately(reader: Reader, thread: str) -> Sequence[AnyRow]:
    return reader.rows(_DEEPEST, thread=thread)


def withdrawn(reader: Reader, ids: Sequence[str]) -> set[str]:
    """Those among the ids of turns and messages that were forgotten, undone or replaced."""
    return {row.id for part in chunks(ids) for found in _WITHDRAWN for row in reader.rows(found, ids=part)}
