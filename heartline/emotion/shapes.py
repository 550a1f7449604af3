"""Turns in her recent moods that say more than where she is now."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Literal

from heartline.emotion.record import MoodRecord

Shape = Literal["soured", "lifting", "surge", "plunge"]

_SHOWN_HOURS = 2
_JUMP = 0.45
# Low moods must reach back this far to count as a low spell, and not as one bad evening.
_SHORTEST_SPELL = timedelta(days=2)


def shape_of(records: Sequence[MoodRecord], hours: float) -> Shape | None:
    """`hours` have passed since the last of `records`."""
    if hours > _SHOWN_HOURS or len(records) < 2:
        return None
    valence = records[-1].valence
    if valence < -0.2 and any(record.valence > 0.25 for record in _within(records, hours=6)):
        return "soured"
    if valence > 0.05 and records[-2].valence > 0.05 and _low_spell(_within(records, hours=72)):
        return "lifting"
    for earlier in _within(records, hours=2):
        if abs(valence - earlier.valence) >= _JUMP:
            return "surge" if valence > earlier.valence else "plunge"
    return None


def _within(records: Sequence[MoodRecord], hours: float) -> list[MoodRecord]:
    """Newest first."""
    start = records[-1].at - timedelta(hours=hours)
    return [record for record in reversed(records) if record.at >= start]


def _low_spell(newest_first: Sequence[MoodRecord]) -> bool:
    before = newest_first[2:]
    if not before or newest_first[0].at - before[-1].at < _SHORTEST_SPELL:
        return False
    return sum(record.valence for record in before) / len(before) < -0.15
