"""BM25 over numbered rows, changed in place: a write touches only the terms that it holds."""

import math
from array import array
from collections.abc import Mapping, Sequence

import numpy as np

from heartline.recall.records import Floats, Rows
from heartline.stores.arrays import with_room

K1 = 1.2  # how soon repeating a term stops counting
B = 0.4  # how much a long message is marked down


class KeywordIndex:
    def __init__(self) -> None:
        # For each term id, the rows that hold it and how often, as (row, count) pairs end to end.
        self._postings: dict[int, array[int]] = {}
        self._packed: dict[int, bytes] = {}
        self._lengths = np.zeros(0, np.float32)
        self._total_length = 0

    @property
    def nbytes(self) -> int:
        return 12 * self._total_length + 150 * (len(self._postings) + len(self._packed))

    def put(self, rows: Sequence[int], packed: Sequence[bytes]) -> None:
        """Give each row the terms that `words.pack` encoded."""
        for row in rows:
            self.drop(row)
        self._packed.update(zip(rows, packed, strict=True))
        lengths = [len(terms) // 4 for terms in packed]
        self._lengths = with_room(self._lengths, max(rows) + 1)
        self._lengths[rows] = lengths
        self._total_length += sum(lengths)

        # One sort of (term, row) pairs groups the whole batch by term.
        terms = np.frombuffer(b"".join(packed), "<u4").astype(np.uint64)
        owners = np.repeat(np.array(rows, np.uint64), lengths)
        pairs, counts = np.unique(terms << np.uint64(32) | owners, return_counts=True)
        ids, sizes = np.unique(pairs >> np.uint64(32), return_counts=True)
        postings = np.column_stack([pairs.astype(np.int32), counts.astype(np.int32)]).tobytes()
        start = 0
        for term, end in zip(ids.tolist(), (np.cumsum(sizes) * 8).tolist(), strict=True):
            self._postings.setdefault(term, array("i")).frombytes(postings[start:end])
            start = end

    def drop(self, row: int) -> None:
        packed = self._packed.pop(row, None)
        if not packed:
            return
        self._total_length -= len(packed) // 4
        for term in set(np.frombuffer(packed, "<u4").tolist()):
            place = 2 * int(np.argmax(self.rows_with(term) == row))
            del self._postings[term][place : place + 2]
            if not self._postings[term]:
                del self._postings[term]

    def rows_with(self, term: int) -> Rows:
        return np.frombuffer(self._postings.get(term, b""), np.int32)[::2].astype(np.intp)

    def count(self, term: int) -> int:
        """How many rows hold the term."""
        return len(self._postings.get(term, ())) // 2

    def rarity(self, term: int) -> float:
        """Lucene's inverse document frequency, which stays positive in a diary of one message."""
        count = self.count(term)
        return math.log(1 + (len(self._packed) - count + 0.5) / (count + 0.5))

    def terms_of(self, row: int) -> frozenset[int]:
        return frozenset(np.frombuffer(self._packed[row], "<u4").tolist())

    def scores(self, weights: Mapping[int, float], size: int) -> Floats:
        """The BM25 score of each of `size` rows, for term ids with a weight each."""
        scores = np.zeros(size, np.float32)
        for term in weights.keys() & self._postings.keys():
            rows = self.rows_with(term)
            counts = np.frombuffer(self._postings[term], np.int32)[1::2].astype(np.float32)
            damping = self._lengths[rows] * (K1 * B * len(self._packed) / self._total_length) + K1 * (1 - B)
            scores[rows] += weights[term] * self.rarity(term) * (K1 + 1) * counts / (counts + damping)
        return scores
