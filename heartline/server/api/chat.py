"""Talk, read a thread back, and move among the versions of its turns."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Annotated

from fastapi import APIRouter
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field

from heartline.characters.greetings import greeting_number, greeting_of, greetings, numbered
from heartline.companion import Companion
from heartline.errors import NotFoundError
from heartline.inputs import DEFAULT_THREAD, MAX_MESSAGE
from heartline.records import Thread, Turn, Why
from heartline.server.api.common import NOT_BLANK, PAGE, Body, Her, Name, Offset, Page, User
from heartline.server.dependencies import CurrentService
from heartline.server.events import Event, EventStream

router = APIRouter(tags=["chat"])

TURNS = 30
_EVENTS = {"text/event-stream": {"schema": {"type": "object", "required": ["data"]}}}


class Place(Body):
    thread: Name = DEFAULT_THREAD


class Message(Place):
    text: Annotated[str, Field(max_length=MAX_MESSAGE, pattern=NOT_BLANK)]
    replacing: Name | None = Field(None, description="A turn to edit, or with the same text to regenerate.")


class Greeting(BaseModel):
    text: str
    number: int
    threads: list[str] = Field(description="For each of her greetings, the thread that opens with it.")


class Window(BaseModel):
    """Part of a thread, oldest first, and whether it goes on at either end."""

    thread: str
    turns: list[Turn]
    earlier: bool
    later: bool
    greeting: Greeting


class Opening(BaseModel):
    text: str | None


@router.post("/chat", response_class=StreamingResponse, responses={200: {"content": _EVENTS}})
async def chat(message: Message, her: Her, user: User, service: CurrentService) -> EventStream:
    """Events of `{"text"}`, then one of `{"reply": {"text", "turn_id", "can_reflect"}}` or `{"error"}`."""

    async def events() -> AsyncGenerator[Event]:
        stream = her.astream(message.text, user=user, thread=message.thread, replacing=message.replacing)
        async with aclosing(stream):
            async for text in stream:
                yield {"text": text}
        if reply := stream.reply:
            yield {"reply": {"text": reply.text, "turn_id": reply.turn_id, "can_reflect": her.can_reflect}}

    return EventStream(events(), holding=service.replies.hold(user))


@router.post("/nudge")
def nudge(place: Place, her: Her, user: User) -> Opening:
    """If a follow-up is due, she opens with it, once."""
    return Opening(text=her.nudge(user, thread=place.thread))


@router.post("/undo")
def undo(place: Place, her: Her, user: User) -> Turn:
    return her.undo(user=user, thread=place.thread)


@router.get("/threads")
def threads(her: Her, user: User, offset: Offset = 0) -> Page[Thread]:
    return Page[Thread].of(her.threads(user=user, limit=PAGE + 1, offset=offset))


@router.get("/turns")
def turns(
    her: Her,
    user: User,
    thread: Name | None = None,
    before: Name | None = None,
    after: Name | None = None,
    around: Name | None = None,
) -> Window:
    """The end of a thread, by default the latest one, or the part before, after or around a turn."""
    if around:
        return _around(her, user, around)
    thread = thread or next((one.name for one in her.threads(user=user, limit=PAGE)), DEFAULT_THREAD)
    if after:
        found = her.turns_after(after, user=user, limit=TURNS + 1)
        return _window(her, thread, found[:TURNS], earlier=True, later=len(found) > TURNS)
    found = her.history(user=user, thread=thread, limit=TURNS + 1, before=before)
    return _window(her, thread, found[-TURNS:], earlier=len(found) > TURNS, later=before is not None)


@router.post("/turns/{turn}/switch", status_code=204)
def switch(turn: Name, her: Her, user: User) -> None:
    """Go to another version of a turn, or back to one that was undone."""
    her.switch(turn, user=user)


@router.get("/turns/{turn}/why")
def why(turn: Name, her: Her, user: User) -> Why:
    return her.why(turn, user=user)


def _around(her: Companion, user: str, turn_id: str) -> Window:
    thread, half = her.turn(turn_id, user=user).thread, TURNS // 2
    if thread is None:
        raise NotFoundError("That was imported, and belongs to no conversation. The diary has it.")
    after = her.turns_after(turn_id, user=user, limit=half + 1)
    # Read back from the next turn, so that a version that has been left gives way to the live one.
    up_to = her.history(user=user, thread=thread, limit=half + 1, before=after[0].id if after else None)
    found = up_to[-half:] + after[:half]
    return _window(her, thread, found, earlier=len(up_to) > half, later=len(after) > half)


def _window(her: Companion, thread: str, turns: list[Turn], *, earlier: bool, later: bool) -> Window:
    character = her.character
    greeting = Greeting(
        text=greeting_of(character, thread),
        number=greeting_number(character, thread),
        threads=[numbered(thread, number + 1) for number in range(len(greetings(character)))],
    )
    return Window(thread=thread, turns=turns, earlier=earlier, later=later, greeting=greeting)
