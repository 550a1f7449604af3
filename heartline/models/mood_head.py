"""Guesses a message's feeling from how near its vector lies to those of the bundled examples."""

import hashlib
import logging
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from io import BytesIO
from itertools import compress
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np

from heartline.files import write_whole
from heartline.models.embedder import Embedder
from heartline.models.mood_kinds import KINDS, SENTIMENTS, TARGETS
from heartline.models.mood_words import DATA

_SHARPNESS = 3.0  # How fast an example's say falls with its distance.
# Sentiment is smoothed so that it carries over to text unlike the examples; the rest needs detail.
_SENTIMENT_RIDGE = 8.0
_DETAIL_RIDGE = 0.5
_DANGER_RIDGE = 0.2
_SCALES = np.linspace(0, 20, 81)


class Example(NamedTuple):
    text: str
    kind: str
    target: str | None  # None for one that teaches only what is danger and what is not.


class Guess(NamedTuple):
    """Logits, in the order of SENTIMENTS, KINDS and TARGETS, and a score for danger."""

    sentiment: np.ndarray
    kind: np.ndarray
    target: np.ndarray
    danger: float  # Near 0 for a usual message, and towards 1 for one like the examples of danger.


class Head(NamedTuple):
    mean: np.ndarray
    anchors: np.ndarray  # The examples' vectors, centred and of unit length.
    weights: np.ndarray  # A row for each logit, a column for each example.

    def guess(self, vector: np.ndarray) -> Guess:
        # vecdot stays on this thread; waking BLAS's pool would cost more than the sums.
        cosines = np.vecdot(self.anchors, _unit(vector.astype(np.float32) - self.mean))
        logits = np.vecdot(self.weights, _kernel(cosines))
        sentiment, kind, target = np.split(logits[:-1], [len(SENTIMENTS), -len(TARGETS)])
        return Guess(sentiment, kind, target, float(logits[-1]))


def examples() -> list[Example]:
    feelings = [
        Example(text, kind, target)
        for path in _files("examples")
        for kind, targets in tomllib.loads(path.read_text("utf-8")).items()
        for target, lines in targets.items()
        for text in lines.strip().splitlines()
    ]
    return feelings + [
        Example(text, kind, None)
        for path in _files("danger")
        for kind, lines in tomllib.loads(path.read_text("utf-8"))["examples"].items()
        for text in lines.strip().splitlines()
    ]


def load_head(embedder: Embedder, cache: Path, width: int | None = None) -> Head:
    """Fitted once for each embedder, set of examples and version of this code, and again for a new width."""
    digest = hashlib.sha256(embedder.name.encode())
    code = Path(__file__)
    for source in (*_files("examples"), *_files("danger"), code, code.with_name("mood_kinds.py")):
        digest.update(source.read_bytes())
    path = cache / "mood-reader" / f"{digest.hexdigest()[:24]}.npz"
    # A missing or damaged file is fitted again.
    with suppress(OSError, ValueError, EOFError, BadZipFile), path.open("rb") as saved:
        head = Head(**np.load(saved))
        if width in (None, len(head.mean)):
            return head
    labelled = examples()
    head = fit(embedder.embed([example.text for example in labelled]), labelled)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        np.savez(packed := BytesIO(), **head._asdict())
        write_whole(path, [packed.getvalue()])
    except OSError as error:
        logging.getLogger("heartline").warning("The mood reader could not be cached: %s", error)
    return head


def fit(vectors: np.ndarray, labelled: Sequence[Example]) -> Head:
    """Kernel ridge regression, scaled to be only as sure as it proves on examples left out in turn.

    An embedder that knows nothing of feeling therefore gets little say.
    """
    full = np.array([example.target is not None for example in labelled])
    mean = vectors[full].mean(axis=0)
    anchors = _unit(vectors - mean)
    nearness = _kernel(anchors @ anchors.T)
    weights = np.zeros((len(SENTIMENTS) + len(KINDS) + len(TARGETS) + 1, len(labelled)))
    weights[:-1, full] = _feeling_weights(nearness[full][:, full], list(compress(labelled, full)))
    weights[-1] = _danger_weights(nearness, np.array([example.kind == "danger" for example in labelled]))
    return Head(*(np.ascontiguousarray(part, np.float32) for part in (mean, anchors, weights)))


def _feeling_weights(nearness: np.ndarray, labelled: Sequence[Example]) -> np.ndarray:
    smooth, detailed = (_inverse(nearness, ridge) for ridge in (_SENTIMENT_RIDGE, _DETAIL_RIDGE))
    return np.vstack(
        [
            _weights(smooth, [KINDS[example.kind].sentiment for example in labelled], SENTIMENTS),
            _weights(detailed, [example.kind for example in labelled], tuple(KINDS)),
            _weights(detailed, [example.target for example in labelled], TARGETS),
        ]
    )


def _danger_weights(nearness: np.ndarray, truth: np.ndarray) -> np.ndarray:
    inverse = _inverse(nearness, _DANGER_RIDGE)
    wanted = truth - truth.mean()
    weights = inverse @ wanted
    left_out = wanted - weights / np.diag(inverse)
    return np.asarray(weights * np.clip(left_out @ wanted / (left_out @ left_out), 0, 1))


def _inverse(nearness: np.ndarray, ridge: float) -> np.ndarray:
    return np.linalg.inv(nearness + ridge * np.eye(len(nearness)))


def _weights(inverse: np.ndarray, labels: Sequence[str | None], names: Sequence[str]) -> np.ndarray:
    truth = np.array(labels)[:, None] == np.array(names)
    wanted = truth - truth.mean(axis=0)
    weights = inverse @ wanted
    left_out = wanted - weights / np.diag(inverse)[:, None]

    def loss(scale: float) -> float:
        return float(np.log(np.exp(scale * left_out).sum(axis=1)).sum() - scale * left_out[truth].sum())

    return np.asarray(weights.T * min(_SCALES, key=loss))


def _files(stem: str) -> list[Path]:
    return sorted(DATA.glob(f"{stem}.*.toml"))


def _kernel(cosines: np.ndarray) -> np.ndarray:
    return np.asarray(np.exp(_SHARPNESS * (cosines - 1)))


def _unit(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-6))
