"""A line chart in Braille characters, each of which is two dots wide and four high."""

from collections.abc import Sequence

_BLANK = 0x2800
_DOTS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))


def plot(values: Sequence[float], low: float, high: float, height: int) -> list[str]:
    """Rows from the top, two values to a column."""
    cells = [[0] * ((len(values) + 1) // 2) for _ in range(height)]
    levels = [
        round((high - min(high, max(low, value))) / (high - low) * (4 * height - 1)) for value in values
    ]
    for x, level in enumerate(levels):
        before = levels[max(0, x - 1)]
        for y in range(min(before, level), max(before, level) + 1):
            cells[y // 4][x // 2] |= _DOTS[y % 4][x % 2]
    return ["".join(chr(_BLANK + dots) if dots else " " for dots in row) for row in cells]
