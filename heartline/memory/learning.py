"""Facts and plans in a reflection: those that the model is shown, and keeping the changes that it found."""

from typing import Any

import numpy as np
from sqlalchemy import bindparam, select

from heartline import words
from heartline.memory import jobs
from heartline.memory.fact_changes import add_event, add_fact, replace, wording
from heartline.memory.facts import Ledger
from heartline.memory.insight import Insight, NewFact, due, grounded, undated
from heartline.memory.owner import Change, mine
from heartline.memory.reflection import Subject
from heartline.memory.relationship import Relationship
from heartline.records import Fact, Plan
from heartline.stores.tables import fact_events

FACTS_SHOWN = 20
PLANS_SHOWN = 10

_ENDED_BY = select(fact_events.c.fact).where(
    mine(fact_events, fact_events.c.ends, fact_events.c.at <= bindparam("at"))
)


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
    with relationship.owner.write(durable=False, of=subject.owner) as change:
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
    dormant = [key for key, text in ledger.dormant.items() if wording(text) == said]
    if any(map(ledger.corrected, same + dormant)) or any(known[key].source == "user" for key in old):
        return False
    if not old and (repeated := numbered.get(fact.repeats or 0)) in known:
        same.append(repeated)

    # A turn that waited in the queue may repeat a fact that has ended since.
    key = next((key for key in same if (until := known[key].until) is None or until > subject.at), None)
    new = key is None
    # After a regenerate it is the same fact, with its id and its pin.
    key = key or next((key for key in dormant if key not in ledger.successors), None)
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
    replace(change, ledger, old - newer, key, subject.at, None if new else subject.turn)
    for other in newer if new else ():
        add_event(change, key, known[other].since, ends=True, successor=other)
    return new


def _keep_plans(
    change: Change, ledger: Ledger, subject: Subject, insight: Insight, numbered: dict[int, int]
) -> list[str]:
    settled = {key for number in insight.settled if (key := numbered.get(number)) in ledger.plans}
    for key in sorted(settled):
        add_event(change, key, subject.at, ends=True, turn=subject.turn)
    if not insight.plans:
        return []
    # A plan that was called off can be on again. One that was closed after this turn stays closed.
    closed = {key for (key,) in change.rows(_ENDED_BY, at=subject.at.timestamp())}
    standing = {
        key: (set(words.terms(plan.text)), plan.start, plan.end)
        for key, plan in ledger.plans.items()
        if key not in settled and (plan.open or key not in closed)
    }
    kept = []
    for plan in insight.plans:
        span, terms = due(plan, subject.text, subject.at), set(words.terms(plan.text))
        if span is None or terms.isdisjoint(words.terms(f"{subject.text} {subject.her_last_words}")):
            continue
        same = [
            key
            for key, (other, start, end) in standing.items()
            if start < span.end and span.start < end and 2 * len(terms & other) > min(len(terms), len(other))
        ]
        if same:
            add_event(change, same[0], subject.at, turn=subject.turn)
            continue
        when: dict[str, Any] = {"due_start": span.start.timestamp(), "due_end": span.end.timestamp()}
        key = add_fact(change, plan.text, "message", subject.at, turn=subject.turn, **when)
        standing[key] = (terms, span.start, span.end)
        kept.append(plan.text)
    return kept
