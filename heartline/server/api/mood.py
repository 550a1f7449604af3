"""Her mood now, and over the last days."""

from typing import Annotated

from fastapi import APIRouter, Query

from heartline.emotion import Mood
from heartline.records import MoodPoint
from heartline.server.api.common import Her, User

router = APIRouter(tags=["mood"])

POINTS = 337  # Every half hour, over a week.


@router.get("/mood")
def mood(her: Her, user: User) -> Mood:
    return her.mood(user=user)


@router.get("/moods")
def moods(her: Her, user: User, days: Annotated[int, Query(ge=1, le=3660)] = 7) -> list[MoodPoint]:
    """At even steps, ending now. Each point names the last turn before it."""
    return her.moods(user=user, days=days, points=POINTS)
