"""Keeping a number on its scale."""


def clamp(value: float, low: float, high: float) -> float:
    return low if value < low else high if value > high else value
