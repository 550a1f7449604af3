"""One diary's three routes, and their fusion."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import tzinfo

from heartline import words
from heartline.recall import DEFAULT_STRATEGY, Entry, Hit, Query, Ranking, Strategy
from heartline.recall.fusion import fuse_ranks
from heartline.recall.records import Floats
from heartline.stores.arrays import best
from heartline.stores.keywords import KeywordIndex
from heartline.stores.vectors import VectorIndex

DEPTH = 30


class DiaryIndex:
    def __init__(self, zone: tzinfo) -> None:
        self._rows: dict[int, int] = {}
        self._keys: list[int] = []
        self._times: dict[int, list[tuple[float, float]]] = {}
        self._keywords = KeywordIndex()
        self._vectors = VectorIndex()

    def __len__(self) -> int:
        return len(self._times)

    @property
    def nbytes(self) -> int:
        return self._keywords.nbytes + self._vectors.nbytes

    def put(self, entries: Iterable[Entry]) -> None:
        batch = {entry.key: entry for entry in entries}
        if not batch:
            return
        self._keys += [key for key in batch if key not in self._rows]
        rows = [self._rows.setdefault(key, len(self._rows)) for key in batch]
        self._keywords.put(rows, [entry.terms + entry.notes_terms for entry in batch.values()])
        self._vectors.put(rows, [entry.vector for entry in batch.values()])
        self._times.update({e.key: [(e.said_at, e.said_at + 1), *e.happened] for e in batch.values()})

    def drop(self, keys: Iterable[int]) -> None:
        for key in keys:
            if self._times.pop(key, None):
                self._keywords.drop(self._rows[key])
                self._vectors.drop(self._rows[key])

    def by_words(self, query: Query) -> Ranking:
        scores = self._keywords.scores(dict.fromkeys(map(words.term_id, query.terms), 1.0), len(self._keys))
        rows = best(scores, DEPTH)
        return {"keys": [self._keys[row] for row in rows], "scores": scores[rows].tolist()}

    def by_meaning(
        self,
        query: Query,
        vector: Floats | None,
        *,
        emotions: Sequence[float] | None = None,
        strategy: Strategy = DEFAULT_STRATEGY,
    ) -> Ranking:
        if vector is None or not query.terms:
            return {"keys": [], "scores": []}
        rows, scores = self._vectors.nearest(vector, DEPTH)
        near = scores > 0.4
        return {"keys": [self._keys[row] for row in rows[near]], "scores": scores[near].tolist()}

    def by_time(self, query: Query) -> Ranking:
        spans = [(span.start.timestamp(), span.end.timestamp()) for span in query.spans if query.asks]
        keys = [
            key
            for key, times in (self._times.items() if spans else ())
            if any(start < until and since < end for start, end in times for since, until in spans)
        ][:DEPTH]
        return {"keys": keys, "scores": [1.0] * len(keys)}

    def fuse(
        self, query: Query, rankings: Mapping[str, Ranking], *, limit: int, first: Sequence[int] = ()
    ) -> list[Hit]:
        routes = {"alias": first} | {route: ranking["keys"] for route, ranking in rankings.items()}
        hits = sorted(fuse_ranks(routes), key=lambda hit: "alias" not in hit.routes)
        return [hit for hit in hits if hit.key in self._times and hit.key not in query.skip][:limit]
