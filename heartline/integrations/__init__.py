"""Parts of her for other agents. The middleware needs the `agents` extra, and has its own module."""

from heartline.integrations.retriever import MemoryRetriever
from heartline.integrations.tools import memory_tools

__all__ = ["MemoryRetriever", "memory_tools"]
