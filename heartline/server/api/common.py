"""What the routes share: whose memory a request reaches, the types of its inputs, and pages."""

import re
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from typing import Annotated, Generic, Self, TypeVar

from fastapi import Depends, Path, Query
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, WithJsonSchema

from heartline.companion import Companion
from heartline.errors import InputError, NotFoundError
from heartline.inputs import MAX_NAME
from heartline.server.dependencies import CurrentCaller, CurrentCompanion

T = TypeVar("T")

PAGE = 50
NOT_BLANK = r"^[^\x00]*[^\s\x00\x1c-\x1f\x85][^\x00]*$"
_DAY = r"^(19|[2-8][0-9])[0-9]{2}-[0-9]{2}-[0-9]{2}$"


def _read_day(text: object) -> date:
    """Pydantic alone would also take a number of seconds."""
    if not (isinstance(text, str) and re.match(_DAY, text)):
        raise ValueError("it must be a day from 1900 to 8999, such as 2027-01-04")
    return date.fromisoformat(text)


Name = Annotated[str, Field(max_length=MAX_NAME, pattern=NOT_BLANK)]
Day = Annotated[
    date,
    BeforeValidator(_read_day),
    WithJsonSchema({"type": "string", "format": "date", "pattern": _DAY, "description": "In her time zone."}),
]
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
