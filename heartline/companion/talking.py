"""Saying something to her, and taking it back."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING, Unpack

from heartline.companion.core import Core
from heartline.companion.options import TurnOptions
from heartline.errors import InputError
from heartline.inputs import DEFAULT_THREAD, DEFAULT_USER, Time, checked_name
from heartline.records import OnText, Reply, Turn
from heartline.streams import AsyncReplyStream, ReplyStream

if TYPE_CHECKING:
    from heartline.graph.runner import Request


class Talking(Core):
    def chat(self, text: str, **options: Unpack[TurnOptions]) -> Reply:
        return self._runner().run(self._request(text, options))

    async def achat(self, text: str, **options: Unpack[TurnOptions]) -> Reply:
        return await self._arun(text, options, None)

    def stream(self, text: str, **options: Unpack[TurnOptions]) -> ReplyStream:
        """Text chunks. Afterwards the stream's `reply` is what `chat` would have returned."""
        request = self._request(text, options)
        return ReplyStream(lambda on_text: self._runner().run(request, on_text))

    def astream(self, text: str, **options: Unpack[TurnOptions]) -> AsyncReplyStream:
        return AsyncReplyStream(lambda on_text: self._arun(text, options, on_text))

    def regenerate(self, **options: Unpack[TurnOptions]) -> Reply:
        """Another reply to the thread's last message. The old one stays if this fails."""
        thread = checked_name(options.get("thread", DEFAULT_THREAD), "thread")
        last = self._with(options.get("user", DEFAULT_USER)).conversation.last(thread)
        if last.message is None:
            raise InputError("She spoke last, so there is no message to answer again.")
        return self.edit(last.id, last.message, **options)

    def edit(self, turn_id: str, text: str, **options: Unpack[TurnOptions]) -> Reply:
        """Say something else in a turn's place. All that followed it is left on the old branch."""
        options["replacing"] = turn_id
        return self.chat(text, **options)

    def undo(self, *, user: str = DEFAULT_USER, thread: str = DEFAULT_THREAD) -> Turn:
        """Take back the thread's last turn, and return it."""
        return self._with(user).conversation.undo(checked_name(thread, "thread"))

    def switch(self, turn_id: str, *, user: str = DEFAULT_USER) -> None:
        """Go back to a turn that was regenerated, edited or undone, with all that had followed it."""
        self._with(user).conversation.switch(checked_name(turn_id, "turn"))

    def nudge(
        self, user: str = DEFAULT_USER, *, thread: str = DEFAULT_THREAD, now: Time = None
    ) -> str | None:
        """The opening message that is due, if any. It joins the thread, and is given once."""
        relationship, now = self._with(user), self._time(now)
        if relationship.facts.follow_up(now) is None:
            return None
        from heartline.nodes.nudge import nudge

        return nudge(self._mind, relationship, checked_name(thread, "thread"), now)

    def _request(self, text: str, options: TurnOptions) -> Request:
        from heartline.companion.requests import request_for

        return request_for(self._mind, self._character, text, options)

    async def _arun(self, text: str, options: TurnOptions, on_text: OnText | None) -> Reply:
        runner, request = await asyncio.to_thread(lambda: (self._runner(), self._request(text, options)))
        return await runner.arun(request, on_text)
