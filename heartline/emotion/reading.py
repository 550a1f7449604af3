"""How one message reads emotionally."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

Sentiment = Literal["positive", "negative", "neutral"]
Target = Literal["character", "user", "other"]

EMOTIONS = ("joy", "acceptance", "fear", "surprise", "sadness", "disgust", "anger", "anticipation")


class Reading(BaseModel):
    model_config = ConfigDict(frozen=True)

    sentiment: Sentiment = "neutral"
    intensity: float = Field(1, ge=1, le=5)
    intention: str = "chat"
    target: Target = "other"
    arousal_impact: float = Field(0, ge=-5, le=5)
    distress: bool = False
    # The speaker's own feeling.
    valence: float = Field(0, ge=-1, le=1)
    arousal: float = Field(0.3, ge=0, le=1)
    emotions: dict[str, float] = Field(default_factory=lambda: dict.fromkeys(EMOTIONS, 1.0))

    @property
    def hostile(self) -> bool:
        """Someone in distress is never hostile, even when they lash out."""
        return self.sentiment == "negative" and self.target == "character" and not self.distress

    @property
    def confiding(self) -> bool:
        """The user is unhappy about their own life."""
        return self.sentiment == "negative" and self.target == "user"
