"""The steps after the reply. They never raise: what fails goes back to the queue."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import wraps

from heartline.errors import HeartlineError, StorageError
from heartline.graph.context import Run, Step
from heartline.graph.state import Json, State
from heartline.language import language_of
from heartline.memory import jobs
from heartline.memory.insight import Insight
from heartline.memory.learning import keep_facts, known_about
from heartline.memory.reflection import keep_memory, subject_of
from heartline.prompts.clock import Clock
from heartline.prompts.reflection import REFLECTION_SCHEMA, reflection_prompt

log = logging.getLogger("heartline")


def _or_later(**otherwise: object) -> Callable[[Step], Step]:
    def guard(step: Step) -> Step:
        @wraps(step)
        def guarded(state: State, run: Run) -> Json:
            try:
                return step(state, run)
            except Exception as error:
                if run.mind.queue.starts_failing():
                    unexpected = not isinstance(error, HeartlineError)
                    log.warning("%s Facts and summaries will be written later.", error, exc_info=unexpected)
                with suppress(StorageError):
                    jobs.postpone(run.relationship.owner, state["turn"]["key"], str(error) or repr(error))
                return dict(otherwise)

        return guarded

    return guard


@_or_later(reflection=None)
def reflect(state: State, run: Run) -> Json:
    relationship, models = run.mind.relationship(*run.pair), run.mind.models
    if run.after_reflection:
        run.after_reflection()
    subject = subject_of(relationship, state["turn"]["id"])
    if subject is None:
        return {"reflection": None}
    if not models.can_reflect:
        with relationship.owner.write(durable=False) as change:
            jobs.release(change, subject.turn)
        return {"reflection": None}
    facts, plans = known_about(relationship, subject)
    prompt = reflection_prompt(
        subject.text,
        subject.her_last_words,
        language_of(subject.text, run.character.language),
        [fact.text for fact in facts.values()],
        [f"{plan.text} ({Clock(subject.at, 'en').period(plan)})" for plan in plans.values()],
    )
    insight = Insight.model_validate(models.ask_json(prompt, REFLECTION_SCHEMA))
    run.mind.queue.failing = False
    return {"reflection": {"insight": insight.model_dump(exclude_defaults=True), "shown": [*facts, *plans]}}


@_or_later(summary="")
def extract_memory(state: State, run: Run) -> Json:
    found = state["reflection"]
    if not (found and (subject := subject_of(run.relationship, state["turn"]["id"]))):
        return {"summary": ""}
    summary = keep_memory(run.relationship, subject, Insight.model_validate(found["insight"]))
    return {"summary": summary, "emotion_state": run.relationship.moods.as_state()}


@_or_later(learnt=[])
def extract_core_facts(state: State, run: Run) -> Json:
    found = state["reflection"]
    if not (found and (subject := subject_of(run.relationship, state["turn"]["id"]))):
        return {"learnt": []}
    return {
        "learnt": keep_facts(
            run.relationship, subject, Insight.model_validate(found["insight"]), found["shown"]
        )
    }
