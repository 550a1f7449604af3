"""A turn under way: what its steps share, and what must stay out of any checkpoint."""

from collections.abc import Sequence
from functools import partial
from threading import RLock
from typing import Any

import numpy as np

from heartline.language import Language, language_of
from heartline.memory.conversation import Conversation
from heartline.memory.owner import AnyRow, Owner
from heartline.memory.turns import OpenTurn, moment_of
from heartline.memory.vectors import Coming, Vectors
from heartline.recall import Query, parse_query

FOLLOWS_WITHIN = 1800  # Seconds in which a message may lean on the one before.


class ActiveTurn:
    """Each value is made by the first step that needs it, so a run can resume from any checkpoint."""

    def __init__(self, turn: OpenTurn, owner: Owner, vectors: Vectors, conversation: Conversation) -> None:
        self.turn = turn
        self.text = turn["text"]
        self.now = moment_of(turn, owner)
        self._owner = owner
        self._conversation = conversation
        self.embed: Coming = partial(vectors.in_time, [self.text])
        self._made: dict[str, Any] = {}
        self._embedding, self._reading = RLock(), RLock()

    @property
    def vector(self) -> np.ndarray | None:
        with self._embedding:
            if "vector" not in self._made:
                (self._made["vector"],) = self.embed()
        vector: np.ndarray | None = self._made["vector"]
        return vector

    @property
    def history(self) -> Sequence[AnyRow]:
        with self._reading:
            if "history" not in self._made:
                self._made["history"] = self._conversation.lines_before(
                    self.turn["thread"], self.turn["depth"]
                )
        history: Sequence[AnyRow] = self._made["history"]
        return history

    @property
    def query(self) -> Query:
        with self._reading:
            if "query" not in self._made:
                away = self.turn["seconds_away"]
                previous = self._earlier()[-1:] if away is not None and away < FOLLOWS_WITHIN else []
                skip = [self.turn["message"]]
                self._made["query"] = parse_query(
                    self.text, self.now, previous=next(iter(previous), None), skip=skip
                )
        query: Query = self._made["query"]
        return query

    @property
    def language(self) -> Language:
        """That of the message, or where it does not tell, of the user's last ones."""
        language = self._owner.character.language
        for text in (*self._earlier()[-3:], self.text):
            language = language_of(text, language)
        return language

    def _earlier(self) -> list[str]:
        return [line.text for line in self.history if line.role == "user"]
