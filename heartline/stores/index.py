"""One diary in memory, changed message by message. The caller holds a lock round every call."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from heartline import words
from heartline.recall import DEFAULT_STRATEGY, Entry, Hit, Query, Ranking, Strategy
from heartline.recall.background import measure
from heartline.recall.heat import Heat
from heartline.recall.records import Feel, Floats, Rows
from heartline.recall.strategies import reorder
from heartline.recall.tree import TopicTree
from heartline.stores.arrays import best
from heartline.stores.catalog import Catalog
from heartline.stores.keywords import KeywordIndex
from heartline.stores.search import NOTHING, Indexes, Scored, Search
from heartline.stores.timeline import Timeline
from heartline.stores.vectors import VectorIndex


class Excerpt(NamedTuple):
    """Copies of some messages, column by column."""

    keys: Rows
    texts: list[str]
    said_at: Floats
    emotions: Floats  # zeros where they were never read
    vectors: Floats
    names: set[str]  # the words in the speakers' names


class DiaryIndex:
    def __init__(self) -> None:
        self._indexes = Indexes(Catalog(), KeywordIndex(), Timeline(), VectorIndex(), VectorIndex())
        self._catalog, self._keywords, self._timeline, self._vectors, self._notes_vectors = self._indexes
        self._latest: Search | None = None
        self.heat = Heat()
        self.tree: TopicTree | None = None

    def __len__(self) -> int:
        return len(self._catalog.row_of)

    @property
    def nbytes(self) -> int:
        """An estimate."""
        return sum(index.nbytes for index in self._indexes)

    @property
    def embedded(self) -> int:
        """How many of the messages have a vector."""
        return len(self._vectors)

    def put(self, entries: Iterable[Entry]) -> None:
        """Insert, or replace by key. One large batch loads much faster than many small ones."""
        batch = list({entry.key: entry for entry in entries}.values())
        if not batch:
            return
        self._latest = None
        rows = self._catalog.put(batch)
        self._keywords.put(rows, [entry.terms + entry.notes_terms for entry in batch])
        self._timeline.put(np.array(rows), batch)
        self._vectors.put(rows, [entry.vector for entry in batch])
        self._notes_vectors.put(rows, [entry.notes_vector for entry in batch])
        self._shelve([entry.key for entry in batch])

    def drop(self, keys: Iterable[int]) -> None:
        rows = self._catalog.drop(keys)
        if not rows:
            return
        self._latest = None
        self._timeline.drop(rows)
        for row, key in zip(rows, self._catalog.keys[rows].tolist(), strict=True):
            for index in (self._keywords, self._vectors, self._notes_vectors):
                index.drop(row)
            self.heat.forget(key)
            if self.tree:
                self.tree.shelves.pop(key, None)

    def by_words(self, query: Query) -> Ranking:
        return self._ranking(self._search(query).by_words())

    def by_meaning(
        self,
        query: Query,
        vector: Floats | None,
        *,
        emotions: Sequence[float] | None = None,
        strategy: Strategy = DEFAULT_STRATEGY,
        background: Floats | None = None,
        feel: Feel | None = None,
    ) -> Ranking:
        """`background` holds the vectors of `background.SENTENCES`. `feel` reads what nobody has yet."""
        if vector is None:
            return self._ranking(NOTHING)
        rows, scores, evidence = self._search(query).by_meaning(
            vector, measure(vector, background), self.heat.gains()
        )
        if emotions and strategy != "semantic":
            if feel:
                self._read_emotions(rows, feel)
            order = reorder(strategy, scores, self._catalog.emotions[rows], emotions)
            rows, scores = rows[order], scores[order]
        if self.tree:
            order = self.tree.arrange(self._catalog.keys[rows].tolist())
            rows, scores = rows[order], scores[order]
        return self._ranking(Scored(rows, scores, evidence))

    def by_time(self, query: Query) -> Ranking:
        return self._ranking(self._search(query).by_time())

    def fuse(
        self, query: Query, rankings: Mapping[str, Ranking], *, limit: int, first: Sequence[int] = ()
    ) -> list[Hit]:
        """Best first, and empty when nothing is relevant. The keys in `first` lead, relevant or not."""
        return self._search(query).fuse(rankings, limit, first)

    def sharing_words(self, text: str, limit: int) -> list[int]:
        """Plain BM25, with no context and with repeats left in."""
        totals = self._keywords.match(map(words.term_id, words.terms(text)), self._catalog.size).totals
        return list(self._catalog.keys[best(totals, limit)].tolist())

    def users_latest(self, count: int) -> Excerpt:
        """The user's latest messages that have a vector."""
        catalog, rows = self._catalog, self._vectors.having(self._timeline.rows())
        rows = rows[catalog.by_user[rows]][-count:]
        texts = [catalog.texts[row] for row in rows.tolist()]
        said_at, vectors = self._timeline.said_at(rows), self._vectors.vectors(rows)
        names = {word for name in catalog.names for word in name}
        return Excerpt(catalog.keys[rows], texts, said_at, catalog.emotions[rows], vectors, names)

    def vectors(self) -> tuple[list[int], Floats]:
        """The keys that have a vector, and a copy of those vectors: what a `TopicTree` grows from."""
        rows = self._vectors.having(self._timeline.rows())
        return self._catalog.keys[rows].tolist(), self._vectors.vectors(rows)

    def plant(self, tree: TopicTree) -> None:
        """Use a tree from now on, adding what arrived while it grew, less what was dropped."""
        self.tree = tree
        for key in tree.shelves.keys() - self._catalog.row_of.keys():
            del tree.shelves[key]
        self._shelve(self._catalog.row_of)

    def _read_emotions(self, rows: Rows, feel: Feel) -> None:
        """Imported messages and her own replies come without emotions. They are read when first needed."""
        unread = self._vectors.having(rows[self._catalog.emotions[rows, 0] == 0])
        for row, vector in zip(
            unread.tolist(), self._vectors.vectors(unread).astype(np.float32), strict=True
        ):
            self._catalog.emotions[row] = feel(self._catalog.texts[row], vector)

    def _shelve(self, keys: Iterable[int]) -> None:
        if tree := self.tree:
            rows = self._vectors.having(self._catalog.rows(key for key in keys if key not in tree.shelves))
            for key, vector in zip(
                self._catalog.keys[rows].tolist(), self._vectors.vectors(rows), strict=True
            ):
                tree.add(key, vector)

    def _search(self, query: Query) -> Search:
        if not self._latest or self._latest.query != query:
            self._latest = Search(query, self._indexes)
        return self._latest

    def _ranking(self, scored: Scored) -> Ranking:
        ranking: Ranking = {
            "keys": self._catalog.keys[scored.rows].tolist(),
            "scores": scored.scores.astype(float).round(3).tolist(),
        }
        if scored.evidence is not None:
            ranking["evidence"] = round(scored.evidence, 3)
        return ranking
