"""Facts and plans as they stand: kept in memory until one changes, and chosen for a prompt."""

import threading
from datetime import datetime, timedelta

import numpy as np
from sqlalchemy import select

from heartline.memory.ledger import Ledger, read_ledger
from heartline.memory.owner import Change, Owner, Version, chunks, mine
from heartline.memory.vectors import Vectors, unpack
from heartline.records import Fact, Plan
from heartline.stores.lookup import Lookup
from heartline.stores.tables import facts

RELATED = 8
FEW = 12  # Up to this many current facts reach the prompt whether or not the message touches them.
FOLLOW_UP_WITHIN = timedelta(days=30)
UPCOMING_WITHIN = timedelta(days=3)


class Facts:
    def __init__(self, owner: Owner, vectors: Vectors) -> None:
        self._owner = owner
        self._vectors = vectors
        self._lock = threading.Lock()
        self._cached: tuple[object, Ledger] = (None, Ledger())
        self._lookup = Lookup()
        self._searched: tuple[Ledger | None, str | None] = (None, None)
        self._indexed: dict[int, tuple[str, str | None]] = {}

    @property
    def nbytes(self) -> int:
        return 4096 * len(self._cached[1].rows)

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
        related = [key for key in found if key not in ledger.corrected]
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
        wanted = {key: (fact.id, ledger.rows[key].space) for key, fact in ledger.facts.items()}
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
