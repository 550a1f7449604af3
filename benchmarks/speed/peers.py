"""The peers, each with `search(text)` and `write(text)`."""

import logging
import os
import uuid
import warnings

import jieba
from langchain_classic.retrievers import EnsembleRetriever
from langchain_community.retrievers import BM25Retriever
from langchain_community.vectorstores import FAISS
from langchain_core.documents import Document
from langgraph.store.base import PutOp
from langgraph.store.memory import InMemoryStore

LIMIT, WIDTH = 10, 384
jieba.setLogLevel(logging.ERROR)


def cut(text):
    return [word for word in jieba.lcut(text.lower()) if word.strip()]


class PlainStack:
    """rank-bm25 with jieba, FAISS and an ensemble retriever, all in memory."""

    def __init__(self, texts, embeddings):
        self._documents = [Document(text, metadata={"place": place}) for place, text in enumerate(texts)]
        self._cut = {text: cut(text) for text in texts}
        self.faiss = FAISS.from_documents(self._documents, embeddings)
        self._rebuild()

    def _rebuild(self):
        self.bm25 = BM25Retriever.from_documents(
            self._documents, preprocess_func=lambda text: self._cut.get(text) or cut(text), k=LIMIT
        )
        self.ensemble = EnsembleRetriever(
            retrievers=[self.bm25, self.faiss.as_retriever(search_kwargs={"k": LIMIT})]
        )

    def search(self, text):
        return self.ensemble.invoke(text)[:LIMIT]

    def write(self, text):
        self._documents.append(Document(text, metadata={"place": 0}))
        self.faiss.add_documents(self._documents[-1:])
        self._rebuild()


class GraphStore:
    """LangGraph's store with vector search, in memory."""

    def __init__(self, texts, embeddings):
        index = {"dims": WIDTH, "embed": embeddings, "fields": ["text"]}
        self._store = InMemoryStore(index=index)
        texts = list(dict.fromkeys(texts))
        for start in range(0, len(texts), 1000):
            self._store.batch(
                [PutOp(("diary",), uuid.uuid4().hex, {"text": text}) for text in texts[start : start + 1000]]
            )

    def search(self, text):
        return self._store.search(("diary",), query=text, limit=LIMIT)

    def write(self, text):
        self._store.put(("diary",), uuid.uuid4().hex, {"text": text})


class Mem0:
    """mem0 on its default Qdrant, in memory, storing raw messages with no model call."""

    def __init__(self, texts, embeddings, folder):
        os.environ.update(MEM0_TELEMETRY="False", MEM0_DIR=str(folder))
        logging.getLogger("mem0").setLevel(logging.ERROR)
        warnings.filterwarnings("ignore", message=".*(local Qdrant|Local mode).*")
        from mem0 import Memory
        from qdrant_client import QdrantClient

        store = {
            "client": QdrantClient(":memory:"),
            "embedding_model_dims": WIDTH,
            "path": str(folder / "qdrant"),
        }
        self._memory = Memory.from_config(
            {
                "embedder": {"provider": "langchain", "config": {"model": embeddings}},
                "llm": {
                    "provider": "openai",
                    "config": {"api_key": "unused", "openai_base_url": "http://127.0.0.1:9"},
                },
                "vector_store": {"provider": "qdrant", "config": store},
                "history_db_path": ":memory:",
            }
        )
        for start in range(0, len(texts), 1000):
            block = texts[start : start + 1000]
            payloads = [{"data": text, "text_lemmatized": text, "user_id": "u"} for text in block]
            ids = [str(uuid.uuid4()) for _ in block]
            self._memory.vector_store.insert(embeddings.embed_documents(block), payloads, ids)

    def search(self, text):
        return self._memory.search(text, filters={"user_id": "u"}, top_k=LIMIT)["results"]

    def write(self, text):
        self._memory.add(text, user_id="u", infer=False)
