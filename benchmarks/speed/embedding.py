"""The default embedder's own vectors, worked out ahead, for the figures that leave embedding out."""

import hashlib
from contextlib import contextmanager
from unittest.mock import patch

import numpy as np
from langchain_core.embeddings import Embeddings

from heartline.models.embedder import LocalEmbedder, open_embedder
from heartline.settings import load_settings


class Ahead(Embeddings):
    def __init__(self, folder):
        self._folder, self._known = folder, {}
        self._embedder = open_embedder(load_settings())
        self._real = LocalEmbedder._vectors

    def learn(self, texts, *, keep=False):
        """With `keep`, in blocks on disk: 100,000 messages take minutes."""
        for start in range(0, len(texts), 1000):
            block = texts[start : start + 1000]
            file = (
                self._folder
                / f"{hashlib.sha256(str([self._embedder.name, block]).encode()).hexdigest()[:20]}.npy"
            )
            vectors = np.load(file) if file.exists() else self._embedder.embed(block)
            if keep and not file.exists():
                np.save(file, vectors)
            self._known.update(zip(block, vectors, strict=True))
        return texts

    def vectors(self, texts):
        return [
            self._known[text] if text in self._known else self._real(self._embedder, [text])[0]
            for text in texts
        ]

    def embed_documents(self, texts):
        return [vector.tolist() for vector in self.vectors(texts)]

    def embed_query(self, text):
        return self.embed_documents([text])[0]

    @contextmanager
    def in_heartline(self):
        with patch.object(LocalEmbedder, "_vectors", lambda _, texts: self.vectors(texts)):
            yield
