"""Her mood at any moment, from the records before it."""

from collections.abc import Sequence
from datetime import datetime

from pydantic import BaseModel, ConfigDict

from heartline.emotion.afterglow import afterglow, baseline, pass_time
from heartline.emotion.bands import arousal_bands, valence_bands
from heartline.emotion.behaviour import Behaviour, behaviour_of
from heartline.emotion.momentum import effective_arousal, momentum
from heartline.emotion.record import Cause, MoodRecord, State
from heartline.emotion.shapes import Shape, shape_of
from heartline.emotion.temperament import Temperament

RECORDS_NEEDED = 100


class Mood(BaseModel):
    """The defaults are her mood before anything has been said."""

    model_config = ConfigDict(frozen=True)

    valence: float = 0.0
    arousal: float = 0.0
    frustration: float = 0.0
    state: State = "normal"
    behaviour: Behaviour = "neutral"
    # The valence that she is settling towards.
    baseline: float = 0.0
    momentum: float = 0.0
    effective_arousal: float = 0.0
    # Against her own recent moods: -2 to 2, and -1 to 1.
    valence_band: int = 0
    arousal_band: int = 0
    # What last moved her, the share of it that is left, and the bands crossed since just before it.
    cause: Cause | None = None
    afterglow: float = 0.0
    bands_jumped: int = 0
    shape: Shape | None = None


def mood_at(records: Sequence[MoodRecord], now: datetime, temperament: Temperament) -> Mood:
    """`records` are in the order felt. Those after `now` play no part."""
    records = _up_to(records, now)
    if not records:
        return Mood()
    hours = records[-1].hours_until(now)
    current = pass_time(records[-1], hours, temperament)
    moving = momentum(current.slopes, hours)
    stirred = effective_arousal(current.valence, current.arousal, moving, hours)
    bands = valence_bands(records)
    band = bands.of(current.valence)
    return Mood(
        valence=current.valence,
        arousal=current.arousal,
        frustration=current.frustration,
        state=current.state,
        behaviour=behaviour_of(current),
        baseline=baseline(current.past, temperament)[0],
        momentum=moving,
        effective_arousal=stirred,
        valence_band=band,
        arousal_band=arousal_bands(records).of(stirred),
        cause=current.cause,
        afterglow=afterglow(current.hours_since_cause, temperament) if current.cause else 0.0,
        bands_jumped=band - bands.of(current.valence_before_cause) if current.cause else 0,
        # Once a meltdown is over, the fall that led to it is no longer the story.
        shape=shape_of(records, hours) if records[-1].state == current.state else None,
    )


def _up_to(records: Sequence[MoodRecord], now: datetime) -> Sequence[MoodRecord]:
    """From the end, since a clock that went back leaves the times out of order."""
    end = len(records)
    while end and records[end - 1].at > now:
        end -= 1
    return records[max(0, end - RECORDS_NEEDED) : end]
