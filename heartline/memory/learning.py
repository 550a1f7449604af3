"""Facts and plans in a reflection: those that the model is shown, and keeping the changes that it found."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import numpy as np

from heartline import words
from heartline.memory import jobs
from heartline.memory.fact_changes import add_event, add_fact
from heartline.memory.insight import Insight, NewFact, due, grounded, undated
from heartline.memory.ledger import Ledger
from heartline.memory.owner import Change
from heartline.memory.reflection import Subject
from heartline.memory.relationship import Relationship
from heartline.memory.rereading import EarlierReadings
from heartline.memory.rivals import rivals_of
from heartline.memory.wording import wording
from heartline.records import Fact, Plan

FACTS_SHOWN = 20
PLANS_SHOWN = 10


def known_about(relationship: Relationship, subject: Subject) -> tuple[dict[int, Fact], dict[int, Plan]]:
    """The current facts and open plans that the message may bear on. A few are all shown."""
    if not relationship.owner.character.settings.facts:
        return {}, {}
    facts = relationship.facts
    ledger = facts.ledger()
    # A turn that is read again is not shown its own facts, or the model would find nothing new in it.
    own = ledger.stated_in(subject.turn)
    current = {key: fact for key, fact in ledger.facts.items() if fact.until is None and key not in own}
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
    with relationship.owner.write(durable=False, of=subject.owner) as change:
        if not jobs.claim_half(change, subject.turn, "facts_written"):
            return []
        ledger = relationship.facts.ledger(change)
        learning = _Learning(change, ledger, subject, numbered, EarlierReadings(change, ledger, subject))
        if learning.earlier.turn != subject.turn:
            learning.settle_plans(insight)
        if learning.earlier.turn:
            kept = learning.restate(list(stated.values()))
        else:
            found = zip(stated.values(), vectors, strict=True)
            space = relationship.vectors.space
            kept = [fact.text for fact, vector in found if learning.keep_fact(fact, vector, space)]
            kept += learning.keep_plans(insight)
    if any(vector is None for vector in vectors):
        relationship.want_vectors()
    return kept


@dataclass(frozen=True)
class _Learning:
    change: Change
    ledger: Ledger  # As it was before this change.
    subject: Subject
    numbered: dict[int, int]
    earlier: EarlierReadings

    def keep_fact(self, fact: NewFact, vector: np.ndarray | None, space: str | None) -> bool:
        ledger, subject, known = self.ledger, self.subject, self.ledger.facts
        if self._is_unwanted(fact.text, fact.quote):
            return False
        earlier = self.earlier.reworded(fact.text, fact.quote)
        twins = ledger.worded_like(ledger.rows[earlier].text if earlier else fact.text)
        old = self._shown(fact.replaces) - set(twins)
        if not ledger.corrected.isdisjoint(twins) or any(known[key].source == "user" for key in old):
            return False
        same = [key for key in twins if key in known] + ([] if old else [*self._shown([fact.repeats or 0])])

        # A turn that waited in the queue may repeat a fact that has ended since.
        key = next((key for key in same if (until := known[key].until) is None or until > subject.at), None)
        new = key is None
        # After an edit it is the same fact, with its id and its pin.
        key = (
            key
            or earlier
            or next((key for key in twins if key not in known and key not in ledger.successors), None)
        )
        if key is None:
            pinned = any(known[other].pinned for other in old)
            columns: dict[str, Any] = {"vector": vector, "space": space, "pinned": pinned}
            key = add_fact(self.change, fact.text, "message", subject.at, turn=subject.turn, **columns)
        else:
            self._state(key)
        self._put_in_order(key, {*old, *twins})
        return new

    def restate(self, found: list[NewFact]) -> list[str]:
        """Words that were read before keep their facts and plans. The model adds what they contradict."""
        ledger, turn = self.ledger, self.earlier.turn
        keys = ledger.stated_in(turn or 0)
        contradicted: dict[int, set[int]] = {}
        for key in keys:
            self._state(key)
            if (row := ledger.rows[key]).text and row.due_end is None:
                ended = {one.fact for one in ledger.endings if (one.turn, one.successor) == (turn, key)}
                contradicted[key] = ended.union(ledger.worded_like(row.text))
        for fact in found:
            if (
                not self.earlier.removed(fact.text)
                and (same := self.earlier.reworded(fact.text, fact.quote)) in contradicted
            ):
                contradicted[same] |= self._shown([*fact.replaces, fact.repeats or 0])
        for key, others in contradicted.items():
            if key not in ledger.corrected:
                self._put_in_order(key, others)
        back = (key for key in keys if key not in ledger.facts and key not in ledger.plans)
        return [text for key in back if key not in ledger.successors and (text := ledger.rows[key].text)]

    def settle_plans(self, insight: Insight) -> None:
        for key in sorted(self._settled(insight)):
            add_event(self.change, key, self.subject.at, ends=True, turn=self.subject.turn)

    def keep_plans(self, insight: Insight) -> list[str]:
        if not insight.plans:
            return []
        subject, settled = self.subject, self._settled(insight)
        # A plan that was called off can be on again. One that was closed after this turn stays closed.
        closed = {one.fact for one in self.ledger.endings if one.at <= subject.at.timestamp()}
        standing = {
            key: (set(words.terms(plan.text)), plan.start, plan.end)
            for key, plan in self.ledger.plans.items()
            if key not in settled and (plan.open or key not in closed)
        }
        kept = []
        for plan in insight.plans:
            span, terms = due(plan, subject.text, subject.at), set(words.terms(plan.text))
            if span is None or terms.isdisjoint(words.terms(f"{subject.text} {subject.her_last_words}")):
                continue
            if self._is_unwanted(plan.text, None):
                continue
            same = [
                key
                for key, (other, start, end) in standing.items()
                if start < span.end
                and span.start < end
                and 2 * len(terms & other) > min(len(terms), len(other))
            ]
            if same:
                self._state(same[0])
                continue
            when: dict[str, Any] = {"due_start": span.start.timestamp(), "due_end": span.end.timestamp()}
            key = add_fact(self.change, plan.text, "message", subject.at, turn=subject.turn, **when)
            standing[key] = (terms, span.start, span.end)
            kept.append(plan.text)
        return kept

    def _is_unwanted(self, text: str, quote: str | None) -> bool:
        if removed := self.earlier.removed(text):
            self._state(removed)  # For this turn's later versions, however they are worded.
        return bool(removed) or self.earlier.disputes(text, quote)

    def _put_in_order(self, key: int, contradicted: set[int]) -> None:
        """It ends the rivals that were said before it. A turn that waited may be ended by later ones."""
        ledger, subject = self.ledger, self.subject
        moment = (subject.at.timestamp(), self.earlier.first_turn)
        if key not in ledger.rows and not contradicted:
            return
        last = {frozenset((one.fact, one.successor)): one for one in ledger.endings}
        # A new fact ends them for as long as any turn states it.
        turn = subject.turn if key in ledger.rows else None
        for rival in rivals_of(ledger, key, contradicted, subject.thread):
            said, ending = ledger.statements[rival], last.get(frozenset((key, rival)))
            by_hand = ledger.rows[rival].source == "user"
            later = [one for one in said if by_hand or (one.at, one.turn or one.key) > moment]
            already = ending and (ending.fact, ending.turn) == (rival, None) and ending.at <= moment[0]
            if len(later) < len(said) and not already:
                add_event(self.change, rival, subject.at, ends=True, turn=turn, successor=key)
            for one in later:
                at = max(subject.at, datetime.fromtimestamp(one.at, UTC))
                add_event(
                    self.change,
                    key,
                    at,
                    ends=True,
                    turn=None if one is said[0] else one.turn,
                    successor=rival,
                )

    def _state(self, key: int) -> None:
        add_event(self.change, key, self.subject.at, turn=self.subject.turn)

    def _shown(self, numbers: list[int]) -> set[int]:
        return {key for number in numbers if (key := self.numbered.get(number)) in self.ledger.facts}

    def _settled(self, insight: Insight) -> set[int]:
        return {key for number in insight.settled if (key := self.numbered.get(number)) in self.ledger.plans}
