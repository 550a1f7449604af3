"""The embedder as memory uses it: a turn goes on without a vector sooner than wait or fail."""

import logging
import time
from collections.abc import Callable, Sequence

import numpy as np

from heartline.errors import ModelError
from heartline.memory.background import start
from heartline.models.embedder import Embedder

REST_SECONDS = 15  # How long turns leave an embedder alone after it failed.

Coming = Callable[[], Sequence[np.ndarray | None]]

log = logging.getLogger("heartline")


def pack(vector: np.ndarray | None) -> bytes | None:
    return None if vector is None else vector.astype("<f2").tobytes()


def unpack(data: bytes) -> np.ndarray:
    return np.frombuffer(data, "<f2").astype(np.float32)


class Vectors:
    def __init__(self, embedder: Embedder, deadline: float) -> None:
        self.embedder = embedder
        self.space: str | None = None  # Known from the first answer, since it holds the width.
        self.deadline = deadline
        self._failed_at: float | None = None

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        try:
            vectors = self.embedder.embed(texts)
        except ModelError as error:
            self._fail(str(error))
            raise
        if len(vectors):
            self.space = f"{self.embedder.name}/{vectors.shape[1]}"
        self._failed_at = None
        return vectors

    def if_up(self, texts: Sequence[str]) -> Sequence[np.ndarray | None]:
        """For work that can wait for an answer, though not for an embedder that is down."""
        try:
            return [None] * len(texts) if self.resting else list(self.embed(texts))
        except ModelError:
            return [None] * len(texts)

    def in_time(self, texts: Sequence[str]) -> Sequence[np.ndarray | None]:
        """For a turn. A local embedder has no deadline: it does not hang, and may be downloading."""
        return self.if_up(texts) if self.embedder.local or self.resting else self.soon(texts)()

    def soon(self, texts: Sequence[str]) -> Coming:
        """Begin now, in another thread. Calling the result waits as `in_time` does."""
        answer = start(lambda: self.if_up(texts))

        def wait() -> Sequence[np.ndarray | None]:
            try:
                return answer.result(None if self.embedder.local else self.deadline)
            except TimeoutError:
                self._fail(f"The embedder gave no answer in {self.deadline:g} s.")
                return [None] * len(texts)

        return wait

    def find_space(self) -> str | None:
        """`space`, for which the embedder is asked if it has not answered yet."""
        if self.space is None:
            self.if_up(["."])
        return self.space

    @property
    def resting(self) -> bool:
        return self._failed_at is not None and time.monotonic() - self._failed_at < REST_SECONDS

    def _fail(self, cause: str) -> None:
        if self._failed_at is None:
            log.warning("%s Until it works, she recalls by words and dates.", cause)
        self._failed_at = time.monotonic()
