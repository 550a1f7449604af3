"""A meltdown and the recovery after it, which follow from elapsed time alone."""

from heartline.emotion.record import MoodRecord, Past, State
from heartline.emotion.temperament import Temperament

# Where the curve 1000 / (x² + 1000) has fallen to 0.3.
_SPENT = 48.305


def melt_down(record: MoodRecord) -> MoodRecord:
    """The outburst also clears the baseline, or she would slide back into the quarrel after recovering."""
    start = {"frustration": 0.0, "past": Past(), "cause": "meltdown", "hours_since_cause": 0.0}
    return _in_state(record.model_copy(update=start), "meltdown", 0.0, 1.0)


def ride_out(record: MoodRecord, hours: float, temperament: Temperament) -> tuple[MoodRecord, float]:
    """The record `hours` later or on her return to normal, if sooner; and the hours left over."""
    length, scale = _course(temperament)
    recovery = temperament.recovery_duration_minutes
    minutes = record.minutes_in_state + hours * 60
    if record.state == "meltdown":
        if minutes < length:
            return _in_state(record, "meltdown", minutes, _curve(minutes * scale)), 0.0
        minutes -= length
    if minutes < recovery:
        level = _curve(length * scale) * (1 - minutes / recovery)
        return _in_state(record, "recovering", minutes, level), 0.0
    return _in_state(record, "normal", 0.0, 0.0), (minutes - recovery) / 60


def _course(temperament: Temperament) -> tuple[float, float]:
    """How many minutes it lasts, and how far along the curve each of them goes."""
    duration, scale = temperament.meltdown_duration_minutes, temperament.time_scaling_factor
    if scale is None:
        return duration, _SPENT / duration
    return min(duration, _SPENT / scale), scale


def _curve(x: float) -> float:
    return 1000 / (x * x + 1000)


def _in_state(record: MoodRecord, state: State, minutes: float, level: float) -> MoodRecord:
    return record.model_copy(
        update={"state": state, "minutes_in_state": minutes, "valence": 0.0 - level, "arousal": level}
    )
