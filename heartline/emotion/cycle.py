"""The optional 28-day cycle, which changes how hard messages land."""

from datetime import date
from typing import NamedTuple

CYCLE_DAYS = 28


class Phase(NamedTuple):
    inertia: float
    sensitivity: float
    pull_when_happy: float
    pull_when_low: float


STEADY = Phase(1.5, 1.0, 0.03, 0.03)
_PHASES = (
    (range(1, 6), Phase(1.3, 1.1, 0.03, 0.03)),
    (range(13, 16), Phase(1.8, 1.0, 0.01, 0.05)),
    (range(22, 29), Phase(0.8, 1.4, 0.08, 0.01)),
)


def cycle_day(today: date, start: date) -> int:
    return (today - start).days % CYCLE_DAYS + 1


def phase_on(today: date, start: date) -> Phase:
    day = cycle_day(today, start)
    return next((phase for days, phase in _PHASES if day in days), STEADY)
