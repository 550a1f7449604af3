"""Her mood just after one message, with all that is needed to go on from it."""

from datetime import UTC, date, datetime
from typing import Annotated, Literal, NamedTuple

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field

State = Literal["normal", "meltdown", "recovering"]
Cause = Literal["kindness", "good_news", "sympathy", "hostility", "meltdown"]

# Two times in one zone subtract by the wall clock, which is wrong across a change to summer time.
_Instant = Annotated[AwareDatetime, AfterValidator(lambda at: at.astimezone(UTC))]


class Past(NamedTuple):
    """Fading sums over her earlier moods, from which the baseline comes."""

    weight: float = 0.0
    valence: float = 0.0
    arousal: float = 0.0


class MoodRecord(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    at: _Instant
    valence: float = Field(default=0, ge=-1, le=1)
    arousal: float = Field(default=0, ge=0, le=1)
    frustration: float = Field(default=0, ge=0)
    state: State = "normal"
    # How far into a meltdown or a recovery she is.
    minutes_in_state: float = Field(default=0, ge=0)
    effective_arousal: float = Field(default=0, ge=0, le=1)
    past: Past = Past()
    # Valence per hour between the last few records, oldest first.
    slopes: tuple[float, ...] = ()
    # What last moved her, how long before `at`, and from where.
    cause: Cause | None = None
    hours_since_cause: float = Field(default=0, ge=0)
    valence_before_cause: float = Field(default=0, ge=-1, le=1)
    cycle_start: date | None = None
    # The latest time seen, kept only while the clock is behind it.
    clock_reached: _Instant | None = None

    def hours_until(self, now: datetime) -> float:
        """Never negative. A clock that went back and is then put right has passed no time by that."""
        start = self.clock_reached if self.clock_reached and now >= self.clock_reached else self.at
        return max(0.0, (now - start).total_seconds() / 3600)
