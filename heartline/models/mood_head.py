"""A linear head on the embedder's vectors, fitted to the bundled examples."""

import hashlib
import logging
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from heartline.models.mood_kinds import KINDS, SENTIMENTS, TARGETS
from heartline.models.mood_words import DATA

if TYPE_CHECKING:
    from heartline.models.embedder import Embedder

_RIDGE = 0.25  # As a share of the number of examples, on vectors of unit variance per dimension.
_SCALES = np.linspace(0, 12, 49)


class Example(NamedTuple):
    text: str
    kind: str
    target: str


class Guess(NamedTuple):
    """Logits, in the order of SENTIMENTS, KINDS and TARGETS."""

    sentiment: np.ndarray
    kind: np.ndarray
    target: np.ndarray


def examples() -> list[Example]:
    return [
        Example(text, kind, target)
        for path in sorted(DATA.glob("examples.*.toml"))
        for kind, targets in tomllib.loads(path.read_text("utf-8")).items()
        for target, lines in targets.items()
        for text in lines.strip().splitlines()
    ]


def guess(head: np.ndarray, vector: np.ndarray) -> Guess:
    logits = vector @ head[:-1] + head[-1]
    return Guess(logits[: len(SENTIMENTS)], logits[len(SENTIMENTS) : -len(TARGETS)], logits[-len(TARGETS) :])


def load_head(embedder: "Embedder", cache: Path) -> np.ndarray:
    """Weights with the bias as their last row, fitted once for each embedder and set of examples."""
    digest = hashlib.sha256(embedder.name.encode())
    for source in (*sorted(DATA.glob("examples.*.toml")), Path(__file__), DATA.with_name("mood_kinds.py")):
        digest.update(source.read_bytes())
    path = cache / "mood-reader" / f"{digest.hexdigest()[:24]}.npy"
    with suppress(OSError, ValueError, EOFError):  # Missing or damaged: fit it again.
        return np.asarray(np.load(path))
    labelled = examples()
    head = fit(embedder.embed([example.text for example in labelled]), labelled)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=path.parent, delete=False) as file:
            np.save(file, head)
        Path(file.name).replace(path)
    except OSError as error:
        logging.getLogger("heartline").warning("The mood reader could not be cached: %s", error)
    return head


def fit(vectors: np.ndarray, labelled: Sequence[Example]) -> np.ndarray:
    """Ridge regression, scaled to be only as sure as it proves on examples left out one at a time.

    An embedder that knows nothing of feeling therefore gets little say.
    """
    mean = vectors.mean(axis=0)
    centred = (vectors - mean).astype(np.float64)
    gram = centred.T @ centred
    ridge = _RIDGE * np.trace(gram) / len(gram) + 1e-9
    solver = np.linalg.solve(gram + ridge * np.eye(len(gram)), centred.T)
    leverage = np.einsum("ij,ji->i", centred, solver)[:, None]
    blocks = []
    for names, labels in (
        (SENTIMENTS, [KINDS[example.kind].sentiment for example in labelled]),
        (tuple(KINDS), [example.kind for example in labelled]),
        (TARGETS, [example.target for example in labelled]),
    ):
        truth = np.array(labels)[:, None] == np.array(names)
        wanted = truth - truth.mean(axis=0)
        weights = solver @ wanted
        left_out = (centred @ weights - leverage * wanted) / (1 - leverage)
        blocks.append(weights * _best_scale(left_out, truth))
    weights = np.hstack(blocks)
    return np.vstack([weights, -mean @ weights]).astype(np.float32)


def _best_scale(scores: np.ndarray, truth: np.ndarray) -> float:
    def loss(scale: float) -> float:
        return float(np.log(np.exp(scale * scores).sum(axis=1)).sum() - scale * scores[truth].sum())

    return float(min(_SCALES, key=loss))
