"""The queue of turns that wait for reflection. Any number of processes may share it."""

import os
import secrets
import socket
import time
from collections.abc import Collection, Iterable
from typing import Any, Literal, NamedTuple

import psutil
from sqlalchemy import ColumnElement, Select, and_, bindparam, delete, exists, func, or_, select, update

from heartline.inputs import storable
from heartline.memory.owner import Change, Owner, mine
from heartline.records import Backlog
from heartline.stores.database import Database
from heartline.stores.tables import jobs, messages, owners, turns

LEASE_SECONDS = 600
FIRST_RETRY_SECONDS = 30
LONGEST_RETRY_SECONDS = 6 * 3600

Half = Literal["memory_written", "facts_written"]

# A restarted container has the same process id and host name as before.
_THIS_RUN = secrets.token_hex(4)

_THIS = mine(jobs, jobs.c.turn == bindparam("job"))
_SET = update(jobs).where(_THIS)
_UNWRITTEN = {half: _SET.where(~jobs.c[half]) for half in ("memory_written", "facts_written")}
_DELETE_IF_DONE = delete(jobs).where(_THIS, jobs.c.memory_written, jobs.c.facts_written)
_WITH_LIVE_TURN = jobs.join(
    turns, and_(turns.c.owner == jobs.c.owner, turns.c.key == jobs.c.turn, turns.c.live)
)


class Job(NamedTuple):
    character: str
    user: str
    turn_id: str
    owner: int
    turn: int
    queued_at: float
    due_at: float
    attempts: int


def _holder() -> str:
    return f"{os.getpid()}@{socket.gethostname()}@{_THIS_RUN}"


def _has_died(holder: str) -> bool:
    pid, _, rest = holder.partition("@")
    if holder == _holder() or rest.rpartition("@")[0] != socket.gethostname():
        return False
    return int(pid) == os.getpid() or not psutil.pid_exists(int(pid))


def _lease() -> dict[str, object]:
    return {"holder": _holder(), "due_at": time.time() + LEASE_SECONDS}


def enqueue(change: Change, turn: int) -> None:
    """Held for the turn's own process until `release`, or until that process is gone."""
    change.add(jobs, {"turn": turn, "queued_at": time.time(), **_lease()})


def reread(change: Change, keys: Iterable[int]) -> None:
    """Queue turns once more, for their facts alone."""
    now = time.time()
    for place, turn in enumerate(keys):
        if not change.run(_SET, job=turn, facts_written=False):
            change.add(
                jobs, {"turn": turn, "queued_at": now + place / 1e6, "due_at": 0, "memory_written": True}
            )


def release(change: Change, turn: int) -> None:
    change.run(_SET, job=turn, holder=None, due_at=0)


def claim_half(change: Change, turn: int, half: Half) -> bool:
    """True once for each half of a job, and never for a forgotten turn."""
    claimed = change.run(_UNWRITTEN[half], job=turn, **{half: True})
    change.run(_DELETE_IF_DONE, job=turn)
    return bool(claimed)


def postpone(owner: Owner, turn: int, error: str) -> None:
    with owner.write(durable=False) as change:
        for (attempts,) in change.rows(select(jobs.c.attempts).where(_THIS), job=turn):
            wait = min(FIRST_RETRY_SECONDS * 2 ** min(attempts, 20), LONGEST_RETRY_SECONDS)
            cause = storable(error)[:300]
            change.run(
                _SET, job=turn, holder=None, due_at=time.time() + wait, attempts=attempts + 1, error=cause
            )


