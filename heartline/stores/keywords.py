"""BM25 over numbered rows, changed in place: a write touches only the terms that it holds."""

import math
from array import array
from bisect import bisect_right
from collections.abc import Collection, Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from heartline.recall.records import Floats, Rows
from heartline.stores.arrays import with_room

K1 = 1.2  # how soon repeating a term stops counting
B = 0.3  # how much a long message is marked down
# Past this much work, a query does without its commonest terms, which weigh least.
MOST_POSTINGS = 60_000


class Matches(NamedTuple):
    totals: Floats  # by row
    # One item for each row that holds each term, term after term.
    rows: Rows
    scores: Floats
    term_ends: Rows

    def by_term(self, rows: Rows) -> Floats:
        """A table of the given rows' scores, with a column for each term."""
        wanted = np.zeros(len(self.totals), bool)
        wanted[rows] = True
        places = np.empty(len(self.totals), np.intp)
        places[rows] = np.arange(len(rows))
        items = np.flatnonzero(wanted[self.rows])
        table = np.zeros((len(rows), len(self.term_ends)), np.float32)
        table[places[self.rows[items]], np.searchsorted(self.term_ends, items, "right")] = self.scores[items]
        return table


class KeywordIndex:
    def __init__(self) -> None:
        # For each term id, the rows that hold it and how often, as (row, count) pairs end to end.
        self._postings: dict[int, array[int]] = {}
        self._packed: dict[int, bytes] = {}
        self._lengths = np.zeros(0, np.float32)
        self._distinct = np.zeros(0, np.int32)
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
        self._distinct = with_room(self._distinct, max(rows) + 1)
        self._distinct[rows] = 0
        np.add.at(self._distinct, pairs.astype(np.int32), np.int32(1))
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

    def lengths(self, rows: Rows) -> Floats:
        return self._lengths[rows]

    def terms_of(self, row: int) -> frozenset[int]:
        return frozenset(np.frombuffer(self._packed[row], "<u4").tolist())

    def overlap(self, terms: Collection[int], size: int) -> tuple[Rows, Rows]:
        """For each of `size` rows: how many of the terms it holds, and its terms and these added up."""
        rows = np.frombuffer(b"".join(self._postings[term] for term in terms), np.int32)[::2]
        return np.bincount(rows, minlength=size), self._distinct[:size] + len(terms)

    def match(self, terms: Iterable[int], size: int) -> Matches:
        """The BM25 score of each of `size` rows for each of the term ids."""
        known = sorted(
            (term for term in set(terms) if term in self._postings), key=lambda term: (self.count(term), term)
        )
        sizes = [self.count(term) for term in known]
        kept = max(1, bisect_right(list(accumulate(sizes)), MOST_POSTINGS))
        known, sizes = known[:kept], sizes[:kept]
        postings = np.frombuffer(b"".join(self._postings[term] for term in known), np.int32)
        rows, counts = postings[::2].astype(np.intp), postings[1::2].astype(np.float32)
        damping = self._lengths[rows] * (K1 * B * len(self._packed) / max(self._total_length, 1)) + K1 * (
            1 - B
        )
        weights = np.array([(K1 + 1) * self.rarity(term) for term in known], np.float32)
        scores = np.repeat(weights, sizes) * counts / (counts + damping)
        totals = np.bincount(rows, scores, size).astype(float, copy=False)
        return Matches(totals, rows, scores, np.cumsum(sizes))
