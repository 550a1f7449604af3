"""Which facts and plans hold, worked out from their events and from which turns are live."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import inf

from sqlalchemy import and_, or_, select

from heartline.errors import NotFoundError
from heartline.memory.owner import AnyRow, Owner, Reader, mine
from heartline.memory.wording import wording
from heartline.records import Fact, Plan
from heartline.stores.tables import fact_events, facts, turns

_FACTS = select(
    *facts.c["key", "id", "text", "digest", "source", "pinned", "due_start", "due_end", "space"]
).where(mine(facts))
_EVENTS = (
    select(*fact_events.c["key", "fact", "ends", "corrects", "turn", "successor", "at"])
    .add_columns(turns.c.id.label("turn_id"), turns.c.thread)
    .add_columns(or_(fact_events.c.turn.is_(None), turns.c.live).label("live"))
    .outerjoin(turns, and_(turns.c.owner == fact_events.c.owner, turns.c.key == fact_events.c.turn))
    .where(mine(fact_events))
    .order_by(fact_events.c.at, fact_events.c.key)
)


@dataclass(frozen=True)
class Ledger:
    """Everything is under its key."""

    # What is stated by a live turn or by hand.
    facts: dict[int, Fact] = field(default_factory=dict)
    plans: dict[int, Plan] = field(default_factory=dict)
    successors: dict[int, set[int]] = field(default_factory=dict)
    # The rest is of every branch. A row without text was removed or forgotten.
    rows: dict[int, AnyRow] = field(default_factory=dict)
    statements: dict[int, list[AnyRow]] = field(default_factory=dict)
    endings: list[AnyRow] = field(default_factory=list)
    # The user said that these were wrong, which is more than that they stopped being true.
    corrected: set[int] = field(default_factory=set)

    def key_of(self, fact_id: str) -> int:
        for entries in (self.facts, self.plans):
            for key, entry in entries.items():
                if entry.id == fact_id:
                    return key
        raise NotFoundError(f"There is no fact {fact_id!r}.")

    def is_current(self, key: int) -> bool:
        return key in self.facts and self.facts[key].until is None

    def stated_in(self, turn: int) -> list[int]:
        return self._by_turn.get(turn, [])

    def worded_like(self, text: str) -> list[int]:
        """The facts of that wording on any branch."""
        return self._by_wording.get(wording(text), [])

    @cached_property
    def _by_turn(self) -> dict[int, list[int]]:
        found = defaultdict(list)
        for key, said in self.statements.items():
            for turn in {one.turn for one in said}:
                found[turn].append(key)
        return found

    @cached_property
    def _by_wording(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for key, row in sorted(self.rows.items()):
            if row.text and row.due_end is None:
                found[wording(row.text)].append(key)
        return found


def read_ledger(owner: Owner, reader: Reader, *, all_branches: bool = False) -> Ledger:
    rows = {row.key: row for row in reader.rows(_FACTS)}
    ledger, stated = Ledger(rows=rows), dict[int, AnyRow]()
    # A fact ends another only if it is still stated at that time or later.
    holds_to: dict[int | None, float] = {None: inf}
    for event in reader.rows(_EVENTS):
        if event.fact not in rows:
            continue
        if event.ends:
            ledger.endings.append(event)
            continue
        ledger.statements.setdefault(event.fact, []).append(event)
        if rows[event.fact].text and (event.live or all_branches):
            stated.setdefault(event.fact, event)
            holds_to[event.fact] = inf if rows[event.fact].source == "user" else event.at

    corrections = [event for event in ledger.endings if event.corrects]
    ledger.corrected.update(event.fact for event in corrections)
    # What a correction has ended stays ended, even once the correction is gone.
    holds_to |= {event.successor: inf for event in corrections}
    ended: dict[int, float] = {}
    successors: dict[int, set[int]] = defaultdict(set)
    counted = [
        one
        for one in ledger.endings
        if (one.live or all_branches) and one.at <= holds_to.get(one.successor, -inf)
    ]
    for event in _not_overruled(counted):
        ended.setdefault(event.fact, event.at)
        if event.successor:
            successors[event.fact].add(event.successor)
    ledger.successors.update(successors)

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


def _not_overruled(endings: Sequence[AnyRow]) -> list[AnyRow]:
    """Two facts may have ended each other, on different branches. The last word stands."""
    last = {(event.fact, event.successor): place for place, event in enumerate(endings)}
    return [
        event for place, event in enumerate(endings) if last.get((event.successor, event.fact), -1) < place
    ]
