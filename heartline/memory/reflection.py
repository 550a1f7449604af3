"""After a turn: what the model is shown of it, and the two writes that keep what it found."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

import numpy as np
from sqlalchemy import select, update

from heartline import words
from heartline.emotion import EMOTIONS, Reading, revise
from heartline.memory import jobs
from heartline.memory.diary import notes_of
from heartline.memory.fact_changes import add_event, add_fact, replace, wording
from heartline.memory.facts import Ledger
from heartline.memory.insight import Insight, NewFact, due, grounded, undated
from heartline.memory.owner import Change, mine
from heartline.memory.relationship import Relationship
from heartline.memory.vectors import pack, unpack
from heartline.records import Fact, Plan
from heartline.stores.tables import jobs as queue
from heartline.stores.tables import messages, turns

FACTS_SHOWN = 20
PLANS_SHOWN = 10
DEEP_FROM_AROUSAL = 0.6


@dataclass(frozen=True)
class Subject:
    """The user's message in one turn. Her reply is left out: it is where false facts come from."""

    turn: int
    message: int
    text: str
    at: datetime
    her_last_words: str
    reading: Reading | None
    vector: np.ndarray | None


def subject_of(relationship: Relationship, turn_id: str) -> Subject | None:
    """None for a turn that waits no longer: it is done, or forgotten."""
    owner = relationship.owner
    found = (
        select(*turns.c["key", "thread", "depth", "at", "reading"], messages.c.key.label("message"))
        .add_columns(*messages.c["text", "vector", "space"])
        .where(mine(turns, turns.c.id == turn_id), mine(messages, messages.c.turn == turns.c.key))
        .where(messages.c.role == "user", messages.c.text != "")
        .where(mine(queue, queue.c.turn == turns.c.key))
    )
    for row in owner.rows(found):
        before = relationship.conversation.lines(row.thread, row.depth - 1, row.depth) if row.thread else ()
        hers = next((line.text for line in before if line.role == "assistant"), "")
        if row.space and relationship.vectors.space is None:
            relationship.vectors.if_up(["."])
        vector = unpack(row.vector) if row.space and row.space == relationship.vectors.space else None
        reading = Reading(**row.reading) if row.reading else None
        return Subject(row.key, row.message, row.text, owner.time(row.at), hers, reading, vector)
    return None


def known_about(relationship: Relationship, subject: Subject) -> tuple[dict[int, Fact], dict[int, Plan]]:
    """The current facts and open plans that the message may bear on. A few are all shown."""
    if not relationship.owner.character.settings.facts:
        return {}, {}
    facts = relationship.facts
    current = {key: fact for key, fact in facts.ledger().facts.items() if fact.until is None}
    if len(current) > FACTS_SHOWN:
        related = facts.related(subject.text, subject.vector, 3 * FACTS_SHOWN, gate=False)
        current = {key: current[key] for key in [key for key in related if key in current][:FACTS_SHOWN]}
    nearest = sorted(facts.open_plans().items(), key=lambda pair: abs(pair[1].end - subject.at))
    return current, dict(nearest[:PLANS_SHOWN])


def keep_memory(relationship: Relationship, subject: Subject, insight: Insight) -> str:
    """The model's reading, the summary and the deep encoding. Returns the summary."""
    settings, vectors = relationship.owner.character.settings, relationship.vectors
    local = subject.reading or Reading()
    reading, summary, deep = revise(local, insight.reading), "", None
    if settings.write_memory:
        summary = undated(insight.summary, subject.text, subject.at)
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
        if vector is None or subject.vector is None:
            columns["space"] = None
    if reading != local:
        columns["emotions"] = [reading.emotions[name] for name in EMOTIONS]

    with relationship.owner.write(durable=False) as change:
        if not jobs.claim_half(change, subject.turn, "memory_written"):
            return ""
        change.run(update(turns).where(mine(turns, turns.c.key == subject.turn)), reflected=True)
        if columns:
            this = update(messages).where(mine(messages, messages.c.key == subject.message))
            change.run(this, seq=change.seq, **columns)
        if subject.reading and reading != local:
            relationship.moods.revise(change, subject.turn, reading)
    if "space" in columns:
        relationship.want_vectors()
    return summary


