"""How fast her mood is moving, and how stirred that makes her seem."""

import math

from heartline.emotion.record import MoodRecord
from heartline.emotion.scale import clamp

_SLOPES_KEPT = 3
_SHORTEST_GAP_HOURS = 0.05


def add_slope(previous: MoodRecord, valence: float, hours: float) -> tuple[float, ...]:
    slope = (valence - previous.valence) / max(hours, _SHORTEST_GAP_HOURS)
    return (*previous.slopes, slope)[-_SLOPES_KEPT:]


def momentum(slopes: tuple[float, ...], hours: float) -> float:
    """Later slopes count for more."""
    if not slopes:
        return 0.0
    mean = sum(k * slope for k, slope in enumerate(slopes, 1)) / sum(range(len(slopes) + 1))
    return clamp(mean / 10 * math.exp(-hours / 6), -0.4, 0.4)


def effective_arousal(valence: float, arousal: float, momentum: float, hours: float) -> float:
    """A strong or fast-moving mood is never a sleepy one, and talking wakes her a little."""
    stirred = max(arousal, 2 * abs(momentum), 0.7 * abs(valence) + 0.1)
    return min(1.0, stirred + (0.15 if hours < 0.5 else 0.0))
