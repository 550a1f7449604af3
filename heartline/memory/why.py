"""Why she said what she said, from the keys that were stored with the turn."""

from sqlalchemy import select

from heartline.emotion import Reading
from heartline.errors import NotFoundError
from heartline.memory.owner import mine
from heartline.memory.relationship import Relationship
from heartline.records import Period, Why
from heartline.stores.tables import turns


def why(relationship: Relationship, turn_id: str) -> Why:
    owner, ledger = relationship.owner, relationship.facts.ledger()
    rows = owner.rows(
        select(*turns.c["key", "at", "why", "reading"]).where(mine(turns, turns.c.id == turn_id))
    )
    if not rows or rows[0].why is None:
        raise NotFoundError(f"There is no reply of hers in a turn {turn_id!r}.")
    turn = rows[0]
    stored, (before, after) = turn.why, relationship.moods.around(turn.key, owner.time(turn.at))
    return Why(
        turn_id=turn_id,
        spans=[
            Period(owner.time(start), owner.time(end), text) for start, end, text in stored.get("spans", ())
        ],
        recalled=list(relationship.diary.memories(dict(stored.get("recalled", ()))).values()),
        facts=[ledger.facts[key] for key in stored.get("facts", ()) if key in ledger.facts],
        follow_up=ledger.plans.get(stored.get("follow_up")),
        lore=stored.get("lore", []),
        past=stored.get("past", []),
        strategy=stored.get("strategy", ""),
        reading=Reading(**turn.reading) if turn.reading else None,
        mood_before=before,
        mood=after,
    )
