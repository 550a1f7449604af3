"""Turns form a tree, and each thread has a head. A turn is live while it lies under the head."""

from collections.abc import Sequence

from sqlalchemy import and_, bindparam, select, update

from heartline.errors import NotFoundError
from heartline.memory.owner import AnyRow, Change, Reader, chunks, mine
from heartline.stores.tables import messages, threads, turns

TURNS = select(*turns.c["key", "id", "thread", "parent", "depth", "tip", "live", "retried", "at"]).where(
    mine(turns)
)
_BY_KEY = TURNS.where(turns.c.key == bindparam("key"))
_BY_ID = TURNS.where(turns.c.id == bindparam("id"))
_HEAD = TURNS.join(threads, and_(threads.c.owner == turns.c.owner, threads.c.head == turns.c.key)).where(
    threads.c.name == bindparam("thread")
)
_SET_HEAD = update(threads).where(mine(threads, threads.c.name == bindparam("thread")))


def turn_at(reader: Reader, key: int | None) -> AnyRow | None:
    return None if key is None else next(iter(reader.rows(_BY_KEY, key=key)), None)


def find_turn(reader: Reader, turn_id: str) -> AnyRow | None:
    return next(iter(reader.rows(_BY_ID, id=turn_id)), None)


def turn_named(reader: Reader, turn_id: str) -> AnyRow:
    if turn := find_turn(reader, turn_id):
        return turn
    raise NotFoundError(f"There is no turn {turn_id!r}.")


def head_of(reader: Reader, thread: str) -> AnyRow | None:
    return next(iter(reader.rows(_HEAD, thread=thread)), None)


def set_head(change: Change, thread: str, key: int | None) -> None:
    if not change.run(_SET_HEAD, thread=thread, head=key):
        change.add(threads, {"name": thread, "head": key})


def move_head(change: Change, thread: str, key: int | None) -> list[int]:
    """Returns the turns that were left or joined, from which the mood must be folded again."""
    joined, fork = [], turn_at(change, key)
    while fork and not fork.live:
        joined.append(fork.key)
        fork = turn_at(change, fork.parent)
    left, head = [], head_of(change, thread)
    while head and not (fork and head.key == fork.key):
        left.append(head.key)
        head = turn_at(change, head.parent)
    set_live(change, left, live=False)
    set_live(change, joined, live=True)
    set_head(change, thread, key)
    return left + joined


def set_live(change: Change, keys: Sequence[int], *, live: bool) -> None:
    for part in chunks(keys):
        change.run(update(turns).where(mine(turns, turns.c.key.in_(part))), live=live, tip=keys[0])
        said = mine(messages, messages.c.turn.in_(part), messages.c.text != "")
        change.run(update(messages).where(said), live=live, seq=change.seq)
        change.facts_changed = True
