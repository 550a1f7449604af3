"""Text to unit vectors: by a local model, an endpoint, or a LangChain object."""

from __future__ import annotations

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from heartline.errors import ModelError
from heartline.models.cache import download, entry_name, make_once
from heartline.models.endpoint import Endpoint, embedding_endpoint, may_be_too_large, one_line, retry_wait
from heartline.settings import Settings

if TYPE_CHECKING:
    import httpx2
    from langchain_core.embeddings import Embeddings

    from heartline.models.encoder import Encoder

DEFAULT_EMBEDDER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_IDENTIFYING_ATTRIBUTES = ("model", "model_name", "model_id", "deployment", "dimensions", "size")
_SURELY_SHORT = 128


class Embedder(ABC):
    """Vectors of one `name` are comparable with each other, and with no others."""

    name: str
    local: bool = False

    def load(self) -> None:  # noqa: B027  (most embedders have nothing to load)
        """Get ready, downloading if need be. Any thread may call it, any number of times."""

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """One float32 row of length 1 for each text."""
        if not texts:
            return np.empty((0, 0), np.float32)
        # No tokenizer takes a lone surrogate, and some endpoints take no empty text.
        answer = self._vectors([text.encode(errors="replace").decode() or " " for text in texts])
        try:
            vectors = np.asarray(answer, np.float32)
        except (TypeError, ValueError):
            vectors = np.empty(0, np.float32)
        if (
            vectors.ndim != 2
            or len(vectors) != len(texts)
            or not vectors.size
            or not np.isfinite(vectors).all()
        ):
            raise ModelError(f"The embedder {self.name} did not give one vector of numbers for each text.")
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12))

    @abstractmethod
    def _vectors(self, texts: list[str]) -> ArrayLike: ...


class LocalEmbedder(Embedder):
    """A BERT-family sentence model, by hub name or folder, converted once into the cache."""

    local = True

    def __init__(self, model: str, cache: Path) -> None:
        self._model = model
        folder = Path(model).expanduser()
        self._folder = folder.resolve() if folder.is_dir() else None
        self.name = _folder_name(self._folder) if self._folder else model
        self._converted = cache / "embedders" / entry_name(self.name)
        self._encoder: Encoder | None = None
        self._lock = threading.Lock()

    def load(self) -> None:
        self._loaded()

    def _vectors(self, texts: list[str]) -> ArrayLike:
        return self._loaded().encode(texts)

    def _loaded(self) -> Encoder:
        with self._lock:
            if self._encoder is None:
                from heartline.models.encoder import Encoder

                folder = make_once(self._converted, self._convert)
                try:
                    self._encoder = Encoder(folder)
                except (OSError, RuntimeError, ValueError) as error:
                    raise ModelError(f"The embedder in {folder} is damaged. Delete that folder.") from error
            return self._encoder

    def _convert(self, draft: Path, downloads: Path) -> None:
        from heartline.models.convert_encoder import FILES, OPTIONAL_FILES, convert_encoder

        source = self._folder or download(self._model, FILES, downloads, optional=OPTIONAL_FILES)
        convert_encoder(source, draft, self._model)


class EndpointEmbedder(Embedder):
    """An OpenAI-compatible `/embeddings`, sent plain strings in batches that it accepts."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.name = str(endpoint)
        self._endpoint = endpoint
        self._batch = endpoint.provider.embedding_batch

    def load(self) -> None:
        self._endpoint.require_model()

    @cached_property
    def _http(self) -> httpx2.Client:
        from heartline.models.transport import http_client

        return http_client(self._endpoint.url, self._endpoint.key, self._endpoint.timeout)

    def _vectors(self, texts: list[str]) -> ArrayLike:
        self.load()
        size = self._batch
        try:
            return [
                row for n in range(0, len(texts), size) for row in self._within_limits(texts[n : n + size])
            ]
        except Exception as error:
            raise self._endpoint.explain(error) from None

    def _within_limits(self, texts: list[str]) -> list[np.ndarray]:
        """Halve a batch, or else a long text, that the server finds too large."""
        try:
            return self._post(texts)
        except Exception as error:
            if not may_be_too_large(error) or (len(texts) == 1 and len(texts[0]) < _SURELY_SHORT):
                raise
        if len(texts) > 1:
            half = len(texts) // 2
            return self._within_limits(texts[:half]) + self._within_limits(texts[half:])
        half = len(texts[0]) // 2
        return [np.mean(self._within_limits([texts[0][:half]]) + self._within_limits([texts[0][half:]]), 0)]

    def _post(self, texts: list[str]) -> list[np.ndarray]:
        body = {"model": self._endpoint.model, "input": texts, "encoding_format": "float"}
        failures = 0
        while True:
            try:
                response = self._http.post(f"{self._endpoint.url}/embeddings", json=body).raise_for_status()
                break
            except Exception as error:
                if (wait := retry_wait(error, failures)) is None:
                    raise
                failures += 1
                time.sleep(wait)
        try:
            rows = sorted(response.json()["data"], key=lambda row: row.get("index") or 0)
            return [np.asarray(row["embedding"], np.float32) for row in rows]
        except (AttributeError, KeyError, TypeError, ValueError):
            raise ValueError("its answer holds no embeddings") from None


class GivenEmbedder(Embedder):
    """A LangChain `Embeddings`. Its keys, timeouts and retries are its owner's."""

    def __init__(self, embeddings: Embeddings) -> None:
        self._embeddings = embeddings
        marks = (getattr(embeddings, name, None) for name in _IDENTIFYING_ATTRIBUTES)
        self.name = ":".join(
            [type(embeddings).__name__, *(str(m) for m in marks if isinstance(m, str | int))]
        )

    def _vectors(self, texts: list[str]) -> ArrayLike:
        try:
            return self._embeddings.embed_documents(texts)
        except Exception as error:
            reason = one_line(error) or type(error).__name__
            raise ModelError(f"The embedder {self.name} failed: {reason}.") from error


def _folder_name(folder: Path) -> str:
    """Changes when the weights do, so that a retrained model's vectors never mix with the old."""
    weights = folder / "model.safetensors"
    return f"{folder}@{weights.stat().st_mtime_ns if weights.exists() else 0}"


def open_embedder(settings: Settings, embeddings: Embeddings | None = None) -> Embedder:
    """The embedder that the settings name, or `embeddings` if given. Nothing is loaded yet."""
    if embeddings is not None:
        return GivenEmbedder(embeddings)
    if endpoint := embedding_endpoint(settings):
        return EndpointEmbedder(endpoint)
    return LocalEmbedder(settings.embedding_model or DEFAULT_EMBEDDER, settings.cache)
