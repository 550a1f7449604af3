"""After a turn: the message that the model reads, and the write that keeps its reading and summary."""

from dataclasses import dataclass
from datetime import datetime

import numpy as np
from sqlalchemy import select, update

from heartline import words
from heartline.emotion import EMOTIONS, Reading, revise
from heartline.memory import jobs
from heartline.memory.diary import notes_of
from heartline.memory.insight import Insight, undated
from heartline.memory.owner import mine
from heartline.memory.relationship import Relationship
from heartline.memory.vectors import pack, unpack
from heartline.stores.tables import jobs as queue
from heartline.stores.tables import messages, turns

DEEP_FROM_AROUSAL = 0.6


@dataclass(frozen=True)
class Subject:
    """The user's message in one turn. Her reply is left out: it is where false facts come from."""

    owner: int
    turn: int
    thread: str | None
    message: int
    text: str
    summary: str  # One that came with an import.
    at: datetime
    her_last_words: str
    reading: Reading | None
    vector: np.ndarray | None


def subject_of(relationship: Relationship, turn_id: str) -> Subject | None:
    """None for a turn that waits no longer: it is done, or forgotten."""
    owner = relationship.owner
    found = (
        select(*turns.c["owner", "key", "thread", "depth", "at", "reading"], messages.c.key.label("message"))
        .add_columns(*messages.c["text", "summary", "vector", "space"])
        .where(mine(turns, turns.c.id == turn_id), mine(messages, messages.c.turn == turns.c.key))
        .where(messages.c.role == "user", messages.c.text != "")
        .where(mine(queue, queue.c.turn == turns.c.key))
    )
    for row in owner.rows(found):
        before = relationship.conversation.lines(row.thread, row.depth - 1, row.depth) if row.thread else ()
        hers = next((line.text for line in before if line.role == "assistant"), "")
        vector = unpack(row.vector) if row.space and row.space == relationship.vectors.find_space() else None
        reading = Reading(**row.reading) if row.reading else None
        at = owner.time(row.at)
        return Subject(
            row.owner, row.key, row.thread, row.message, row.text, row.summary, at, hers, reading, vector
        )
    return None


def keep_memory(relationship: Relationship, subject: Subject, insight: Insight) -> str:
    """The model's reading, the summary and the deep encoding. Returns the summary."""
    settings, vectors = relationship.owner.character.settings, relationship.vectors
    local = subject.reading or Reading()
    reading, summary, deep = revise(local, insight.reading), "", None
    if settings.write_memory:
        summary = subject.summary or undated(insight.summary, subject.text, subject.at)
        if settings.deep_encoding and insight.deep and reading.arousal > DEEP_FROM_AROUSAL:
            deep = {name: undated(text, subject.text, subject.at) for name, text in insight.deep}
    columns: dict[str, object] = {}
    if notes := notes_of(summary, deep):
        (vector,) = vectors.if_up([notes])
        columns = {
            "summary": summary,
            "deep": deep,
            "notes_terms": words.pack(notes),
            "notes_vector": pack(vector),
        }
        # Both vectors are written together: another process may have changed the embedder meanwhile.
        space = None if vector is None or subject.vector is None else vectors.space
        columns |= {"vector": pack(subject.vector), "space": space}
    if reading != local:
        columns["emotions"] = [reading.emotions[name] for name in EMOTIONS]

    with relationship.owner.write(durable=False, of=subject.owner) as change:
        if not jobs.claim_half(change, subject.turn, "memory_written"):
            return ""
        change.run(update(turns).where(mine(turns, turns.c.key == subject.turn)), reflected=True)
        if columns:
            this = update(messages).where(mine(messages, messages.c.key == subject.message))
            change.run(this, seq=change.seq, **columns)
        if subject.reading and reading != local:
            relationship.moods.revise(change, subject.turn, reading)
    if notes and space is None:
        relationship.want_vectors()
    return summary
