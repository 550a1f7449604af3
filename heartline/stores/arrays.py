"""Two numpy chores that every index shares."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from heartline.recall.records import Floats, Rows


def with_room(array: NDArray[Any], size: int, fill: float = 0) -> NDArray[Any]:
    """The array, or a copy with room to spare, so that adding a row seldom copies."""
    if size <= len(array):
        return array
    larger = np.full((size + size // 4 + 16, *array.shape[1:]), fill, dtype=array.dtype)
    larger[: len(array)] = array
    return larger


def best(scores: Floats, count: int) -> Rows:
    """The places of the highest positive scores, best first. Of equals, the later comes first."""
    places = np.flatnonzero(scores > 0)
    if len(places) > count:
        found = scores[places]
        cut = np.partition(found, -count)[-count]
        places = np.concatenate([places[found == cut], places[found > cut]])[-count:]
    return places[np.lexsort((-places, -scores[places]))]
