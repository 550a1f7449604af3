"""The steps that read the message and move her mood."""

import logging

from heartline.emotion import Mood, Reading, feel, mood_at, revise
from heartline.errors import ModelError
from heartline.graph.context import Run
from heartline.graph.state import Json, State
from heartline.prompts.reflection import READING_SCHEMA, reading_prompt

log = logging.getLogger("heartline")


def analyze_sentiment(state: State, run: Run) -> Json:
    turn, mind = run.active(state["turn"]), run.mind
    reading = local = mind.read(turn.text, turn.vector)
    if mind.settings.appraisal == "model" and mind.models.can_reflect:
        hers = next((line.text for line in turn.history[-1:] if line.role == "assistant"), "")
        try:
            answer = mind.models.ask_json(reading_prompt(turn.text, hers), READING_SCHEMA)
            reading = revise(local, answer.get("reading", answer))
        except ModelError as error:
            log.info("The local reading stands: %s", error)
    # Either reader is enough for a caring answer.
    return {"reading": reading.model_dump() | {"distress": reading.distress or local.distress}}


def update_emotion(state: State, run: Run) -> Json:
    """Nothing is stored yet: the mood is written with the reply."""
    if not run.character.settings.mood:
        return {"mood": Mood().model_dump(), "felt": None}
    now, moods, temperament = run.active(state["turn"]).now, run.relationship.moods, run.character.temperament
    edited = moods.edited(state.get("emotion_state"), now, forked=run.forked)
    records = [*moods.records(), edited] if edited else moods.records()
    record = feel(records[-1] if records else None, Reading(**state["reading"]), now, temperament)
    return {
        "mood": mood_at([*records, record], now, temperament).model_dump(),
        "felt": {
            "record": record.model_dump(mode="json"),
            "edited": edited and edited.model_dump(mode="json"),
        },
    }
