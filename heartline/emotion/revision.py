"""Correct a local reading with a model's, which may be any JSON at all."""

import math
from collections.abc import Mapping
from typing import Any, get_args

from heartline.emotion.reading import EMOTIONS, Reading, Sentiment, Target
from heartline.emotion.scale import clamp

_RANGES = {"intensity": (1, 5), "arousal_impact": (-5, 5), "valence": (-1, 1), "arousal": (0, 1)}
_LONGEST_INTENTION = 40


def revise(local: Reading, raw: object) -> Reading:
    """Each field of `raw` is clamped, or dropped in favour of the local one. Never raises."""
    if not isinstance(raw, Mapping):
        return local
    fields: dict[str, Any] = {name: _number(raw.get(name), *limits) for name, limits in _RANGES.items()}
    fields |= {
        "sentiment": _choice(raw.get("sentiment"), get_args(Sentiment)),
        "target": _choice(raw.get("target"), get_args(Target)),
        "intention": _label(raw.get("intention")),
        "distress": _flag(raw.get("distress")),
        "emotions": local.emotions | _emotions(raw.get("emotions")),
    }
    given = {name: value for name, value in fields.items() if value is not None}
    revised = local.model_copy(update=given)
    if revised.hostile and not local.hostile and not {"sentiment", "target"} <= given.keys():
        # Half a reading accuses nobody: the model must say both that it is negative and that it is at her.
        return revised.model_copy(update={"target": "user" if local.distress or local.confiding else "other"})
    return revised


def _number(value: object, low: float, high: float) -> float | None:
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        return None
    try:
        number = float(value)
    except (ValueError, OverflowError):
        return None
    return float(clamp(number, low, high)) if math.isfinite(number) else None


def _choice(value: object, choices: tuple[str, ...]) -> str | None:
    word = value.strip().lower() if isinstance(value, str) else None
    return word if word in choices else None


def _flag(value: object) -> bool | None:
    if isinstance(value, bool):
        return value
    word = _choice(value, ("true", "false"))
    return None if word is None else word == "true"


def _label(value: object) -> str | None:
    label = " ".join(value.split())[:_LONGEST_INTENTION] if isinstance(value, str) else ""
    return label if label and label.isprintable() else None


def _emotions(value: object) -> dict[str, float]:
    if isinstance(value, list) and len(value) == len(EMOTIONS):
        value = dict(zip(EMOTIONS, value, strict=True))
    if not isinstance(value, Mapping):
        return {}
    return {name: score for name in EMOTIONS if (score := _number(value.get(name), 1, 10)) is not None}
