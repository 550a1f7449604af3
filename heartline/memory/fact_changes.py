"""How facts and plans are stated, replaced and removed. Nothing is ever overwritten."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any

import numpy as np
from sqlalchemy import delete, or_, update

from heartline import words
from heartline.errors import InputError
from heartline.inputs import MAX_FACT, checked_text
from heartline.memory.facts import Facts, Ledger
from heartline.memory.owner import Change, Owner, chunks, mine, new_id
from heartline.memory.vectors import Vectors, pack
from heartline.records import Fact, Source
from heartline.stores.tables import fact_events, facts


def wording(text: str) -> str:
    """Equal for two texts that differ only in case, spacing and punctuation."""
    return "".join(filter(str.isalnum, words.fold(text)))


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
) -> None:
    event = {"fact": fact, "ends": ends, "turn": turn, "successor": successor, "at": at.timestamp()}
    change.add(fact_events, {"key": change.next_key(), **event})
    change.facts_changed = True


def replace(
    change: Change, ledger: Ledger, old: Collection[int], new: int, at: datetime, turn: int | None = None
) -> None:
    """Also ends what the old facts had ended, or that would come back if one of them were forgotten."""
    earlier = {key for key, successors in ledger.successors.items() if not successors.isdisjoint(old)}
    for key in sorted({*old, *earlier} - {new}):
        add_event(change, key, at, ends=True, turn=turn, successor=new)


def delete_facts(change: Change, keys: Sequence[int]) -> None:
    for part in chunks(keys):
        change.run(delete(facts).where(mine(facts, facts.c.key.in_(part))))
        about = or_(fact_events.c.fact.in_(part), fact_events.c.successor.in_(part))
        change.run(delete(fact_events).where(mine(fact_events, about)))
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
            old = [self._current(ledger, correcting)] if correcting else []
            for key, fact in ledger.facts.items():
                if fact.until is None and wording(fact.text) == wording(text) and key not in old:
                    if not old:
                        if fact.turn_id:  # From now on it no longer depends on that turn.
                            add_event(change, key, max(now, fact.since))
                        return fact
                    old.append(key)
            pinned = any(ledger.facts[key].pinned for key in old)
            new = add_fact(change, text, source, now, vector=vector, space=self._vectors.space, pinned=pinned)
            replace(change, ledger, old, new, now)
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
            # What it corrected was wrong, and must not become current again.
            wrong = [
                old for old, later in ledger.successors.items() if key in later and ledger.corrected(old)
            ]
            delete_facts(change, [key, *wrong])

    @staticmethod
    def _current(ledger: Ledger, fact_id: str) -> int:
        key = ledger.key_of(fact_id)
        if key not in ledger.facts or ledger.facts[key].until:
            raise InputError(f"{fact_id} is not a current fact.")
        return key
