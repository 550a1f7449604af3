"""Search in a small set of texts that stand alone, such as facts or a character's own past."""

from collections.abc import Sequence

import numpy as np

from heartline import words
from heartline.recall import DEFAULT_STRATEGY, Strategy, fusion
from heartline.recall import gate as rules
from heartline.recall.background import measure
from heartline.recall.query import timeless_query
from heartline.recall.records import Floats
from heartline.recall.strategies import SHORTLIST, UNFELT, reorder
from heartline.stores.arrays import best
from heartline.stores.keywords import KeywordIndex
from heartline.stores.vectors import VectorIndex

# Asked about her own life, she takes any scene that is better than unrelated.
BAR_WHEN_ASKED_ABOUT_HER = 0.0


class Lookup:
    def __init__(self, *, hers: bool = False) -> None:
        self._hers = hers
        self._row_of: dict[int, int] = {}
        self._items: dict[int, tuple[int, str, Sequence[float]]] = {}  # by row: key, text, emotions
        self._keywords = KeywordIndex()
        self._vectors = VectorIndex()

    def put(
        self, key: int, text: str, vector: Floats | None, emotions: Sequence[float] | None = None
    ) -> None:
        row = self._row_of.setdefault(key, len(self._row_of))
        self._items[row] = key, text, emotions or UNFELT
        self._keywords.put([row], [words.pack(text)])
        self._vectors.put([row], [None if vector is None else vector.astype(np.float16).tobytes()])

    def drop(self, key: int) -> None:
        row = self._row_of.get(key, -1)
        if self._items.pop(row, None):
            self._keywords.drop(row)
            self._vectors.drop(row)

    def search(
        self,
        text: str,
        vector: Floats | None,
        limit: int,
        *,
        gate: bool = True,
        background: Floats | None = None,
        emotions: Sequence[float] | None = None,
        strategy: Strategy = DEFAULT_STRATEGY,
    ) -> list[int]:
        """Keys, best first. Without the gate, the nearest come back however far they are."""
        if not self._items:
            return []
        query = timeless_query(text)
        if gate and not query.subject:
            return []
        depth = max(limit, SHORTLIST)
        terms = (words.term_id(term) for word in query.subject for term in words.word_terms(word))
        routes = {"bm25": best(self._keywords.match(terms, len(self._row_of)).totals, depth).tolist()}
        meaning: dict[int, float] = {}
        if vector is not None:
            rows, cosines = self._vectors.nearest(vector, depth)
            yardstick = measure(vector, background)
            meaning = {
                row: rules.meaning_evidence(cosine, yardstick)
                for row, cosine in zip(rows.tolist(), cosines.tolist(), strict=True)
            }
            if emotions and meaning:
                rows = rows[
                    reorder(strategy, cosines, np.array([self._items[row][2] for row in meaning]), emotions)
                ]
            routes["vector"] = rows.tolist()
        found = [
            hit.key for hit in fusion.fuse_ranks(routes, fusion.route_weights(len(query.subject)), fusion.K)
        ]
        if gate:
            needed = (
                BAR_WHEN_ASKED_ABOUT_HER
                if self._hers and query.about_her
                else rules.bar(query, len(self._items))
            )
            shared = {
                row: rules.word_evidence(query.subject, self._items[row][1], self._keywords.terms_of(row))
                for row in routes["bm25"]
            }
            found = [
                row for row in found if rules.is_open(query, needed, shared.get(row, 0), meaning.get(row))
            ]
        return [self._items[row][0] for row in found[:limit]]
