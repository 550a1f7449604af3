"""Real forgetting: the words, and all that came from them, leave every table and the file itself."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import delete, func, or_, select, tuple_, update

from heartline.errors import NotFoundError
from heartline.memory.diary import MEMORIES
from heartline.memory.fact_changes import blank_facts, with_what_they_corrected
from heartline.memory.ledger import Ledger, read_ledger
from heartline.memory.owner import Change, Reader, chunks, mine
from heartline.memory.relationship import Relationship
from heartline.memory.turns import messages_named
from heartline.records import Forgotten
from heartline.stores.tables import OWNED, aliases, fact_events, facts, jobs, messages, owners, threads, turns

_CAUSE_FORGOTTEN = "The cause was cleared when something was forgotten."
_FACTS = select(*facts.c["id", "key"]).where(mine(facts, facts.c.text != ""))
_BLANK = {
    **dict.fromkeys(("text", "speaker", "summary"), ""),
    **dict.fromkeys(("happened", "deep", "emotions", "vector", "notes_vector", "space")),
    **dict.fromkeys(("terms", "notes_terms"), b""),
    "live": False,
}


@dataclass(frozen=True)
class Target:
    """Memories, turns, facts and plans by their ids, and everything said in a period."""

    ids: Sequence[str] = ()
    period: tuple[datetime, datetime] | None = None


def preview(relationship: Relationship, target: Target) -> Forgotten:
    return _describe(relationship, *_reach(relationship.owner, target))


def forget(relationship: Relationship, target: Target) -> Forgotten:
    gone = preview(relationship, target)
    with relationship.owner.database.scrubbed(), relationship.owner.write() as change:
        turn_keys, fact_keys = _reach(change, target)
        _blank_facts(change, relationship.facts.ledger(change), fact_keys)
        for keys in chunks(sorted(turn_keys)):
            _blank(change, keys)
        relationship.moods.refold(change, sorted(turn_keys))
        change.run(update(threads).where(mine(threads)), checkpoint=None)
        # A provider's refusal of a later turn may quote the prompt.
        change.run(update(jobs).where(mine(jobs, jobs.c.error.is_not(None))), error=_CAUSE_FORGOTTEN)
        change.facts_changed = True
    return gone


def erase(relationship: Relationship) -> None:
    with relationship.owner.database.scrubbed(), relationship.owner.write() as change:
        for table in OWNED:
            change.run(delete(table).where(mine(table)))
        change.run(delete(owners).where(owners.c.id == change.before.id))


def _reach(reader: Reader, target: Target) -> tuple[set[int], set[int]]:
    """The turns and the facts that must go."""
    turn_keys, fact_keys = _named(reader, target.ids)
    if target.period:
        start, end = (time.timestamp() for time in target.period)
        said = mine(messages, messages.c.said_at >= start, messages.c.said_at < end)
        turn_keys |= {key for (key,) in reader.rows(select(messages.c.turn).where(said))}
        by_hand = (
            fact_events.c.turn.is_(None),
            ~fact_events.c.ends,
            fact_events.c.at >= start,
            fact_events.c.at < end,
        )
        fact_keys |= {
            key for (key,) in reader.rows(select(fact_events.c.fact).where(mine(fact_events, *by_hand)))
        }

    events = reader.rows(select(fact_events).where(mine(fact_events)).order_by(fact_events.c.key))
    turn_keys |= {event.turn for event in events if event.fact in fact_keys and event.turn and not event.ends}
    turn_keys |= _other_versions(reader, turn_keys)
    origins = {event.fact: event.turn for event in reversed(events) if not event.ends}
    fact_keys |= {fact for fact, turn in origins.items() if turn in turn_keys}
    # A message with which she opened to ask about a plan repeats that plan.
    asked = {event.turn for event in events if event.fact in fact_keys and event.turn and event.ends}
    return turn_keys | (asked - _with_user_message(reader, asked)), fact_keys


def _named(reader: Reader, ids: Sequence[str]) -> tuple[set[int], set[int]]:
    turn_keys, fact_keys = set[int](), set[int]()
    for part in chunks(ids):
        found = {
            row.id: row.key
            for row in reader.rows(select(*turns.c["id", "key"]).where(mine(turns, turns.c.id.in_(part))))
        }
        found |= {row.id: row.turn for row in messages_named(reader, part).values()}
        named = {row.id: row.key for row in reader.rows(_FACTS.where(facts.c.id.in_(part)))}
        if missing := [id_ for id_ in part if id_ not in found and id_ not in named]:
            raise NotFoundError(f"There is no memory or fact {missing[0]!r}.")
        turn_keys.update(found.values())
        fact_keys.update(named.values())
    return turn_keys, fact_keys


def _other_versions(reader: Reader, keys: Collection[int]) -> set[int]:
    """What regenerate, edit and undo left behind: no list shows it, so nobody could name it later."""
    found: set[int] = set()
    for part in chunks(sorted(keys)):
        own, going = turns.alias(), messages.alias()
        places = select(own.c.thread, func.coalesce(own.c.parent, 0))
        beside = tuple_(turns.c.thread, func.coalesce(turns.c.parent, 0)).in_(
            places.where(mine(own, own.c.key.in_(part), own.c.live))
        )
        words = select(going.c.text).where(
            mine(going, going.c.turn.in_(part), going.c.role == "user", going.c.text != "")
        )
        hidden = MEMORIES.with_only_columns(turns.c.key).where(
            messages.c.live == False,  # noqa: E712  (this spelling uses the index)
            ~turns.c.live,
            or_(beside, messages.c.text.in_(words)),
        )
        found.update(key for (key,) in reader.rows(hidden))
    return found


def _with_user_message(reader: Reader, keys: Collection[int]) -> set[int]:
    spoken = select(messages.c.turn).where(mine(messages, messages.c.role == "user"))
    return {
        key
        for part in chunks(sorted(keys))
        for (key,) in reader.rows(spoken.where(messages.c.turn.in_(part)))
    }


def _describe(relationship: Relationship, turn_keys: set[int], fact_keys: set[int]) -> Forgotten:
    diary, owner = relationship.diary, relationship.owner
    ledger = read_ledger(owner, owner, all_branches=True)
    fact_keys = with_what_they_corrected(ledger, fact_keys)
    return Forgotten(
        [diary.memory(row) for row in diary.of_turns(sorted(turn_keys))],
        [fact for key, fact in ledger.facts.items() if key in fact_keys],
        [plan for key, plan in ledger.plans.items() if key in fact_keys],
    )


def _blank_facts(change: Change, ledger: Ledger, keys: Collection[int]) -> None:
    """A digest would confirm a guess, so it stays only where a second import would bring the fact back."""
    going = {key: ledger.rows[key] for key in with_what_they_corrected(ledger, keys)}
    in_a_file = {key for key, row in going.items() if row.source == "import" or (row.text and row.digest)}
    blank_facts(change, ledger, going, traceless=going.keys() - in_a_file)


def _blank(change: Change, keys: Sequence[int]) -> None:
    said = mine(messages, messages.c.turn.in_(keys))
    change.run(
        delete(aliases).where(mine(aliases, aliases.c.message.in_(select(messages.c.key).where(said))))
    )
    change.run(update(messages).where(said), seq=change.seq, **_BLANK)
    felt = dict.fromkeys(("reading", "mood", "mood_before", "why"))
    change.run(update(turns).where(mine(turns, turns.c.key.in_(keys))), **felt)
    change.run(delete(jobs).where(mine(jobs, jobs.c.turn.in_(keys))))
    # A plan that was asked about stays asked.
    about_facts = or_(~fact_events.c.ends, fact_events.c.successor.is_not(None))
    change.run(delete(fact_events).where(mine(fact_events, fact_events.c.turn.in_(keys), about_facts)))
