"""Search by cosine over numbered rows, in FAISS at 16 bits a number."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from heartline.recall.records import Floats, Rows
from heartline.stores.arrays import with_room
from heartline.stores.sketches import Sketches

# Past this many vectors, only a shortlist is scored. Narrower ones have too few bits for a sketch.
EXACT_UP_TO = 20_000
NARROWEST_SKETCHED = 256
SHORTLISTED_ONE_IN = 20
SHORTLIST_PER_RESULT = 50


class VectorIndex:
    def __init__(self) -> None:
        self._faiss: Any = None
        self._slots = np.zeros(0, np.intp)  # each row's place in FAISS, or -1
        self._rows = np.zeros(0, np.intp)  # the reverse
        self._count = 0
        self._sketches: Sketches | None = None
        self.width = 0

    def __len__(self) -> int:
        return self._count

    @property
    def nbytes(self) -> int:
        sketched = self._sketches.nbytes if self._sketches else 0
        return 2 * self.width * len(self._rows) + self._slots.nbytes + self._rows.nbytes + sketched

    def put(self, rows: Sequence[int], vectors: Sequence[bytes | None]) -> None:
        """Give each row a unit vector of float16, or none."""
        self._slots = with_room(self._slots, max(rows) + 1, -1)
        for row in np.array(rows)[self._slots[rows] >= 0]:
            self.drop(row)
        given = {row: vector for row, vector in zip(rows, vectors, strict=True) if vector}
        if not given:
            return
        codes = np.frombuffer(b"".join(given.values()), np.uint8).reshape(len(given), -1)
        if not self._count:
            self._start(codes.shape[1] // 2)
        self._faiss.add_sa_codes(codes)
        slots = np.arange(self._count, self._count + len(given))
        self._count += len(given)
        self._rows = with_room(self._rows, self._count)
        self._rows[slots] = list(given)
        self._slots[list(given)] = slots
        if self._sketches:
            self._sketches.put(slots[0], codes.view(np.float16))
        elif self._count > EXACT_UP_TO and self.width >= NARROWEST_SKETCHED:
            self._sketches = Sketches(self._codes())

    def drop(self, row: int) -> None:
        """The last vector moves into the gap, so that nothing else shifts."""
        slot = self._slots[row]
        if slot < 0:
            return
        self._count -= 1
        codes, moved = self._codes(), self._rows[self._count]
        codes[slot] = codes[self._count]
        if self._sketches:
            self._sketches.put(slot, codes[slot][None])
        self._rows[slot], self._slots[moved] = moved, slot
        self._slots[row] = -1
        self._faiss.codes.resize(self._count * self._faiss.code_size)
        self._faiss.ntotal = self._count

    def nearest(self, vector: Floats, count: int, among: Rows | None = None) -> tuple[Rows, Floats]:
        """Rows and their cosines, best first. A vector of another width matches nothing."""
        if len(vector) != self.width or not self._count:
            return np.zeros(0, np.intp), np.zeros(0, np.float32)
        query = vector[None].astype(np.float32)
        with _one_thread():
            some = self._shortlist(vector, count) if among is None else self._slots[self.having(among)]
            parameters = None if some is None else self._only(some)
            scores, slots = self._faiss.search(query, min(count, self._count), params=parameters)
        found = slots[0] >= 0
        return self._rows[slots[0][found]], scores[0][found]

    def having(self, rows: Rows) -> Rows:
        """Those of the rows that have a vector."""
        return rows[self._slots[rows] >= 0]

    def vectors(self, rows: Rows) -> Floats:
        """A copy, in float16, for rows that have one."""
        return self._codes()[self._slots[rows]] if len(rows) else np.zeros((0, self.width), np.float16)

    def _shortlist(self, vector: Floats, count: int) -> Rows | None:
        """The slots that are worth scoring, or None for all."""
        size = max(self._count // SHORTLISTED_ONE_IN, SHORTLIST_PER_RESULT * count)
        if self._sketches and self._count > max(EXACT_UP_TO, size):
            return self._sketches.likeliest(vector, size, self._count)
        return None

    def _only(self, slots: Rows) -> Any:
        import faiss

        allowed = np.zeros(self._count, bool)
        allowed[slots] = True
        bitmap = np.packbits(allowed, bitorder="little")
        # FAISS's type stubs lack the keyword and the one-argument form that its wrappers add.
        return faiss.SearchParameters(sel=faiss.IDSelectorBitmap(bitmap))  # type: ignore[call-arg, arg-type]

    def _start(self, width: int) -> None:
        import faiss

        self.width, self._sketches = width, None
        self._faiss = faiss.IndexScalarQuantizer(
            width, faiss.ScalarQuantizer.QT_fp16, faiss.METRIC_INNER_PRODUCT
        )

    def _codes(self) -> Floats:
        """A view of FAISS's own storage, valid until the next write."""
        import faiss

        codes: Floats = faiss.rev_swig_ptr(self._faiss.codes.data(), self._faiss.codes.size()).view(
            np.float16
        )
        return codes.reshape(-1, self.width)


@contextmanager
def _one_thread() -> Iterator[None]:
    """One query gains nothing from a team of threads, and waits long for it on a busy machine."""
    import faiss

    threads = faiss.omp_get_max_threads()
    faiss.omp_set_num_threads(1)
    try:
        yield
    finally:
        faiss.omp_set_num_threads(threads)
