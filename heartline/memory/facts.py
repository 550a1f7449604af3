"""Facts and plans as they stand: read from their events, and kept in memory until one changes."""

import threading
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np
from sqlalchemy import and_, or_, select

from heartline.errors import NotFoundError
from heartline.memory.owner import AnyRow, Change, Owner, Reader, Version, chunks, mine
from heartline.memory.vectors import Vectors, unpack
from heartline.records import Fact, Plan
from heartline.stores.lookup import Lookup
from heartline.stores.tables import fact_events, facts, turns

RELATED = 8
FEW = 12  # Up to this many current facts reach the prompt whether or not the message touches them.
FOLLOW_UP_WITHIN = timedelta(days=30)
UPCOMING_WITHIN = timedelta(days=3)

_FACTS = select(*facts.c["key", "id", "text", "source", "pinned", "due_start", "due_end", "space"]).where(
    mine(facts)
)
EVENTS = (
    select(*fact_events.c["fact", "ends", "successor", "at"], turns.c.id.label("turn_id"))
    .outerjoin(turns, and_(turns.c.owner == fact_events.c.owner, turns.c.key == fact_events.c.turn))
    .where(mine(fact_events))
    .order_by(fact_events.c.at, fact_events.c.key)
)
_LIVE_EVENTS = EVENTS.where(or_(fact_events.c.turn.is_(None), turns.c.live))


@dataclass(frozen=True)
class Ledger:
    """Everything that is stated by a live turn or by hand, under its key."""

    facts: dict[int, Fact]
    plans: dict[int, Plan]
    successors: dict[int, set[int]]
    spaces: dict[int, str | None]
    # What only the turns of a branch that was left have stated. It is in neither `facts` nor `plans`.
    dormant: dict[int, str]

    def key_of(self, fact_id: str) -> int:
        for entries in (self.facts, self.plans):
            for key, entry in entries.items():
                if entry.id == fact_id:
                    return key
        raise NotFoundError(f"There is no fact {fact_id!r}.")

    def corrected(self, key: int) -> bool:
        """The user said that it was wrong, which is more than that it stopped being true."""
        successors = self.successors.get(key)
        return bool(successors and self.facts[min(successors)].source == "user")


def read_ledger(owner: Owner, reader: Reader, *, all_branches: bool = False) -> Ledger:
    rows = {row.key: row for row in reader.rows(_FACTS)}
    events = [event for event in reader.rows(EVENTS if all_branches else _LIVE_EVENTS) if event.fact in rows]
    stated: dict[int, AnyRow] = {}
    for event in events:
        if not event.ends:
            stated.setdefault(event.fact, event)
    ended: dict[int, float] = {}
    successors: dict[int, set[int]] = defaultdict(set)
    for event in events:
        if event.ends and (event.successor is None or event.successor in stated):
            ended.setdefault(event.fact, event.at)
            if event.successor:
                successors[event.fact].add(event.successor)

    dormant = {key: row.text for key, row in rows.items() if key not in stated and row.due_end is None}
    ledger = Ledger({}, {}, dict(successors), {key: rows[key].space for key in stated}, dormant)
    time = owner.time
    for key, first in stated.items():
        row = rows[key]
        if row.due_end is None:
            until = time(ended[key]) if key in ended else None
            fact = Fact(row.id, row.text, row.source, time(first.at), until, row.pinned, first.turn_id)
            ledger.facts[key] = fact
        else:
            start, end = time(row.due_start), time(row.due_end)
            ledger.plans[key] = Plan(row.id, row.text, start, end, key not in ended, first.turn_id)
    return ledger


class Facts:
    def __init__(self, owner: Owner, vectors: Vectors) -> None:
        self._owner = owner
        self._vectors = vectors
        self._lock = threading.Lock()
        self._cached: tuple[object, Ledger] = (None, Ledger({}, {}, {}, {}, {}))
        self._lookup = Lookup()
        self._searched: tuple[Ledger | None, str | None] = (None, None)
        self._indexed: dict[int, tuple[str, str | None]] = {}

    @property
    def nbytes(self) -> int:
        return 4096 * len(self._cached[1].spaces)

    def ledger(self, change: Change | None = None) -> Ledger:
        """Inside a write, ask before changing any fact or turn."""
        version: Version = change.before if change else self._owner.version
        stamp, (cached_at, ledger) = (version.id, version.facts_seq), self._cached
        if stamp != cached_at:
            ledger = read_ledger(self._owner, change or self._owner)
            self._cached = (stamp, ledger)
        return ledger

    def related(
        self,
        text: str,
        vector: np.ndarray | None,
        limit: int,
        *,
        gate: bool,
        background: np.ndarray | None = None,
    ) -> dict[int, Fact]:
        """Best first, ended facts among them."""
        ledger = self.ledger()
        if not ledger.facts:
            return {}
        with self._lock:
            self._index(ledger)
            keys = self._lookup.search(text, vector, limit, gate=gate, background=background)
        return {key: ledger.facts[key] for key in keys}

    def for_prompt(
        self, text: str, vector: np.ndarray | None, background: np.ndarray | None
    ) -> dict[int, Fact]:
        """Pinned, then related, then the first and latest things that she learnt."""
        ledger = self.ledger()
        current = [key for key, fact in ledger.facts.items() if fact.until is None]
        found = self.related(text, vector, RELATED, gate=True, background=background)
        related = [key for key in found if not ledger.corrected(key)]
        chosen = dict.fromkeys([key for key in current if ledger.facts[key].pinned] + related)
        others = [
            key for key in dict.fromkeys(current[: FEW // 3] + current[::-1][:FEW]) if key not in chosen
        ]
        keys = [*chosen, *others[: max(0, FEW - len(chosen))]]
        return {key: ledger.facts[key] for key in keys if key in ledger.facts}

    def open_plans(self) -> dict[int, Plan]:
        plans = [(key, plan) for key, plan in self.ledger().plans.items() if plan.open]
        return dict(sorted(plans, key=lambda pair: pair[1].end))

    def upcoming(self, now: datetime) -> list[int]:
        plans = self.open_plans().items()
        return [key for key, plan in plans if plan.start - UPCOMING_WITHIN <= now < plan.end]

    def follow_up(self, now: datetime) -> int | None:
        """The latest plan that is past, and that she has neither asked nor heard about."""
        due = [
            key for key, plan in self.open_plans().items() if plan.end <= now < plan.end + FOLLOW_UP_WITHIN
        ]
        return due[-1] if due else None

    def _index(self, ledger: Ledger) -> None:
        space = self._vectors.space
        if self._searched[0] is ledger and self._searched[1] == space:
            return
        if self._searched[1] != space:
            self._lookup, self._indexed = Lookup(), {}
        wanted = {key: (fact.id, ledger.spaces[key]) for key, fact in ledger.facts.items()}
        for key in self._indexed.keys() - wanted.keys():
            self._lookup.drop(key)
        for keys in chunks([key for key in wanted if self._indexed.get(key) != wanted[key]]):
            embedded = mine(facts, facts.c.key.in_(keys), facts.c.space == space, facts.c.vector.is_not(None))
            vectors = {
                key: unpack(data)
                for key, data in self._owner.rows(select(*facts.c["key", "vector"]).where(embedded))
            }
            for key in keys:
                self._lookup.put(key, ledger.facts[key].text, vectors.get(key))
        self._indexed, self._searched = wanted, (ledger, space)
