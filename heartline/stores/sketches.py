"""One bit for each number of a vector: enough to tell which vectors are worth an exact look."""

import numpy as np

from heartline.recall.records import Floats, Rows
from heartline.stores.arrays import with_room

_CENTRE_SAMPLE = 2000


class Sketches:
    """A bit says on which side of the centre a number lies. Some embedders keep to one side of 0."""

    def __init__(self, vectors: Floats) -> None:
        sample = vectors[:: -(-len(vectors) // _CENTRE_SAMPLE)]
        self._centre = sample.mean(axis=0, dtype=np.float32)
        self._bits = self._sketch(vectors)

    @property
    def nbytes(self) -> int:
        return self._bits.nbytes

    def put(self, first_slot: int, vectors: Floats) -> None:
        end = first_slot + len(vectors)
        self._bits = with_room(self._bits, end)
        self._bits[first_slot:end] = self._sketch(vectors)

    def likeliest(self, vector: Floats, count: int, slots_in_use: int) -> Rows:
        import faiss

        _, slots = faiss.knn_hamming(self._sketch(vector[None]), self._bits[:slots_in_use], count, "mc")
        return np.asarray(slots[0])

    def _sketch(self, vectors: Floats) -> np.ndarray:
        return np.packbits(vectors > self._centre, axis=1)
