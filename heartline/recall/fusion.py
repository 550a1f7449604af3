"""Weighted reciprocal rank fusion (Cormack, Clarke and Büttcher, 2009)."""

from collections.abc import Mapping, Sequence

from heartline.recall.records import Hit

# With the usual 60, two middling ranks beat one first place, and recall is worse on every set.
K = 10
# The other routes already favour the period that is asked about, so the time route mostly fills up.
WEIGHTS = {"alias": 1.0, "bm25": 1.4, "vector": 1.0, "time": 0.3}
# A message with more subject words than this shares some with almost any memory.
WORDY = 10


def route_weights(subject_words: int) -> dict[str, float]:
    return WEIGHTS | {"bm25": WEIGHTS["bm25"] * WORDY / max(subject_words, WORDY)}


def fuse_ranks(
    rankings: Mapping[str, Sequence[int]], weights: Mapping[str, float] | None = None, k: float = 60
) -> list[Hit]:
    """Each route gives a key `weight / (k + rank)`. With the defaults this is plain RRF."""
    scores: dict[int, float] = {}
    routes: dict[int, dict[str, int]] = {}
    for route, keys in rankings.items():
        weight = weights[route] if weights else 1
        for rank, key in enumerate(keys, 1):
            scores[key] = scores.get(key, 0) + weight / (k + rank)
            routes.setdefault(key, {})[route] = rank
    return [
        Hit(key, scores[key], routes[key]) for key in sorted(scores, key=scores.__getitem__, reverse=True)
    ]
