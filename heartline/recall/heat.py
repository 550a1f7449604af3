"""What she has just been reminded of comes to mind a little more easily."""

from collections import Counter, deque
from collections.abc import Iterable

# More than this, and a wrong recall keeps itself on top.
MOST_GAIN = 0.015
HITS_TO_FULL = 3
TURNS_KEPT = 20


class Heat:
    def __init__(self) -> None:
        self._turns: deque[set[int]] = deque(maxlen=TURNS_KEPT)

    def warm(self, keys: Iterable[int]) -> None:
        """Record what one chat turn recalled. Older turns cool off."""
        self._turns.append(set(keys))

    def forget(self, key: int) -> None:
        for turn in self._turns:
            turn.discard(key)

    def gains(self) -> dict[int, float]:
        """The similarity that each warm memory gains."""
        hits = Counter(key for turn in self._turns for key in turn)
        return {key: MOST_GAIN * min(count / HITS_TO_FULL, 1) for key, count in hits.items()}
