"""Turns form a tree, and each thread has a head. A turn is live while it lies under the head."""

from collections.abc import Sequence

from sqlalchemy import and_, bindparam, or_, select, update

from heartline.errors import NotFoundError
from heartline.memory import jobs
from heartline.memory.owner import AnyRow, Change, Reader, chunks, mine
from heartline.stores.tables import fact_events, facts, messages, threads, turns

TURNS = select(*turns.c["key", "id", "thread", "parent", "depth", "tip", "live", "retried", "at"]).where(
    mine(turns)
)
_BY_KEY = TURNS.where(turns.c.key == bindparam("key"))
_BY_ID = TURNS.where(turns.c.id == bindparam("id"))
_HEAD = TURNS.join(threads, and_(threads.c.owner == turns.c.owner, threads.c.head == turns.c.key)).where(
    threads.c.name == bindparam("thread")
)
_STATED = (
    select(*fact_events.c["key", "turn"], *turns.c["thread", "tip"])
    .join(facts, and_(facts.c.owner == fact_events.c.owner, facts.c.key == fact_events.c.fact))
    .outerjoin(turns, and_(turns.c.owner == fact_events.c.owner, turns.c.key == fact_events.c.turn))
    .where(mine(fact_events, ~fact_events.c.ends, or_(fact_events.c.turn.is_(None), turns.c.live)))
    .where(facts.c.text != "", facts.c.due_end.is_(None))
    .order_by(fact_events.c.key)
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
    if joined:
        jobs.reread(change, _out_of_touch(change, set(joined)))
    return left + joined


def _out_of_touch(reader: Reader, joined: set[int]) -> list[int]:
    """The turns whose facts were out of sight while others were learnt, which may contradict them."""
    stated = reader.rows(_STATED)
    others = [row for row in stated if row.turn not in joined]
    latest = max((row.key for row in others), default=0)
    # Another branch that has come back was just as much out of sight of this one.
    thread = next((row.thread for row in stated if row.turn in joined), None)
    returned = any(row.tip and row.thread != thread for row in others)
    read_at = {row.turn: row.key for row in stated if row.turn in joined}
    return sorted(turn for turn, key in read_at.items() if returned or key < latest)


def set_live(change: Change, keys: Sequence[int], *, live: bool) -> None:
    for part in chunks(keys):
        change.run(update(turns).where(mine(turns, turns.c.key.in_(part))), live=live, tip=keys[0])
        said = mine(messages, messages.c.turn.in_(part), messages.c.text != "")
        change.run(update(messages).where(said), live=live, seq=change.seq)
        change.facts_changed = True
