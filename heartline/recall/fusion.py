"""Weighted reciprocal rank fusion (Cormack, Clarke and Büttcher, 2009)."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import count

from heartline.recall.records import Hit

# With the usual 60, two middling ranks beat one first place, and recall on real talk is worse.
K = 10
# The other routes already favour the period that is asked about, so the time route mostly fills up.
WEIGHTS = {"alias": 1.0, "bm25": 1.4, "vector": 1.0, "time": 0.3}
# A message with more subject words than this shares some with almost any memory.
WORDY = 10
# Keyword scores this close differ only by length. They share a rank, and meaning decides between them.
TIE = 0.05


def route_weights(subject_words: int) -> dict[str, float]:
    return WEIGHTS | {"bm25": WEIGHTS["bm25"] * WORDY / max(subject_words, WORDY)}


def shared_ranks(scores: Sequence[float]) -> list[int]:
    """Ranks for falling scores, in which a result is behind only those that are clearly better."""
    negated = [-score for score in scores]
    return [1 + bisect_left(negated, score * (1 + TIE)) for score in negated]


def fuse_ranks(
    rankings: Mapping[str, Sequence[int]],
    weights: Mapping[str, float] | None = None,
    k: float = 60,
    ranks: Mapping[str, Sequence[int]] | None = None,
) -> list[Hit]:
    """Each route gives a key `weight / (k + rank)`. With the defaults this is plain RRF.

    A route's ranks count up from 1, unless they are given in `ranks`.
    """
    scores: dict[int, float] = {}
    routes: dict[int, dict[str, int]] = {}
    for route, keys in rankings.items():
        weight = weights[route] if weights else 1
        for key, rank in zip(keys, (ranks or {}).get(route) or count(1), strict=False):
            scores[key] = scores.get(key, 0) + weight / (k + rank)
            routes.setdefault(key, {})[route] = rank
    return [
        Hit(key, scores[key], routes[key]) for key in sorted(scores, key=scores.__getitem__, reverse=True)
    ]
