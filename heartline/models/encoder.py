"""Runs a converted sentence model."""

import json
import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import TypeVar

import ctranslate2
import numpy as np

from heartline.errors import ModelError
from heartline.models.tokenizer import open_tokenizer

T = TypeVar("T")

_BATCH_TOKENS = 384
_LANES = min(4, os.cpu_count() or 1)


class Encoder:
    """Text in, pooled vectors out. Text beyond the model's window is the mean of its pieces."""

    def __init__(self, folder: Path) -> None:
        sentence = json.loads((folder / "sentence.json").read_bytes())
        self._pooling: str = sentence["pooling"]
        # One thread a batch: OpenMP teams spin, and stall when a core is busy.
        # The spare lane serves a new message during a bulk job. Python also waits for a pool at
        # exit, whereas a daemon thread caught inside CTranslate2 aborts the process.
        lanes = _LANES + 1
        self._workers = ThreadPoolExecutor(lanes, thread_name_prefix="heartline-encoder")
        model = self._submit(
            lambda: ctranslate2.Encoder(
                str(folder), compute_type="auto", intra_threads=1, inter_threads=lanes
            )
        )
        self._tokens = open_tokenizer(folder)
        self._model = model.result()
        self._piece_tokens: int = sentence["window"] - 2

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        pieces = [(row, ids) for row, text in enumerate(texts) for ids in self._pieces(text)]
        pieces.sort(key=lambda piece: len(piece[1]))
        sums: dict[int, np.ndarray] = {}
        for (row, ids), vector in zip(
            pieces, self._vectors(_batches([ids for _, ids in pieces])), strict=True
        ):
            sums[row] = sums.get(row, 0) + vector * len(ids)
        return np.stack([sums[row] for row in range(len(texts))])

    def _vectors(self, batches: Iterator[list[list[int]]]) -> Iterator[np.ndarray]:
        running: deque[Future[list[np.ndarray]]] = deque()
        for batch in batches:
            if len(running) == _LANES:
                yield from running.popleft().result()
            running.append(self._submit(partial(self._forward, batch)))
        for future in running:
            yield from future.result()

    def _submit(self, job: Callable[[], T]) -> Future[T]:
        try:
            return self._workers.submit(job)
        except RuntimeError as error:
            raise ModelError("The embedder has stopped, because Python is exiting.") from error

    def _forward(self, batch: list[list[int]]) -> list[np.ndarray]:
        states = np.asarray(self._model.forward_batch(batch).last_hidden_state)
        return [self._pool(padded[: len(ids)]) for ids, padded in zip(batch, states, strict=True)]

    def _pieces(self, text: str) -> Iterator[list[int]]:
        ids, opening, closing = self._tokens.of(text), self._tokens.opening, self._tokens.closing
        count = max(1, -(-len(ids) // self._piece_tokens))
        for n in range(count):
            yield [opening, *ids[n * len(ids) // count : (n + 1) * len(ids) // count], closing]

    def _pool(self, states: np.ndarray) -> np.ndarray:
        if self._pooling == "cls":
            states = states[:1]
        return np.asarray(states.max(axis=0) if self._pooling == "max" else states.mean(axis=0))


def _batches(pieces: list[list[int]]) -> Iterator[list[list[int]]]:
    """Runs of pieces, which come shortest first, that fit the token budget once padded."""
    start = 0
    for end, ids in enumerate(pieces):
        if end > start and (end - start + 1) * len(ids) > _BATCH_TOKENS:
            yield pieces[start:end]
            start = end
    yield pieces[start:]
