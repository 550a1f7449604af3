"""Runs a converted sentence model."""

import json
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import ctranslate2
import numpy as np
from tokenizers import Tokenizer

# CTranslate2 takes batches in order of arrival, so a new message waits for at most one batch
# of a bulk job. Larger batches are no faster on a CPU.
_BATCH_TOKENS = 384


class Encoder:
    """Text in, pooled vectors out. Text beyond the model's window is the mean of its pieces."""

    def __init__(self, folder: Path) -> None:
        sentence = json.loads((folder / "sentence.json").read_bytes())
        self._pooling: str = sentence["pooling"]
        threads = min(4, os.cpu_count() or 1)
        with ThreadPoolExecutor(1) as pool:
            model = pool.submit(ctranslate2.Encoder, str(folder), compute_type="auto", intra_threads=threads)
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        self._model = model.result()
        self._opening, self._closing = self._tokenizer.encode("", padding=None).ids
        self._piece_tokens: int = sentence["window"] - 2

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        pieces = [(row, ids) for row, text in enumerate(texts) for ids in self._pieces(text)]
        pieces.sort(key=lambda piece: len(piece[1]))
        sums: dict[int, np.ndarray] = {}
        for batch in _batches(pieces):
            output = self._model.forward_batch([ids for _, ids in batch])
            for (row, ids), states in zip(batch, np.asarray(output.last_hidden_state), strict=True):
                sums[row] = sums.get(row, 0) + self._pool(states[: len(ids)]) * len(ids)
        return np.stack([sums[row] for row in range(len(texts))])

    def _pieces(self, text: str) -> Iterator[list[int]]:
        encoding = self._tokenizer.encode(text, add_special_tokens=False, padding=None, truncation=None)
        ids = list(encoding.ids)
        count = max(1, -(-len(ids) // self._piece_tokens))
        for n in range(count):
            yield [self._opening, *ids[n * len(ids) // count : (n + 1) * len(ids) // count], self._closing]

    def _pool(self, states: np.ndarray) -> np.ndarray:
        if self._pooling == "cls":
            states = states[:1]
        return np.asarray(states.max(axis=0) if self._pooling == "max" else states.mean(axis=0))


def _batches(pieces: list[tuple[int, list[int]]]) -> Iterator[list[tuple[int, list[int]]]]:
    """Runs of pieces, which come shortest first, that fit the token budget once padded."""
    start = 0
    for end, (_, ids) in enumerate(pieces):
        if end > start and (end - start + 1) * len(ids) > _BATCH_TOKENS:
            yield pieces[start:end]
            start = end
    yield pieces[start:]
