"""How facts and plans are stated, replaced and removed. Nothing is ever overwritten."""

from collections.abc import Collection
from datetime import UTC, datetime
from typing import Any

import numpy as np
from sqlalchemy import bindparam, update

from heartline.errors import InputError
from heartline.inputs import MAX_FACT, checked_text
from heartline.memory.facts import Facts
from heartline.memory.ledger import Ledger
from heartline.memory.owner import Change, Owner, mine, new_id
from heartline.memory.rivals import rivals_of
from heartline.memory.vectors import Vectors, pack
from heartline.memory.wording import digest
from heartline.records import Fact, Source
from heartline.stores.tables import fact_events, facts

_SET = update(facts).where(mine(facts, facts.c.key == bindparam("fact")))
_NOTHING = {"text": "", "pinned": False} | dict.fromkeys(("due_start", "due_end", "space", "vector"))


def add_fact(
    change: Change,
    text: str,
    source: Source,
    at: datetime,
    *,
    turn: int | None = None,
    vector: np.ndarray | None = None,
    space: str | None = None,
    **columns: Any,
) -> int:
    key = change.next_key()
    row = {"key": key, "id": f"fact-{new_id()}", "text": text, "source": source, "vector": pack(vector)}
    change.add(facts, row | {"space": None if vector is None else space} | columns)
    add_event(change, key, at, turn=turn)
    return key


def add_event(
    change: Change,
    fact: int,
    at: datetime,
    *,
    ends: bool = False,
    turn: int | None = None,
    successor: int | None = None,
    corrects: bool = False,
) -> None:
    event = {"fact": fact, "ends": ends, "turn": turn, "successor": successor, "at": at.timestamp()}
    change.add(fact_events, {"key": change.next_key(), "corrects": corrects, **event})
    change.facts_changed = True


def mark_as_in_a_file(change: Change, ledger: Ledger, texts: Collection[str]) -> None:
    """Facts that she knew before the import get a digest, so that forgetting them outlasts the next one."""
    wanted = set(map(digest, texts))
    for key, row in ledger.rows.items():
        if row.text and row.source != "import" and (mark := digest(row.text)) in wanted:
            change.run(_SET, fact=key, digest=mark)
            change.facts_changed = True


def with_what_they_corrected(ledger: Ledger, keys: Collection[int]) -> set[int]:
    """What a correction replaced was wrong, and is of no use without it."""
    found = set(keys)
    corrections = [event for event in ledger.endings if event.corrects]
    for event in sorted(corrections, key=lambda event: event.successor, reverse=True):
        if event.successor in found:
            found.add(event.fact)
    return found


def blank_facts(
    change: Change, ledger: Ledger, keys: Collection[int], *, traceless: Collection[int] = ()
) -> None:
    """Their words go. All but the `traceless` leave a digest, so that nothing older states them again."""
    for key in sorted(keys):
        row = ledger.rows[key]
        left = None if key in traceless else digest(row.text) if row.text else row.digest
        change.run(_SET, fact=key, digest=left, **_NOTHING)
        if row.text and (said := ledger.statements.get(key)):
            # Its key tells which turns were stored before this.
            add_event(change, key, datetime.fromtimestamp(said[-1].at, UTC), ends=True)
    change.facts_changed = True


class FactEditor:
    """Changes by the user's own hand."""

    def __init__(self, owner: Owner, known: Facts, vectors: Vectors) -> None:
        self._owner = owner
        self._known = known
        self._vectors = vectors

    def state(
        self, text: str, now: datetime, *, correcting: str | None = None, source: Source = "user"
    ) -> Fact:
        text = checked_text(text, "fact", MAX_FACT).strip()
        (vector,) = self._vectors.in_time([text])
        with self._owner.write(create=True) as change:
            ledger = self._known.ledger(change)
            wrong = [self._current(ledger, correcting)] if correcting else []
            twins = ledger.worded_like(text)
            if not wrong and (key := next(filter(ledger.is_current, twins), None)):
                fact = ledger.facts[key]
                if fact.turn_id:  # From now on it no longer depends on that turn.
                    add_event(change, key, max(now, fact.since))
                return fact
            if source != "user" and not ledger.corrected.isdisjoint(twins):
                raise InputError("The user has corrected that fact, so it is not saved.")
            pinned = any(ledger.facts[key].pinned for key in filter(ledger.is_current, wrong + twins))
            new = add_fact(change, text, source, now, vector=vector, space=self._vectors.space, pinned=pinned)
            for key in rivals_of(ledger, new, wrong + twins, None):
                add_event(change, key, now, ends=True, successor=new, corrects=key in wrong)
        return self._known.ledger().facts[new]

    def pin(self, fact_id: str, pinned: bool) -> Fact:
        with self._owner.write() as change:
            key = self._current(self._known.ledger(change), fact_id)
            change.run(update(facts).where(mine(facts, facts.c.key == key)), pinned=pinned)
            change.facts_changed = True
        return self._known.ledger().facts[key]

    def remove(self, fact_id: str) -> None:
        with self._owner.write() as change:
            ledger = self._known.ledger(change)
            key = ledger.key_of(fact_id)
            # A copy on another branch would take its place.
            twins = ledger.worded_like(ledger.rows[key].text) if ledger.is_current(key) else []
            copies = [one for one in twins if one not in ledger.facts or ledger.successors.get(one) == {key}]
            blank_facts(change, ledger, with_what_they_corrected(ledger, [key, *copies]))

    @staticmethod
    def _current(ledger: Ledger, fact_id: str) -> int:
        key = ledger.key_of(fact_id)
        if not ledger.is_current(key):
            raise InputError(f"{fact_id} is not a current fact.")
        return key
