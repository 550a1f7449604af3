"""Keeping a short list from saying one thing ten times."""

from collections import defaultdict
from collections.abc import Callable, Sequence, Set
from typing import Any

import numpy as np

from heartline.recall.records import Floats, Rows

# Two messages are alike when they share this much of their terms.
ALIKE = 0.75
# Two of a kind may stay: they can differ in the one word that matters.
MOST_OF_A_KIND = 2


def are_alike(shared: Any, total: Any) -> Any:
    """For counts or arrays of counts: the terms that two messages share, and the sum of their terms."""
    return shared >= ALIKE * (total - shared)


def is_repeat(terms: Set[int], chosen: Sequence[Set[int]]) -> bool:
    return sum(are_alike(len(terms & other), len(terms) + len(other)) for other in chosen) >= MOST_OF_A_KIND


def without_repeats(
    ranked: Sequence[int], groups: Sequence[int], terms_of: Callable[[int], Set[int]], limit: int
) -> list[int]:
    """The first few, leaving out those that repeat others of their group."""
    chosen: list[int] = []
    seen: dict[int, list[Set[int]]] = defaultdict(list)
    for item, group in zip(ranked, groups, strict=True):
        if len(chosen) >= limit:
            break
        if not is_repeat(terms := terms_of(item), seen[group]):
            chosen.append(item)
            seen[group].append(terms)
    return chosen


def with_one_of_each(chosen: Sequence[int], wanted: Sequence[Sequence[int]], limit: int) -> list[int]:
    """Make room at the end for one item from each list in `wanted`. The best keeps its place."""
    items, reserved = list(chosen), set(chosen[:1])
    for options in wanted:
        if not any(item in options for item in items):
            items.append(options[0])
        reserved.add(next(item for item in items if item in options))
    kept = set(sorted(items, key=lambda item: item not in reserved)[:limit])
    return [item for item in items if item in kept]


def spread(sittings: Rows, substance: Floats, count: int) -> Rows:
    """Order messages so that the first few, however many are taken, cover the whole stretch.

    Every sitting gives its fullest message before any gives a second. `sittings` is ascending.
    """
    starts = np.flatnonzero(np.diff(sittings, prepend=-1))
    ends = np.append(starts[1:], len(sittings))
    turns = [
        (turn, order, int(starts[sitting] + place))
        for order, sitting in enumerate(_far_apart(len(starts), count))
        for turn, place in enumerate(
            np.argsort(-substance[starts[sitting] : ends[sitting]], kind="stable")[:count]
        )
    ]
    return np.array([place for _, _, place in sorted(turns)[:count]], np.intp)


def _far_apart(size: int, count: int) -> list[int]:
    """Up to `count` of range(size): the two ends, then the middle, the quarters, and so on."""
    chosen: dict[int, None] = {}
    parts = 1
    while len(chosen) < min(size, count):
        chosen |= dict.fromkeys(round(part * (size - 1) / parts) for part in range(parts + 1))
        parts *= 2
    return list(chosen)[:count]
