"""Her memory of one user as a LangChain retriever."""

from langchain_core.callbacks import CallbackManagerForRetrieverRun
from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever

from heartline.companion import Companion
from heartline.graph.context import Run
from heartline.graph.tracing import as_document
from heartline.records import Memory


def run_of(her: Companion) -> Run:
    return her.runner.within(her.character.id)


def recalled(her: Companion, query: str, limit: int, user: str | None = None) -> list[Memory]:
    run = run_of(her)
    character, runs_user = run.pair
    return her.as_character(character).recall(
        query,
        user=runs_user if user is None else user,
        now=run.now(),
        limit=limit,
        strategy=run.context.strategy,
    )


class MemoryRetriever(BaseRetriever):
    """With no `user`, the memory is that of the graph run in which it is called."""

    companion: Companion
    user: str | None = None
    limit: int = 10

    def _get_relevant_documents(
        self, query: str, *, run_manager: CallbackManagerForRetrieverRun
    ) -> list[Document]:
        return [as_document(memory) for memory in recalled(self.companion, query, self.limit, self.user)]
