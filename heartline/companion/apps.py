"""For chat apps, which resend their whole history."""

from collections.abc import Sequence
from typing import Any

from heartline.companion.core import Core
from heartline.companion.options import TurnOptions
from heartline.inputs import DEFAULT_USER, MAX_MESSAGE, Time, checked_name, checked_text
from heartline.memory.resent.lookups import Lookups
from heartline.memory.resent.placing import place
from heartline.memory.resent.transcript import message_id
from heartline.records import OnText, Reply, Role
from heartline.streams import AsyncReplyStream


class Apps(Core):
    def place(
        self,
        text: str,
        history: Sequence[tuple[Role, str]],
        *,
        user: str = DEFAULT_USER,
        chat: str | None = None,
        now: Time = None,
    ) -> TurnOptions:
        """Bring the diary in line with an app's history, and return the options for `text`, its next message.

        `chat` is the app's own id for the conversation, if it has one.
        """
        text, now = checked_text(text, "message", MAX_MESSAGE).strip(), self._time(now)
        found = place(self._with(user), history, text, now.timestamp(), chat and checked_name(chat, "chat"))
        return TurnOptions(
            user=user,
            now=now,
            message_id=message_id(text),
            thread=found.thread,
            replacing=found.replacing,
            after=found.after,
            earlier=found.earlier,
        )

    def holds(self, text: str, *, user: str = DEFAULT_USER) -> bool:
        """Whether a stored message begins as this one does."""
        return bool(Lookups(self._with(user).owner).holding(text))

    def aside(
        self,
        messages: Sequence[tuple[str, str]],
        *,
        user: str = DEFAULT_USER,
        in_character: bool = False,
        **sampling: Any,
    ) -> AsyncReplyStream:
        """The chat model's answer to (role, text) pairs. Nothing is recalled, stored or felt: no turn id."""

        async def answer(on_text: OnText) -> Reply:
            from heartline.companion.aside import answer_aside

            return await answer_aside(
                self._mind, self._character, user, messages, on_text, sampling, in_character=in_character
            )

        return AsyncReplyStream(answer)
