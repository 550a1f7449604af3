"""What one message does to her mood."""

import math

from heartline.emotion.cycle import Phase
from heartline.emotion.reading import Reading
from heartline.emotion.record import Cause, MoodRecord
from heartline.emotion.scale import clamp
from heartline.emotion.temperament import Temperament

# Trouble that is not aimed at her saddens her a little, and never enough to turn her cold.
_SYMPATHY_SHARE = 0.3
_SYMPATHY_FLOOR = -0.2


def react(before: MoodRecord, reading: Reading, phase: Phase, temperament: Temperament) -> MoodRecord:
    cause = _cause(reading)
    impact = (reading.intensity / 8.1) ** 1.1 if cause else 0.0
    frustration = before.frustration * temperament.frustration_decay_rate
    if cause == "hostility":
        frustration += _provocation(before.valence, impact, phase, temperament)
    openness = (1 - abs(before.arousal - 0.5)) ** 1.5
    changes: dict[str, object] = {
        "valence": _valence(before.valence, impact, cause, phase),
        "arousal": clamp(before.arousal + reading.arousal_impact / 10 * openness, 0.0, 1.0),
        "frustration": frustration,
    }
    if cause:
        changes |= {"cause": cause, "hours_since_cause": 0.0, "valence_before_cause": before.valence}
    return before.model_copy(update=changes)


def _cause(reading: Reading) -> Cause | None:
    if reading.hostile:
        return "hostility"
    if reading.distress or reading.sentiment == "negative":
        return "sympathy"
    if reading.sentiment == "positive":
        return "kindness" if reading.target == "character" else "good_news"
    return None


def _valence(valence: float, impact: float, cause: Cause | None, phase: Phase) -> float:
    acceptance = 1 / (1 + math.exp(-math.e * (impact - abs(valence) * phase.inertia)))
    step = impact * acceptance
    if cause == "sympathy":
        moved = max(valence - _SYMPATHY_SHARE * step, min(valence, _SYMPATHY_FLOOR))
    else:
        moved = clamp(valence - step if cause == "hostility" else valence + step, -1.0, 1.0)
    return moved * (1 - (phase.pull_when_happy if moved > 0 else phase.pull_when_low))


def _provocation(valence: float, impact: float, phase: Phase, temperament: Temperament) -> float:
    gloom = max(0.0, -valence)
    rawness = 1 + temperament.max_mood_amplification_bonus * math.expm1(gloom) / (math.e - 1)
    return impact * rawness * phase.sensitivity + 0.5 * gloom
