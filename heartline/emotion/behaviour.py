"""The nine behaviours, which set her tone and what she will agree to."""

from typing import Literal

from heartline.emotion.record import MoodRecord

Behaviour = Literal[
    "ecstatic",
    "content",
    "cheerful",
    "calm",
    "neutral",
    "irritable",
    "cold",
    "furious",
    "desolate",
    "meltdown",
    "recovering",
]

HAPPY: frozenset[Behaviour] = frozenset({"ecstatic", "content", "cheerful", "calm"})
UPSET: frozenset[Behaviour] = frozenset(
    {"irritable", "cold", "furious", "desolate", "meltdown", "recovering"}
)


def behaviour_of(record: MoodRecord) -> Behaviour:
    """By plain arousal: the effective one rises with |valence|, and would leave no quiet extremes."""
    valence, arousal = record.valence, record.arousal
    if record.state != "normal":
        return record.state
    if valence > 0.6:
        return "ecstatic" if arousal > 0.7 else "content"
    if valence > 0.2:
        return "cheerful" if arousal > 0.4 else "calm"
    if valence >= -0.2:
        return "neutral"
    if valence >= -0.8:
        return "irritable" if arousal > 0.4 else "cold"
    return "furious" if arousal > 0.7 else "desolate"
