"""One step of the fold that makes her mood: first time, then the message."""

from datetime import UTC, datetime

from heartline.emotion.afterglow import pass_time
from heartline.emotion.cycle import STEADY, phase_on
from heartline.emotion.meltdown import melt_down
from heartline.emotion.momentum import add_slope, effective_arousal, momentum
from heartline.emotion.reaction import react
from heartline.emotion.reading import Reading
from heartline.emotion.record import MoodRecord
from heartline.emotion.temperament import Temperament


def feel(previous: MoodRecord | None, reading: Reading, at: datetime, temperament: Temperament) -> MoodRecord:
    """Her mood just after a message. `at` is in the user's zone, whose calendar the cycle follows."""
    start = previous or MoodRecord(at=at)
    hours = start.hours_until(at)
    cycle_start = start.cycle_start or at.date()

    record = pass_time(start, hours, temperament)
    if record.state == "normal":
        phase = phase_on(at.date(), cycle_start) if temperament.cycle else STEADY
        record = react(record, reading, phase, temperament)
        if reading.hostile and record.frustration > temperament.frustration_threshold:
            record = melt_down(record)

    slopes = add_slope(previous, record.valence, hours) if previous else ()
    latest = start.clock_reached or start.at
    return record.model_copy(
        update={
            "at": at.astimezone(UTC),
            "clock_reached": latest if latest > at else None,
            "cycle_start": cycle_start,
            "slopes": slopes,
            "effective_arousal": effective_arousal(record.valence, record.arousal, momentum(slopes, 0), 0),
        }
    )
