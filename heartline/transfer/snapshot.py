"""Read all of one owner's rows, with ids in place of the keys that only this database knows."""

from collections import defaultdict
from typing import Any

from sqlalchemy import select

from heartline.emotion import MoodRecord
from heartline.formats.full_export import (
    Saved,
    SavedAlias,
    SavedEvent,
    SavedFact,
    SavedMessage,
    SavedTurn,
    utc,
)
from heartline.memory.owner import AnyRow, Owner, mine
from heartline.stores.tables import aliases, fact_events, facts, jobs, messages, turns

_MESSAGES = select(
    *messages.c["key", "id", "turn", "role", "said_at", "text", "speaker", "happened"],
    *messages.c["summary", "deep", "emotions", "searchable"],
)
_FACTS = select(*facts.c["key", "id", "text", "digest", "source", "pinned", "due_start", "due_end"])


def snapshot(owner: Owner) -> Saved:
    turn_rows = owner.rows(select(turns).where(mine(turns)).order_by(turns.c.key))
    message_rows = owner.rows(_MESSAGES.where(mine(messages)).order_by(messages.c.key))
    fact_rows = owner.rows(_FACTS.where(mine(facts)).order_by(facts.c.key))
    # One counter numbers all three tables.
    ids = {row.key: row.id for rows in (turn_rows, message_rows, fact_rows) for row in rows}

    said = defaultdict(list)
    for row in message_rows:
        said[row.turn].append(_message(row))
    waiting = {
        row.turn: [half for half in ("memory", "facts") if not getattr(row, f"{half}_written")]
        for row in owner.rows(select(jobs).where(mine(jobs)))
    }
    events = defaultdict(list)
    for row in owner.rows(select(fact_events).where(mine(fact_events)).order_by(fact_events.c.key)):
        # A turn or fact that was added while this is read is left out, with its events.
        if all(key is None or key in ids for key in (row.turn, row.successor)):
            links = {"turn": ids.get(row.turn), "successor": ids.get(row.successor)}
            events[row.fact].append(
                SavedEvent(time=utc(row.at), ends=row.ends, corrects=row.corrects, **links)
            )
    bound = defaultdict(list)
    for row in owner.rows(select(aliases).where(mine(aliases)).order_by(aliases.c.message)):
        if row.message in ids:
            bound[row.word].append(ids[row.message])

    return Saved(
        [_turn(row, said[row.key], waiting.get(row.key, []), ids) for row in turn_rows],
        [_fact(row, events[row.key]) for row in fact_rows],
        [SavedAlias(word=word, messages=bound[word]) for word in sorted(bound)],
    )


def relinked(why: dict[str, Any], names: dict[Any, Any]) -> dict[str, Any]:
    """A turn's reasons with ids for keys, or keys for ids. What no longer exists is dropped."""
    return why | {
        "recalled": [(names[old], routes) for old, routes in why.get("recalled", ()) if old in names],
        "facts": [names[old] for old in why.get("facts", ()) if old in names],
        "follow_up": names.get(why.get("follow_up")),
    }


def _message(row: AnyRow) -> SavedMessage:
    happened = row.happened and [(utc(start), utc(end)) for start, end in row.happened]
    return SavedMessage.model_validate(row._asdict() | {"time": utc(row.said_at), "happened": happened})


def _turn(row: AnyRow, said: list[SavedMessage], waiting: list[str], ids: dict[int, str]) -> SavedTurn:
    return SavedTurn.model_validate(
        row._asdict()
        | {
            "time": utc(row.at),
            "parent": ids.get(row.parent),
            "tip": None if row.live else ids.get(row.tip),
            "waiting": waiting,
            "messages": said,
            "mood_before": row.mood_before and MoodRecord.model_validate_json(row.mood_before),
            "mood": row.mood and MoodRecord.model_validate_json(row.mood),
            "why": row.why and relinked(row.why, ids),
        }
    )


def _fact(row: AnyRow, events: list[SavedEvent]) -> SavedFact:
    due = None if row.due_end is None else (utc(row.due_start), utc(row.due_end))
    return SavedFact.model_validate(row._asdict() | {"due": due, "events": events})
