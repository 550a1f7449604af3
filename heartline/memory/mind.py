"""What a process shares among its characters and users: settings, models, database and caches."""

from __future__ import annotations

import threading
from collections import OrderedDict
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from heartline.characters import (
    DEFAULT_CHARACTER,
    Character,
    character_stamp,
    load_character,
)
from heartline.emotion import Reading
from heartline.errors import ModelError
from heartline.inputs import checked_name
from heartline.memory.background import Background, Prepared
from heartline.memory.jobs import Queue
from heartline.memory.owner import Owner, Version
from heartline.memory.relationship import Relationship
from heartline.memory.vectors import Vectors
from heartline.memory.world import World
from heartline.models.embedder import open_embedder
from heartline.models.mood_reader import MoodReader
from heartline.settings import load_settings
from heartline.stores.database import Database

if TYPE_CHECKING:
    from langchain_core.embeddings import Embeddings
    from langchain_core.language_models import BaseChatModel

    from heartline.models.chat import ChatModels


class Mind:
    def __init__(
        self,
        character: str | Path | None = None,
        *,
        model: str | BaseChatModel | None = None,
        helper_model: str | BaseChatModel | None = None,
        embeddings: Embeddings | None = None,
        **settings: Any,
    ) -> None:
        given = {"model": model, "helper_model": helper_model}
        names = {role: value for role, value in given.items() if isinstance(value, str)}
        self._objects: dict[str, Any] = {role: value for role, value in given.items() if role not in names}
        self.settings = load_settings(**settings, **names)
        self.zone = self.settings.zone
        self.database = Database(self.settings.home, self.settings.database_url)
        self.queue = Queue(self.database)
        self.vectors = Vectors(open_embedder(self.settings, embeddings), self.settings.embedding_deadline)
        self.reader = MoodReader(self.vectors.embedder, self.settings.cache)
        self._reader_fitted = Prepared(self.reader.prepare, self.vectors.deadline)
        self._models: ChatModels | None = None
        self._lock = threading.RLock()
        self._worlds: dict[str, tuple[object, World]] = {}
        self._folders: dict[str, Path] = {}
        self._relationships: OrderedDict[tuple[str, str], Relationship] = OrderedDict()
        self._started_at: dict[tuple[str, str], Version] = {}
        self._wanting: dict[Relationship, object] = {}
        self._backfill = Background("backfill", self._fill_in_background, interval=30)
        self.default_character = self.open_character(character or DEFAULT_CHARACTER).id

    @property
    def models(self) -> ChatModels:
        with self._lock:
            if self._models is None:
                from heartline.models.chat import ChatModels

                self._models = ChatModels(self.settings, **self._objects)
            return self._models

    @property
    def characters(self) -> list[str]:
        """Those that this process has opened."""
        return list(self._worlds)

    def open_character(self, name: str | Path) -> Character:
        if isinstance(name, Path):
            self._folders[name.resolve().name], name = name, name.resolve().name
        return self.world(name).character

    def world(self, name: str) -> World:
        """Read again when her files have changed."""
        stamp, world = self._worlds.get(name, (None, None))
        folder, home = self._folders.get(name), self.settings.home
        if world is None or stamp != (folder, character_stamp(world.character, home)):
            world = World(load_character(folder or name, home), self.vectors)
            self._worlds[name] = ((folder, character_stamp(world.character, home)), world)
        return world

    def opened_world(self, name: str) -> World:
        """Without a look at her files, for the later steps of a turn."""
        return self._worlds[name][1] if name in self._worlds else self.world(name)

    def relationship(self, character: str, user: str, *, refresh: bool = True) -> Relationship:
        """`refresh` takes in what other processes and editors have changed."""
        pair = (character, checked_name(user, "user"))
        if not refresh and (known := self._relationships.get(pair)):
            return known
        her = self.world(character).character
        with self._lock:
            if known := self._relationships.get(pair):
                self._relationships.move_to_end(pair)
        owner = known.owner if known else Owner(self.database, her, pair[1], self.zone)
        owner.character = her
        owner.refresh()
        with self._lock:
            if known is None:
                start = owner.version
                if not her.settings.keep_mood:
                    start = self._started_at.setdefault(pair, start)
                fresh = Relationship(owner, self.vectors, start, self._want_vectors)
                known = self._relationships.setdefault(pair, fresh)
            self._evict()
        return known

    def load(self, character: str) -> None:
        """A turn can do without the embedder, so only the chat model's failure is raised."""
        hello = self.world(character).character.name
        (vector,) = self.vectors.in_time([hello])
        self.read(hello, vector)
        self.world(character).lore([hello], vector, "", 0)
        self.world(character).past(hello, vector)
        self.world(character).background(vector)
        self.models.load()

    def read(self, text: str, vector: np.ndarray | None) -> Reading:
        """By the words alone while a remote embedder is still working through the reader's examples."""
        if vector is not None and not self.reader.ready and not self.vectors.embedder.local:
            self._reader_fitted.get()
            vector = vector if self.reader.ready else None
        return self.reader.read(text, vector)

    def fill_vectors(self) -> None:
        """One attempt at every vector that is known to be missing."""
        with suppress(ModelError):
            for relationship, ticket in list(self._wanting.items()):
                relationship.backfill.run(lambda: self._backfill.stopped)
                with self._lock:
                    if self._wanting.get(relationship) is ticket:
                        del self._wanting[relationship]

    def close(self) -> None:
        self._backfill.stop(timeout=2)
        if self._models:
            self._models.close()
        self.database.close()

    def _fill_in_background(self) -> None:
        if not self.vectors.resting:
            self.fill_vectors()

    def _want_vectors(self, relationship: Relationship) -> None:
        with self._lock:
            self._wanting[relationship] = object()
        self._backfill.wake()

    def _evict(self) -> None:
        """The least recently used go first, and are loaded again when next needed."""
        excess = (
            sum(one.nbytes for one in self._relationships.values()) - self.settings.index_memory_mb * 2**20
        )
        while excess > 0 and len(self._relationships) > 1:
            _, idle = self._relationships.popitem(last=False)
            self._wanting.pop(idle, None)
            excess -= idle.nbytes
