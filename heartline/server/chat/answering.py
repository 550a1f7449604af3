"""Has the companion answer a request, once for each choice that it asks for."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing

from heartline.companion import Companion, TurnOptions
from heartline.errors import InputError, NotFoundError
from heartline.inputs import PROBE
from heartline.records import Reply
from heartline.server.chat.additions import lines_of
from heartline.server.chat.reading import Ask
from heartline.server.chat.request import Completion
from heartline.server.errors import Refusal
from heartline.streams import AsyncReplyStream

Piece = tuple[int, str | Reply]  # A choice's number, with some of its text or at last the whole of it.


async def answer(companion: Companion, body: Completion, ask: Ask) -> AsyncGenerator[Piece]:
    her, options = await asyncio.to_thread(_prepare, companion, body, ask)
    first: Reply | None = None
    for choice in range(body.n or 1):
        stream = _aside(her, body, ask) if options is None else her.astream(ask.message, **options)
        async with aclosing(stream):
            async for text in stream:
                yield choice, text
        assert stream.reply
        first = first or stream.reply
        if options is not None:
            options["replacing"] = first.turn_id
            if choice:  # Apps show the first, and their next history says if another was picked.
                await asyncio.to_thread(her.switch, first.turn_id, user=ask.user)
        yield choice, stream.reply


def character_named(companion: Companion, model: str) -> Companion:
    try:
        return companion.as_character(model)
    except InputError as error:
        if not isinstance(error, NotFoundError) and any(one.id == model for one in companion.characters()):
            raise
        raise Refusal(404, str(error), param="model", code="model_not_found") from None


def _prepare(companion: Companion, body: Completion, ask: Ask) -> tuple[Companion, TurnOptions | None]:
    """The options of the turn, or None for a request that is no turn of the user's."""
    her = character_named(companion, body.model)
    tests_connection = ask.message == PROBE and len(body.messages) == 1 and not body.stream and not ask.chat
    if ask.chore or tests_connection or not ask.message:
        return her, None
    if ask.begun and her.holds(ask.begun, user=ask.user):
        return her, None
    options = her.place(ask.message, ask.history, user=ask.user, chat=ask.chat)
    return her, options | {"persona": ask.persona, "context": ask.context, "sampling": body.sampling}


def _aside(her: Companion, body: Completion, ask: Ask) -> AsyncReplyStream:
    if not (lines := [(line.role, line.text) for line in lines_of(body.messages) if line.text]):
        raise InputError("The messages hold no text.")
    return her.aside(lines, user=ask.user, in_character=not ask.chore, **body.sampling)