def enqueue_unread(owner: Owner, *, dry_run: bool) -> int:
    """Queue the remembered turns that no model has read. Returns how many of them there are."""
    unread = select(turns.c.key).where(
        mine(turns, turns.c.live, ~turns.c.reflected),
        exists().where(
            mine(messages, messages.c.turn == turns.c.key, messages.c.role == "user", messages.c.text != "")
        ),
    )
    if dry_run:
        return len(owner.rows(unread))
    with owner.write() as change:
        keys = [key for (key,) in change.rows(unread.order_by(turns.c.at, turns.c.key))]
        queued, now = {key for (key,) in change.rows(select(jobs.c.turn).where(mine(jobs)))}, time.time()
        fresh = [key for key in keys if key not in queued]
        change.add(
            jobs, *({"turn": key, "queued_at": now + n / 1e6, "due_at": 0} for n, key in enumerate(fresh))
        )
    return len(keys)


class Queue:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.failing = False

    def starts_failing(self) -> bool:
        """True for the first failure after a success, which is the one worth telling the user of."""
        first, self.failing = not self.failing, True
        return first

    def waiting(self, characters: Collection[str], *, retry_now: bool) -> list[Job]:
        """Oldest first. `retry_now` adds the failed jobs whose wait is not over."""
        due: ColumnElement[bool] = jobs.c.due_at <= time.time()
        found = (
            select(
                owners.c.character,
                owners.c.user,
                turns.c.id,
                *jobs.c["owner", "turn", "queued_at", "due_at", "attempts"],
            )
            .select_from(_WITH_LIVE_TURN.join(owners, owners.c.id == jobs.c.owner))
            .where(
                owners.c.character.in_(characters), or_(due, jobs.c.holder.is_(None)) if retry_now else due
            )
            .order_by(jobs.c.queued_at, jobs.c.turn)
        )
        with self._database.read() as connection:
            return [Job(*row) for row in connection.execute(found)]

    def claim(self, job: Job) -> bool:
        """False if another process has taken or tried it since it was listed, or is at an earlier one.

        One user's turns are read in order, or "I have moved" would not be shown the old address.
        """
        earlier = jobs.alias()
        held = and_(earlier.c.holder != _holder(), earlier.c.due_at > time.time())
        next_up = and_(
            earlier.c.holder.is_(None), earlier.c.attempts == job.attempts, earlier.c.due_at <= job.due_at
        )
        must_wait = exists().where(
            mine(earlier, earlier.c.queued_at < job.queued_at, or_(held, next_up)),
            mine(turns, turns.c.key == earlier.c.turn, turns.c.live),
        )
        free = _SET.where(jobs.c.due_at == job.due_at, jobs.c.attempts == job.attempts, ~must_wait)
        with self._database.write(durable=False) as connection:
            return bool(connection.execute(free, {"me": job.owner, "job": job.turn, **_lease()}).rowcount)

    def free_orphans(self) -> None:
        """Jobs held by a process of this machine that has died need not wait out their lease."""
        with self._database.read() as connection:
            holders = connection.execute(select(jobs.c.holder).distinct()).scalars().all()
        for holder in filter(None, holders):
            if _has_died(holder):
                with self._database.write(durable=False) as connection:
                    connection.execute(
                        update(jobs).where(jobs.c.holder == holder), {"holder": None, "due_at": 0}
                    )

    def backlog(self, owner: int | None = None) -> Backlog:
        def of_owner(found: Select[*tuple[Any, ...]]) -> Select[*tuple[Any, ...]]:
            # Not a join, for which SQLite would read all of the owner's turns.
            live = select(turns.c.live).where(turns.c.owner == jobs.c.owner, turns.c.key == jobs.c.turn)
            return found.select_from(jobs).where(
                live.scalar_subquery(), *([] if owner is None else [jobs.c.owner == owner])
            )

        latest = (
            select(jobs.c.error).where(jobs.c.error.is_not(None)).order_by(jobs.c.queued_at.desc()).limit(1)
        )
        with self._database.read() as connection:
            waiting, failed = connection.execute(
                of_owner(select(func.count(), func.count(jobs.c.error)))
            ).one()
            return Backlog(waiting, failed, connection.execute(of_owner(latest)).scalar())
