"""Time words in Chinese and English: text and a clock in, time spans out."""

from heartline.timewords.spans import Span, find_times

__all__ = ["Span", "find_times"]
