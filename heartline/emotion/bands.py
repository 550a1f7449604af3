"""Where a mood stands among her own recent ones: 0 is usual for her."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from heartline.emotion.record import MoodRecord

_FEWEST_RECORDS = 20
# Closer than this is a tie, so that a history of small talk does not make a ripple look like a peak.
_TIE = 0.02


class Bands(NamedTuple):
    """The edges between neighbouring bands, rising."""

    edges: Sequence[float]

    def of(self, value: float) -> int:
        """A value that ties with edges goes to the band nearest the middle."""
        middle = len(self.edges) // 2
        lowest, highest = bisect_left(self.edges, value - _TIE), bisect_right(self.edges, value + _TIE)
        return min(max(middle, lowest), highest) - middle


FIXED_VALENCE = Bands((-0.35, -0.12, 0.12, 0.35))
FIXED_AROUSAL = Bands((0.45, 0.60))


def valence_bands(records: Sequence[MoodRecord]) -> Bands:
    """Five, from -2 to 2."""
    return _quantiles([record.valence for record in records], FIXED_VALENCE)


def arousal_bands(records: Sequence[MoodRecord]) -> Bands:
    """Three, from -1 to 1."""
    return _quantiles([record.effective_arousal for record in records], FIXED_AROUSAL)


def _quantiles(values: list[float], fixed: Bands) -> Bands:
    if len(values) < _FEWEST_RECORDS:
        return fixed
    values.sort()
    count = len(fixed.edges) + 1
    return Bands([values[len(values) * edge // count] for edge in range(1, count)])
