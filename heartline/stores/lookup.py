"""Search in a small set of texts, such as facts or a character's own past."""

import numpy as np

from heartline import words
from heartline.recall.fusion import fuse_ranks
from heartline.recall.records import Floats
from heartline.stores.arrays import best
from heartline.stores.keywords import KeywordIndex
from heartline.stores.vectors import VectorIndex


class Lookup:
    def __init__(self) -> None:
        self._rows: dict[int, int] = {}
        self._keywords = KeywordIndex()
        self._vectors = VectorIndex()

    def put(self, key: int, text: str, vector: Floats | None) -> None:
        row = self._rows.setdefault(key, len(self._rows))
        self._keywords.put([row], [words.pack(text)])
        self._vectors.put([row], [None if vector is None else vector.astype(np.float16).tobytes()])

    def drop(self, key: int) -> None:
        if key in self._rows:
            self._keywords.drop(self._rows[key])
            self._vectors.drop(self._rows[key])

    def search(self, text: str, vector: Floats | None, limit: int, *, gate: bool = True) -> list[int]:
        weights = dict.fromkeys(map(words.term_id, words.terms(text)), 1.0)
        rankings = {"bm25": best(self._keywords.scores(weights, len(self._rows)), limit).tolist()}
        if vector is not None:
            rows, scores = self._vectors.nearest(vector, limit)
            rankings["vector"] = (rows[scores > 0.4] if gate else rows).tolist()
        keys = list(self._rows)
        return [keys[hit.key] for hit in fuse_ranks(rankings)[:limit]]
