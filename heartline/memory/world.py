"""A character's world book and her own past, searchable, and shared read-only among her users."""

from collections.abc import Sequence

import numpy as np

from heartline.characters import Character, select_lore
from heartline.characters.character import PastScene
from heartline.emotion import EMOTIONS
from heartline.memory.background import Prepared
from heartline.memory.vectors import Vectors
from heartline.recall import DEFAULT_STRATEGY, Strategy
from heartline.recall.background import SENTENCES
from heartline.recall.records import Feel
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
        self._background = Prepared(lambda: vectors.embed(SENTENCES), vectors.deadline)
        self._past_by_words = self._index_past([None] * len(character.past))

    def lore(self, recent: Sequence[str], vector: np.ndarray | None, seed: str, budget: int) -> list[str]:
        similarities = None
        if vector is not None and self._by_meaning and (known := self._lore_vectors.get()) is not None:
            similarities = np.full(len(self.character.lore), -1.0)
            similarities[self._by_meaning] = known @ vector
        return select_lore(
            self.character, recent, None if similarities is None else list(similarities), seed, budget
        )

    def background(self, vector: np.ndarray | None) -> np.ndarray | None:
        """What the gate measures this vector's cosines against. See `recall.background`."""
        if vector is None or (known := self._background.get()) is None:
            return None
        return known if known.shape[1] == len(vector) else None

    def past(
        self,
        text: str,
        vector: np.ndarray | None,
        strategy: Strategy = DEFAULT_STRATEGY,
        feel: Feel | None = None,
    ) -> list[int]:
        """Places in `character.past`, best first."""
        background = self.background(vector)
        if not self.character.past:
            return []
        if vector is None or not (lookup := self._past.get()):
            return self._past_by_words.search(text, None, SCENES)
        emotions = feel(text, vector) if feel and strategy != "semantic" else None
        return lookup.search(
            text, vector, SCENES, background=background, emotions=emotions, strategy=strategy
        )

    def _embed_lore(self) -> np.ndarray:
        return self._vectors.embed([self.character.lore[n].search_text for n in self._by_meaning])

    def _embed_past(self) -> Lookup:
        return self._index_past(list(self._vectors.embed([_dated(scene) for scene in self.character.past])))

    def _index_past(self, vectors: Sequence[np.ndarray | None]) -> Lookup:
        lookup = Lookup(hers=True)
        for place, (scene, vector) in enumerate(zip(self.character.past, vectors, strict=True)):
            felt = [scene.emotions[name] for name in EMOTIONS] if scene.emotions else None
            lookup.put(place, _dated(scene), vector, felt)
        return lookup


def _dated(scene: PastScene) -> str:
    """With "aged eight" in front, a question about her childhood finds it."""
    return f"{scene.when} {scene.text}".strip()
