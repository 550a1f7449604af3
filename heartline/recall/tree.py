"""The topic tree: memories shelved into books, and each book into ever narrower chapters."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from heartline.recall.clusters import cluster
from heartline.recall.records import Floats, Rows

SMALLEST_DIARY = 1000
BOOKS = 24
BRANCHES = 3
LARGEST_LEAF = 25
DEEPEST = 5
LOPSIDED = 0.9  # a split that leaves this share in one child is no split
BOOKS_OPENED = 2

Shelf = tuple[int, ...]  # the way from the root to a leaf; its first step is the book


@dataclass
class _Node:
    centres: Floats | None = None
    children: list["_Node"] = field(default_factory=list)


class TopicTree:
    def __init__(self, keys: Sequence[int], vectors: Floats) -> None:
        """Takes seconds for a large diary, so build it away from the turn."""
        self.shelves: dict[int, Shelf] = {}
        self._root = self._grow(np.array(keys), vectors, ())

    def add(self, key: int, vector: Floats) -> None:
        """Shelve a new memory under the nearest centres. Nothing else moves."""
        node, shelf = self._root, []
        while node.centres is not None:
            shelf.append(int((node.centres @ vector).argmax()))
            node = node.children[shelf[-1]]
        self.shelves[key] = tuple(shelf)

    def arrange(self, keys: Sequence[int]) -> Rows:
        """Reorder candidates that come best first: the best leaf of each of the best books leads.

        A node is as good as its best member, so the descent through a book ends at the leaf of the
        book's first candidate. A memory that is a bit like everything is shelved elsewhere, and waits.
        """
        shelves = [self.shelves.get(key, ()) for key in keys]
        best_leaf: dict[Shelf, Shelf] = {}
        for shelf in shelves:
            best_leaf.setdefault(shelf[:1], shelf)
        opened = list(best_leaf.values())[:BOOKS_OPENED]
        return np.argsort([shelf not in opened for shelf in shelves], kind="stable")

    def _grow(self, keys: Rows, vectors: Floats, shelf: Shelf) -> _Node:
        if len(keys) > LARGEST_LEAF and len(shelf) < DEEPEST:
            centres, labels = cluster(vectors, BRANCHES if shelf else BOOKS)
            if np.bincount(labels).max() < LOPSIDED * len(keys):
                members = [labels == child for child in range(len(centres))]
                return _Node(
                    centres,
                    [
                        self._grow(keys[own], vectors[own], (*shelf, child))
                        for child, own in enumerate(members)
                    ],
                )
        self.shelves.update(dict.fromkeys(keys.tolist(), shelf))
        return _Node()
