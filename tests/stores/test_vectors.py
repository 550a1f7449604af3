import numpy as np
import pytest

from heartline.recall.clusters import unit
from heartline.stores.vectors import EXACT_UP_TO, NARROWEST_SKETCHED, VectorIndex

SIZE = EXACT_UP_TO + 4000


def put(index, rows, vectors):
    index.put(list(rows), [vectors[row].astype(np.float16).tobytes() for row in rows])


@pytest.mark.parametrize(("width", "crowding"), [(NARROWEST_SKETCHED, 0), (NARROWEST_SKETCHED, 4), (8, 0)])
def test_a_large_index_finds_the_nearest_after_additions_drops_and_changes(width, crowding):
    """Crowded vectors all lean one way, as those of some embedders do."""
    random = np.random.default_rng(0)
    lean = crowding * random.normal(size=width)
    subjects = random.normal(size=(SIZE // 8, width))
    vectors = unit(subjects[np.arange(SIZE) % len(subjects)] + 0.7 * random.normal(size=(SIZE, width)) + lean)
    index = VectorIndex()
    for start in range(0, SIZE, 3000):
        put(index, range(start, start + 3000), vectors)
    for row in range(500):
        index.drop(row)
    vectors[500:600] = vectors[:100]
    put(index, range(500, 600), vectors)

    kept = vectors.astype(np.float16).astype(np.float32)
    kept[:500] = 0
    for row in [*range(0, 100, 10), *range(SIZE - 500, SIZE, 50)]:
        exact = kept @ vectors[row].astype(np.float32)
        rows, cosines = index.nearest(vectors[row], 5)
        assert cosines == pytest.approx(np.sort(exact)[:-6:-1], abs=1e-5)
        assert cosines == pytest.approx(exact[rows], abs=1e-5)
    assert sorted(index.nearest(vectors[0], 5, among=np.array([3, 700, 900]))[0]) == [700, 900]