def keep_facts(relationship: Relationship, subject: Subject, insight: Insight, shown: list[int]) -> list[str]:
    """`shown` holds the keys of the facts and plans as the model saw them numbered. Returns what is new."""
    if not relationship.owner.character.settings.facts:
        insight = Insight()
    numbered = dict(enumerate(shown, 1))
    stated = {
        wording(text): fact.model_copy(update={"text": text})
        for fact in insight.facts
        if grounded(fact, subject.text) and (text := undated(fact.text, subject.text, subject.at))
    }
    vectors = relationship.vectors.if_up([fact.text for fact in stated.values()])
    kept = []
    with relationship.owner.write(durable=False) as change:
        if not jobs.claim_half(change, subject.turn, "facts_written"):
            return []
        ledger = relationship.facts.ledger(change)
        for fact, vector in zip(stated.values(), vectors, strict=True):
            if _keep_fact(change, ledger, subject, fact, numbered, vector, relationship.vectors.space):
                kept.append(fact.text)
        kept += _keep_plans(change, ledger, subject, insight, numbered)
    if any(vector is None for vector in vectors):
        relationship.want_vectors()
    return kept


def _keep_fact(
    change: Change,
    ledger: Ledger,
    subject: Subject,
    fact: NewFact,
    numbered: dict[int, int],
    vector: np.ndarray | None,
    space: str | None,
) -> bool:
    known, said = ledger.facts, wording(fact.text)
    same = [key for key, other in known.items() if wording(other.text) == said]
    old = {key for number in fact.replaces if (key := numbered.get(number)) in known} - set(same)
    if any(map(ledger.corrected, same)) or any(known[key].source == "user" for key in old):
        return False
    if not old and (repeated := numbered.get(fact.repeats or 0)) in known:
        same.append(repeated)

    key = next((key for key in same if known[key].until is None), None)
    new = key is None
    if key is None:
        pinned = any(known[other].pinned for other in old)
        key = add_fact(
            change,
            fact.text,
            "message",
            subject.at,
            turn=subject.turn,
            vector=vector,
            space=space,
            pinned=pinned,
        )
    else:
        add_event(change, key, subject.at, turn=subject.turn)
    # A turn that waited in the queue may be older than the fact that it contradicts.
    newer = {other for other in old if known[other].since > subject.at}
    replace(change, ledger, old - newer, key, subject.at)
    for other in newer if new else ():
        add_event(change, key, known[other].since, ends=True, successor=other)
    return new


def _keep_plans(
    change: Change, ledger: Ledger, subject: Subject, insight: Insight, numbered: dict[int, int]
) -> list[str]:
    settled = {key for number in insight.settled if (key := numbered.get(number)) in ledger.plans}
    for key in sorted(settled):
        add_event(change, key, subject.at, ends=True, turn=subject.turn)
    standing = [
        (set(words.terms(plan.text)), plan.start, plan.end)
        for key, plan in ledger.plans.items()
        if key not in settled
    ]
    kept = []
    for plan in insight.plans:
        span, terms = due(plan, subject.text, subject.at), set(words.terms(plan.text))
        if span is None or terms.isdisjoint(words.terms(f"{subject.text} {subject.her_last_words}")):
            continue
        if any(
            start < span.end and span.start < end and 2 * len(terms & other) > min(len(terms), len(other))
            for other, start, end in standing
        ):
            continue
        standing.append((terms, span.start, span.end))
        when: dict[str, Any] = {"due_start": span.start.timestamp(), "due_end": span.end.timestamp()}
        add_fact(change, plan.text, "message", subject.at, turn=subject.turn, **when)
        kept.append(plan.text)
    return kept
