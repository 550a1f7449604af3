"""The settings that make one character's moods differ from another's."""

from collections.abc import Mapping

from pydantic import BaseModel, ConfigDict, Field, model_validator

_WEEK_MINUTES = 7 * 24 * 60


class Temperament(BaseModel):
    """The `emotionSetting` block of info.yaml. Keys take any letter case; unknown ones are ignored."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    frustration_threshold: float = Field(default=10, gt=0)
    frustration_decay_rate: float = Field(default=0.95, ge=0, le=1)
    max_mood_amplification_bonus: float = Field(default=0.75, ge=0, le=100)
    meltdown_duration_minutes: float = Field(default=90, ge=0.01, le=_WEEK_MINUTES)
    recovery_duration_minutes: float = Field(default=10, ge=0, le=_WEEK_MINUTES)
    time_scaling_factor: float | None = Field(default=None, gt=0, le=1000)
    cycle: bool = False
    afterglow: bool = True
    resting_valence: float = Field(default=0.05, ge=-1, le=1)
    resting_arousal: float = Field(default=0.45, ge=0, le=1)

    @model_validator(mode="before")
    @classmethod
    def _as_written(cls, block: object) -> object:
        """MoeChat writes its keys in upper case, and YAML reads an empty value as None."""
        if isinstance(block, Mapping):
            return {str(key).lower(): value for key, value in block.items() if value is not None}
        return {} if block is None else block
