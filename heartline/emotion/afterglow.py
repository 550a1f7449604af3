"""What time does to her mood: it fades towards a baseline made of her recent days."""

import math

from heartline.emotion.meltdown import ride_out
from heartline.emotion.record import MoodRecord, Past
from heartline.emotion.scale import clamp
from heartline.emotion.temperament import Temperament

_BASELINE_HOURS = 48
_RESTING_WEIGHT = 3
# A mood counts in full once it has lasted this long, so a burst of messages does not outweigh a week.
_FULL_WEIGHT_HOURS = 0.5


def afterglow(hours: float, temperament: Temperament) -> float:
    """The share of a feeling that is left."""
    return 0.6 * math.exp(-hours / 8) + 0.4 * math.exp(-hours / 30) if temperament.afterglow else 1.0


def baseline(past: Past, temperament: Temperament) -> tuple[float, float]:
    """The valence and arousal that she is settling towards."""
    weight = past.weight + _RESTING_WEIGHT
    return (
        (past.valence + _RESTING_WEIGHT * temperament.resting_valence) / weight,
        (past.arousal + _RESTING_WEIGHT * temperament.resting_arousal) / weight,
    )


def pass_time(record: MoodRecord, hours: float, temperament: Temperament) -> MoodRecord:
    """The record as it stands after `hours` of silence. Its `at` is left to the caller."""
    since_cause = record.hours_since_cause + hours
    if record.state != "normal":
        record, hours = ride_out(record, hours, temperament)
    past = _remember(record, hours)
    valence, arousal = baseline(past, temperament)
    left = afterglow(hours, temperament)
    return record.model_copy(
        update={
            "valence": clamp(record.valence * left + valence * (1 - left), -1.0, 1.0),
            "arousal": clamp(record.arousal * left + arousal * (1 - left), 0.0, 1.0),
            "frustration": record.frustration * left,
            "past": past,
            "hours_since_cause": since_cause,
        }
    )


def _remember(record: MoodRecord, hours: float) -> Past:
    weight = min(1.0, hours / _FULL_WEIGHT_HOURS)
    fade = math.exp(-hours / _BASELINE_HOURS)
    return Past(
        (record.past.weight + weight) * fade,
        (record.past.valence + weight * record.valence) * fade,
        (record.past.arousal + weight * record.arousal) * fade,
    )
