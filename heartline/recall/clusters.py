"""Seeded spherical k-means, for the topic tree and for topics."""

import numpy as np

from heartline.recall.records import Floats, Rows

ROUNDS = 10
# Centres are fitted on a sample of this size, and then everything is assigned to them.
SAMPLE = 4096


def cluster(vectors: Floats, count: int) -> tuple[Floats, Rows]:
    """Up to `count` unit centres, none without members, and each vector's centre."""
    chosen = np.random.default_rng(0).permutation(len(vectors))[:SAMPLE]
    sample = vectors[chosen].astype(np.float32)
    centres = sample[:count]
    for _ in range(ROUNDS):
        labels = (sample @ centres.T).argmax(axis=1)
        centres = unit((labels == np.unique(labels)[:, None]) @ sample)
    blocks = (vectors[start : start + SAMPLE] for start in range(0, len(vectors), SAMPLE))
    labels = np.concatenate([(block.astype(np.float32) @ centres.T).argmax(axis=1) for block in blocks])
    used, labels = np.unique(labels, return_inverse=True)
    return centres[used], labels


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-9)
    return scaled
