"""What was said: storing it, and finding it again."""

from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any

from heartline.companion.core import Core
from heartline.inputs import DEFAULT_USER, MAX_MESSAGE, Time, checked_limit, checked_name, checked_text
from heartline.memory import remembering
from heartline.memory.search import search
from heartline.memory.topics import topics
from heartline.recall import Strategy
from heartline.records import Memory, Topic


class Diary(Core):
    def remember(self, messages: Iterable[Mapping[str, Any]], *, user: str = DEFAULT_USER) -> int:
        """Store dicts of id, time, role, text and an optional speaker. Returns how many were new."""
        return remembering.remember(self._with(user), remembering.read_messages(messages, self.zone))

    def recall(
        self,
        text: str,
        *,
        user: str = DEFAULT_USER,
        now: Time = None,
        limit: int = 10,
        strategy: Strategy | None = None,
    ) -> list[Memory]:
        """The memories that the text calls up, best first, or none."""
        text = checked_text(text, "question", MAX_MESSAGE)
        return search(self._mind, self._with(user), text, self._time(now), checked_limit(limit), strategy)

    def diary(
        self, start: Time, end: Time, *, user: str = DEFAULT_USER, limit: int | None = None, offset: int = 0
    ) -> list[Memory]:
        """What was said from `start` up to `end`, in order."""
        return self._with(user).diary.between(self._time(start), self._time(end), limit, offset)

    def days(self, start: Time, end: Time, *, user: str = DEFAULT_USER) -> dict[date, int]:
        """How many messages each day of a period holds."""
        return self._with(user).diary.days(self._time(start), self._time(end))

    def last_day(self, *, user: str = DEFAULT_USER) -> date | None:
        """The latest day on which anything was said."""
        return self._with(user).diary.last_day()

    def topics(self, *, user: str = DEFAULT_USER, limit: int = 20) -> list[Topic]:
        """What the user talks about, thickest first."""
        return topics(self._mind, self._with(user), checked_limit(limit))

    def alias(self, word: str, *memory_ids: str, user: str = DEFAULT_USER) -> None:
        """Bind a private word to memories, which then come first whenever it is said."""
        self._with(user).aliases.bind(word, [checked_name(id_, "id") for id_ in memory_ids])

    def unalias(self, word: str, *, user: str = DEFAULT_USER) -> None:
        self._with(user).aliases.unbind(word)

    def aliases(self, *, user: str = DEFAULT_USER) -> dict[str, list[Memory]]:
        relationship = self._with(user)
        bound = relationship.aliases.all().items()
        return {
            word: list(relationship.diary.memories({key: {} for key in keys}).values())
            for word, keys in bound
        }
