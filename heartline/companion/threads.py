"""Reading conversations back."""

from heartline.companion.core import Core
from heartline.inputs import DEFAULT_THREAD, DEFAULT_USER, checked_limit, checked_name
from heartline.memory.why import why
from heartline.records import Thread, Turn, Why


class Threads(Core):
    def history(
        self,
        *,
        user: str = DEFAULT_USER,
        thread: str = DEFAULT_THREAD,
        limit: int | None = 50,
        before: str | None = None,
    ) -> list[Turn]:
        """The thread's last turns, oldest first. `before` is a turn's id, for earlier pages."""
        before = before and checked_name(before, "turn")
        return self._with(user).conversation.history(checked_name(thread, "thread"), limit, before)

    def turn(self, turn_id: str, *, user: str = DEFAULT_USER) -> Turn:
        """Any turn, even one that was replaced or undone."""
        return self._with(user).conversation.turn(checked_name(turn_id, "turn"))

    def turns_after(self, turn_id: str, *, user: str = DEFAULT_USER, limit: int = 50) -> list[Turn]:
        """The next turns of its thread, oldest first."""
        return self._with(user).conversation.after(checked_name(turn_id, "turn"), checked_limit(limit))

    def threads(self, *, user: str = DEFAULT_USER, limit: int | None = 100, offset: int = 0) -> list[Thread]:
        return self._with(user).conversation.threads(limit, offset)

    def why(self, turn_id: str, *, user: str = DEFAULT_USER) -> Why:
        return why(self._with(user), checked_name(turn_id, "turn"))
