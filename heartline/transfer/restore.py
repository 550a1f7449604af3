"""Store a full export, in one transaction."""

from collections.abc import Callable, Sequence
from typing import Any

from heartline.formats.full_export import Saved, SavedMessage
from heartline.memory.branches import set_head
from heartline.memory.diary import message_row, notes_of
from heartline.memory.owner import chunks
from heartline.memory.relationship import Relationship
from heartline.memory.vectors import pack
from heartline.stores.tables import aliases, fact_events, facts, jobs, messages, turns
from heartline.transfer.merge import Merge

BATCH = 1024


def restore(
    relationship: Relationship, saved: Saved, plan: Merge, progress: Callable[[int], object]
) -> Merge:
    """`plan` says what to embed. It is made again under the lock, in case another process has written."""
    vectors = relationship.vectors
    rows: dict[str, dict[str, Any]] = {}
    for batch in chunks([message for message, _ in plan.messages], BATCH):
        rows |= _message_rows(relationship, batch, embed=True)
        progress(sum(bool(message.text) for message in batch))
    texts = [fact["text"] for fact in plan.facts if fact["text"]]
    fact_vectors = dict(zip(texts, map(pack, vectors.if_up(texts)), strict=True))

    with relationship.owner.write(create=True) as change:
        plan = Merge(change, saved, change.last_key)
        rows |= _message_rows(
            relationship, [one for one, _ in plan.messages if one.id not in rows], embed=False
        )
        change.last_key, change.facts_changed, change.mood_changed = plan.last_key, True, True
        for fact in plan.facts:
            vector = fact_vectors.get(fact["text"])
            fact.update(vector=vector, space=vectors.space if vector else None)
        said = [rows[message.id] | place | {"seq": change.seq} for message, place in plan.messages]
        for table, new in (
            (turns, plan.turns),
            (messages, said),
            (jobs, plan.jobs),
            (facts, plan.facts),
            (fact_events, plan.events),
            (aliases, plan.aliases),
        ):
            for part in chunks(new, BATCH):
                change.add(table, *part)
        for thread, head in plan.heads.items():
            set_head(change, thread, head["key"])
    return plan


def _message_rows(
    relationship: Relationship, batch: Sequence[SavedMessage], *, embed: bool
) -> dict[str, dict[str, Any]]:
    notes = {one.id: notes_of(one.summary, _deep(one)) for one in batch}
    texts = (text for one in batch if embed and one.searchable for text in (one.text, notes[one.id]) if text)
    wanted = list(dict.fromkeys(texts))
    vector_of = dict(zip(wanted, relationship.vectors.if_up(wanted), strict=True)) if wanted else {}
    return {
        one.id: message_row(
            one.role,
            one.text,
            one.time.astimezone(relationship.owner.zone),
            speaker=one.speaker,
            summary=one.summary,
            deep=_deep(one),
            emotions=one.emotions,
            vector=vector_of.get(one.text),
            notes_vector=vector_of.get(notes[one.id]),
            space=relationship.vectors.space,
        )
        # As they were read then: this machine may be in another zone.
        | {"happened": [[time.timestamp() for time in span] for span in one.happened or ()] or None}
        for one in batch
    }


def _deep(message: SavedMessage) -> dict[str, str] | None:
    return {str(part): text for part, text in message.deep.items()} if message.deep else None
