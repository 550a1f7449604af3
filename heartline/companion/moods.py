"""How she feels, and how she reads a message."""

from datetime import timedelta

from heartline.companion.core import Core
from heartline.emotion import Mood, Reading
from heartline.errors import InputError
from heartline.inputs import DEFAULT_USER, MAX_MESSAGE, Time, checked_text
from heartline.records import MoodPoint


class Moods(Core):
    def mood(self, *, user: str = DEFAULT_USER, now: Time = None) -> Mood:
        return self._with(user).moods.at(self._time(now))

    def moods(
        self, *, user: str = DEFAULT_USER, now: Time = None, days: float = 7, points: int = 168
    ) -> list[MoodPoint]:
        """Her mood at even steps over the last days, ending now."""
        if not (0 < days <= 3660 and 2 <= points <= 5000):
            raise InputError("A mood history takes up to 3,660 days, and between 2 and 5,000 points.")
        end, step = self._time(now), timedelta(days=days) / (points - 1)
        return self._with(user).moods.series([end - step * back for back in reversed(range(points))])

    def appraise(self, text: str) -> Reading:
        """How the local reader takes a message. It changes nothing."""
        text = checked_text(text, "message", MAX_MESSAGE)
        return self._mind.reader.read(text, self._mind.vectors.in_time([text])[0])
