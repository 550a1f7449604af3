"""Removing things for good."""

from heartline.companion.core import Core
from heartline.errors import InputError
from heartline.inputs import DEFAULT_USER, Time, checked_name
from heartline.memory import forgetting
from heartline.memory.repeats import repeats
from heartline.records import Forgotten, Memory


class Forgetting(Core):
    def forget(
        self,
        *ids: str,
        user: str = DEFAULT_USER,
        period: tuple[Time, Time] | None = None,
        dry_run: bool = False,
    ) -> Forgotten:
        """Remove memories, turns, facts or plans by id, or a period, with all that came from them."""
        if not ids and period is None:
            raise InputError("Name what to forget: an id, or a period.")
        span = period and (self._time(period[0]), self._time(period[1]))
        target = forgetting.Target([checked_name(id_, "id") for id_ in ids], span)
        return (forgetting.preview if dry_run else forgetting.forget)(self._with(user), target)

    def repeats(self, forgotten: Forgotten, *, user: str = DEFAULT_USER) -> list[Memory]:
        """Other messages that repeat some of the words, which the user may want gone too."""
        return repeats(self._with(user), forgotten)

    def erase(self, *, user: str) -> None:
        """Remove everything that this character keeps about a user."""
        forgetting.erase(self._with(user))
