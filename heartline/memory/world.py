"""A character's world book and her own past, searchable, and shared read-only among her users."""

from collections.abc import Sequence

import numpy as np

from heartline.characters import Character, select_lore
from heartline.memory.background import Prepared
from heartline.memory.vectors import Vectors
from heartline.stores.lookup import Lookup

SCENES = 2


class World:
    def __init__(self, character: Character, vectors: Vectors) -> None:
        self.character = character
        self._vectors = vectors
        self._by_meaning = [
            n for n, entry in enumerate(character.lore) if entry.meaning and not entry.constant
        ]
        self._lore_vectors = Prepared(self._embed_lore, vectors.deadline)
        self._past = Prepared(self._embed_past, vectors.deadline)
        self._past_by_words = self._index_past([None] * len(character.past))

    def lore(self, recent: Sequence[str], vector: np.ndarray | None, seed: str, budget: int) -> list[str]:
        similarities = None
        if vector is not None and self._by_meaning and (known := self._lore_vectors.get()) is not None:
            similarities = np.full(len(self.character.lore), -1.0)
            similarities[self._by_meaning] = known @ vector
        return select_lore(
            self.character, recent, None if similarities is None else list(similarities), seed, budget
        )

    def past(self, text: str, vector: np.ndarray | None) -> list[int]:
        """Places in `character.past`, best first."""
        if not self.character.past:
            return []
        if vector is not None and (lookup := self._past.get()):
            return lookup.search(text, vector, SCENES)
        return self._past_by_words.search(text, None, SCENES)

    def _embed_lore(self) -> np.ndarray:
        return self._vectors.embed([self.character.lore[n].search_text for n in self._by_meaning])

    def _embed_past(self) -> Lookup:
        return self._index_past(list(self._vectors.embed([scene.text for scene in self.character.past])))

    def _index_past(self, vectors: Sequence[np.ndarray | None]) -> Lookup:
        lookup = Lookup()
        for place, (scene, vector) in enumerate(zip(self.character.past, vectors, strict=True)):
            lookup.put(place, scene.text, vector)
        return lookup
