"""The diary by day, by search and by topic, and forgetting."""

from datetime import date, datetime, timedelta
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Discriminator, Field, Tag

from heartline.companion import Companion
from heartline.records import Fact, Forgotten, Memory, Period, Plan, Topic
from heartline.server.api.common import NOT_BLANK, PAGE, Body, Day, Her, Name, Offset, Page, User, whole_day
from heartline.timewords import find_times

router = APIRouter(tags=["diary"])

RESULTS = 30
MONTH = timedelta(days=31)


class LastDay(BaseModel):
    day: date | None


class Found(BaseModel):
    spans: list[Period]
    memories: list[Memory]


class TheseIds(Body):
    ids: list[Name] = Field(min_length=1, max_length=1000, description="Of messages, turns, facts or plans.")


class ThisDay(Body):
    day: Day
    ids: list[Name] = Field([], max_length=1000)


Target = Annotated[
    Annotated[TheseIds, Tag("ids")] | Annotated[ThisDay, Tag("day")],
    Discriminator(lambda body: "day" if isinstance(body, dict) and "day" in body else "ids"),
]


class Preview(BaseModel):
    memories: list[Memory] = Field(description="The first page of them.")
    total: int
    facts: list[Fact]
    plans: list[Plan]
    repeats: list[Memory] = Field(description="Messages that would stay, and hold some of the same words.")


@router.get("/days")
def days(start: Day, her: Her, user: User) -> dict[date, int]:
    """How many messages each of 31 days holds. Empty days are left out."""
    first, _ = whole_day(start)
    return her.days(first, first + MONTH, user=user)


@router.get("/last-day")
def last_day(her: Her, user: User) -> LastDay:
    return LastDay(day=her.last_day(user=user))


@router.get("/diary")
def diary(day: Day, her: Her, user: User, offset: Offset = 0) -> Page[Memory]:
    return Page[Memory].of(her.diary(*whole_day(day), user=user, limit=PAGE + 1, offset=offset))


@router.get("/search")
def search(q: Annotated[str, Query(max_length=500, pattern=NOT_BLANK)], her: Her, user: User) -> Found:
    """What she would recall, best first, and the time words that she understood."""
    now = datetime.now(her.zone)
    memories = her.recall(q, user=user, now=now, limit=RESULTS)
    spans = [Period(span.start, span.end, span.text) for span in find_times(q, now)]
    return Found(spans=spans, memories=memories)


@router.get("/topics")
def topics(her: Her, user: User) -> list[Topic]:
    """Those that have come up more than once."""
    return [topic for topic in her.topics(user=user) if topic.count > 1]


@router.post("/forget/preview")
def preview(target: Target, her: Her, user: User) -> Preview:
    gone = _forget(her, user, target, dry_run=True)
    return Preview(
        memories=gone.memories[:PAGE],
        total=len(gone.memories),
        facts=gone.facts,
        plans=gone.plans,
        repeats=her.repeats(gone, user=user)[:PAGE],
    )


@router.post("/forget", status_code=204)
def forget(target: Target, her: Her, user: User) -> None:
    _forget(her, user, target, dry_run=False)


def _forget(her: Companion, user: str, target: Target, *, dry_run: bool) -> Forgotten:
    period = whole_day(target.day) if isinstance(target, ThisDay) else None
    return her.forget(*target.ids, user=user, period=period, dry_run=dry_run)
