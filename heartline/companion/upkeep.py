"""The work that waits, and whether each part is in order."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from heartline.companion.core import Core
from heartline.health import check
from heartline.inputs import DEFAULT_USER
from heartline.memory import jobs
from heartline.memory.backfill import missing_vectors
from heartline.records import Backlog, Check
from heartline.settings import changed_settings

if TYPE_CHECKING:
    from heartline.models.trial import Trial


class Upkeep(Core):
    def flush(self, progress: Callable[[], object] | None = None) -> None:
        """Give each waiting reflection, and each missing vector, one attempt."""
        self._runner().worker.drain(retry_now=True, progress=progress)
        self._mind.fill_vectors()

    def backlog(self, *, user: str | None = None) -> Backlog:
        """The turns that wait for reflection: one user's, or with None the whole database's."""
        return self._mind.queue.backlog(None if user is None else self._with(user).owner.version.id)

    def queue_unread(self, *, user: str = DEFAULT_USER, dry_run: bool = False) -> int:
        """Queue remembered turns for reflection, at one model call each. Returns how many."""
        return jobs.enqueue_unread(self._with(user).owner, dry_run=dry_run)

    def extract_facts(
        self, *, user: str = DEFAULT_USER, progress: Callable[[], object] | None = None
    ) -> None:
        """Reflect on the turns that `queue_unread(dry_run=True)` counts. Stopped, it goes on next time."""
        from heartline.graph.extraction import extract

        self.queue_unread(user=user)
        extract(self._mind, self._character, self._with(user).owner.version.id, progress)

    def missing_vectors(self, *, user: str = DEFAULT_USER) -> int:
        """How many messages and facts the present embedder has still to see. `flush` then embeds them."""
        relationship = self._with(user)
        if missing := missing_vectors(relationship.owner, self._mind.vectors.find_space()):
            relationship.want_vectors()
        return missing

    def check(self, *, user: str = DEFAULT_USER) -> list[Check]:
        """Try the database and each model, at the cost of two tiny chat-model calls."""
        return check(self._mind, self._character, user)

    def try_model(self, **settings: Any) -> Trial:
        """Ask for a word from the chat model that these settings would give. Nothing is changed."""
        from heartline.models.trial import try_model

        return try_model(changed_settings(self.settings, **settings))
