"""What the routes share: whose memory a request reaches, the types of its inputs, and pages."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from typing import Annotated, Generic, Self, TypeVar

from fastapi import Depends, Path, Query
from pydantic import BaseModel, ConfigDict, Field

from heartline.companion import Companion
from heartline.errors import InputError, NotFoundError
from heartline.inputs import MAX_NAME
from heartline.server.dependencies import CurrentCaller, CurrentCompanion

T = TypeVar("T")

PAGE = 50
NOT_BLANK = r"^[^\x00]*[^\s\x00\x1c-\x1f\x85][^\x00]*$"

Name = Annotated[str, Field(max_length=MAX_NAME, pattern=NOT_BLANK)]
Day = Annotated[date, Field(ge=date(1900, 1, 1), lt=date(8999, 1, 1), description="In her time zone.")]
Offset = Annotated[int, Query(ge=0, le=10_000_000)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class Page(BaseModel, Generic[T]):
    items: list[T]
    more: bool

    @classmethod
    def of(cls, found: Sequence[T]) -> Self:
        """`found` starts at the page, and goes past its end if there is more."""
        return cls(items=list(found[:PAGE]), more=len(found) > PAGE)


def whole_day(day: date) -> tuple[datetime, datetime]:
    start = datetime.combine(day, time())
    return start, start + timedelta(days=1)


def _her(companion: CurrentCompanion, character: Annotated[str, Path(examples=["wren"])]) -> Companion:
    try:
        return companion.as_character(character)
    except InputError as error:
        raise NotFoundError(str(error)) from error


async def _user(caller: CurrentCaller) -> str:
    return caller.user


Her = Annotated[Companion, Depends(_her)]
User = Annotated[str, Depends(_user)]
