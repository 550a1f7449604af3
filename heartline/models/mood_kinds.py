"""The kinds of message that the mood reader tells apart, and how each feels at full strength."""

from typing import NamedTuple, get_args

from heartline.emotion.reading import Sentiment, Target

SENTIMENTS: tuple[Sentiment, ...] = get_args(Sentiment)
TARGETS: tuple[Target, ...] = get_args(Target)


class Kind(NamedTuple):
    sentiment: Sentiment
    intention: str
    valence: float
    arousal: float
    arousal_impact: float
    emotions: dict[str, float]  # Those that rise above 1.


KINDS = {
    "neutral": Kind("neutral", "chat", 0, 0.3, 0, {}),
    "surprise": Kind("neutral", "surprise", 0, 0.7, 1, {"surprise": 9, "anticipation": 3}),
    "joy": Kind("positive", "sharing", 0.9, 0.75, 3, {"joy": 10, "acceptance": 4, "anticipation": 3}),
    "hope": Kind("positive", "sharing", 0.7, 0.7, 2, {"anticipation": 10, "joy": 6}),
    "praise": Kind("positive", "praise", 0.8, 0.55, 2.5, {"acceptance": 9, "joy": 7}),
    "affection": Kind("positive", "affection", 0.9, 0.55, 2.5, {"acceptance": 10, "joy": 8}),
    "thanks": Kind("positive", "thanks", 0.7, 0.4, 1, {"acceptance": 9, "joy": 6}),
    "teasing": Kind("positive", "teasing", 0.6, 0.6, 2, {"joy": 7, "acceptance": 5, "anticipation": 3}),
    "apology": Kind("positive", "apology", -0.2, 0.35, -2, {"acceptance": 6, "sadness": 5, "fear": 2}),
    "sadness": Kind("negative", "confiding", -0.9, 0.75, -1.5, {"sadness": 10, "fear": 3}),
    "fear": Kind("negative", "worry", -0.8, 0.9, 2, {"fear": 10, "anticipation": 4, "surprise": 3}),
    "anger": Kind("negative", "complaint", -0.8, 0.9, 3, {"anger": 10, "disgust": 5}),
    "disgust": Kind("negative", "complaint", -0.7, 0.6, 2, {"disgust": 10, "anger": 4, "sadness": 3}),
    "insult": Kind("negative", "insult", -0.8, 0.85, 4, {"anger": 9, "disgust": 9}),
    "danger": Kind("negative", "crisis", -1, 0.9, 2, {"fear": 9, "sadness": 9}),
}
