"""Her mood, as pure functions of readings and time."""

from heartline.emotion.behaviour import Behaviour
from heartline.emotion.engine import feel
from heartline.emotion.mood import RECORDS_NEEDED, Mood, mood_at
from heartline.emotion.reading import EMOTIONS, Reading
from heartline.emotion.record import MoodRecord, State
from heartline.emotion.revision import revise
from heartline.emotion.temperament import Temperament

__all__ = [
    "EMOTIONS",
    "RECORDS_NEEDED",
    "Behaviour",
    "Mood",
    "MoodRecord",
    "Reading",
    "State",
    "Temperament",
    "feel",
    "mood_at",
    "revise",
]
