"""What every topic of `Companion` stands on: who she is, and what she holds open."""

from __future__ import annotations

import copy
import threading
from datetime import datetime, tzinfo
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from heartline.characters import Character, list_characters
from heartline.inputs import Time, in_zone
from heartline.memory.mind import Mind
from heartline.memory.relationship import Relationship
from heartline.settings import Settings

if TYPE_CHECKING:
    from langchain_core.embeddings import Embeddings
    from langchain_core.language_models import BaseChatModel

    from heartline.graph.runner import Runner


class Core:
    def __init__(
        self,
        character: str | Path | None = None,
        *,
        model: str | BaseChatModel | None = None,
        helper_model: str | BaseChatModel | None = None,
        embeddings: Embeddings | None = None,
        **settings: Any,
    ) -> None:
        self._mind = Mind(
            character, model=model, helper_model=helper_model, embeddings=embeddings, **settings
        )
        self._character = self._mind.default_character
        self._runners: list[Runner] = []  # At most one, shared with `as_character`.
        self._starting = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def character(self) -> Character:
        return self._mind.world(self._character).character

    @property
    def settings(self) -> Settings:
        return self._mind.settings

    @property
    def zone(self) -> tzinfo:
        return self._mind.zone

    @property
    def runner(self) -> Runner:
        """What `heartline.integrations` builds on."""
        return self._runner()

    @property
    def can_reflect(self) -> bool:
        """False once the tiny stand-in model has been loaded, which learns no facts."""
        return self._mind.models.can_reflect

    def characters(self) -> list[Character]:
        return list_characters(self.settings.home)

    def as_character(self, character: str | Path) -> Self:
        """Another character on the same models and database. Closing one closes both."""
        other = copy.copy(self)
        other._character = self._mind.open_character(character).id
        return other

    def load(self) -> None:
        """Download and load the models now, so that the first reply does not wait for them."""
        self._runner()
        self._mind.load(self._character)

    def close(self, *, wait: bool = True) -> None:
        """Without `wait`, the reflection that is due stays in its queue for the next start."""
        try:
            while self._runners:
                self._runners.pop().worker.close(wait=wait)
        finally:
            self._mind.close()

    def _with(self, user: str) -> Relationship:
        return self._mind.relationship(self._character, user)

    def _time(self, time: Time) -> datetime:
        return in_zone(time, self.zone)

    def _runner(self) -> Runner:
        """LangGraph is imported only by a process that talks."""
        with self._starting:
            if not self._runners:
                from heartline.graph.runner import Runner

                self._runners.append(Runner(self._mind))
            return self._runners[0]
