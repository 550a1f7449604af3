"""Mood-congruent ranking: the four strategies of Emotional RAG (Huang et al., 2024)."""

from collections.abc import Sequence

import numpy as np

from heartline.recall.records import Floats, Rows
from heartline.records import Strategy

DEFAULT_STRATEGY: Strategy = "semantic"

# How many memories the first step of a sequential strategy hands to the second.
SHORTLIST = 20
# The eight emotions, each at its lowest: a memory whose feeling was never read.
UNFELT = (1.0,) * 8


def reorder(strategy: Strategy, similarities: Floats, felt: Floats, emotions: Sequence[float]) -> Rows:
    """Order memories by their cosine to the message and by how alike they felt (a row of eight each)."""
    meaning = np.sqrt(np.maximum(2 - 2 * similarities, 0))  # Euclidean distance between unit vectors
    query = np.asarray(emotions, dtype=np.float32)
    lengths = np.linalg.norm(felt, axis=1) * np.linalg.norm(query)
    # The floor keeps meaning as the tie-break of C-M when the feelings are identical.
    feeling = np.maximum(1 - felt @ query / np.maximum(lengths, 1e-9), 1e-3)
    match strategy:
        case "semantic":
            return np.argsort(meaning, kind="stable")
        case "C-A":
            return np.argsort(meaning + feeling, kind="stable")
        case "C-M":
            return np.argsort(meaning * feeling, kind="stable")
        case "S-C":
            return _in_sequence(meaning, feeling)
        case "S-S":
            return _in_sequence(feeling, meaning)


def _in_sequence(first: Floats, second: Floats) -> Rows:
    order = np.lexsort((second, first))
    shortlist = order[:SHORTLIST]
    return np.concatenate([shortlist[np.argsort(second[shortlist], kind="stable")], order[SHORTLIST:]])
