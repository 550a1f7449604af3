"""What Studio and LangSmith are shown of a turn. With nobody watching, none of it is worked out."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import wraps

from langchain_core.documents import Document
from langchain_core.runnables.config import get_callback_manager_for_config
from langchain_core.tracers import LangChainTracer
from langsmith import RunTree, tracing_context

from heartline.graph.context import Run, Step
from heartline.graph.state import Json, State
from heartline.records import Memory

LISTED = 10
PREVIEW_CHARACTERS = 60


def as_document(memory: Memory) -> Document:
    about = {"said_at": memory.said_at.isoformat(), "role": memory.role, "turn_id": memory.turn_id}
    return Document(memory.text, id=memory.id, metadata=about | {"why": memory.why})


def listed(step: Step) -> Step:
    """A route or the fusion as a retriever run. Its output also gets the texts, for people to read."""

    @wraps(step)
    def listing(state: State, run: Run) -> Json:
        if not (run.options.hosted or getattr(run.config.get("callbacks"), "handlers", None)):
            return step(state, run)
        callbacks = get_callback_manager_for_config(run.config)
        retrieval = callbacks.on_retriever_start(None, state["turn"]["text"], name=step.__name__)
        try:
            ((name, found),) = step(state, run).items()
            if isinstance(found, dict):
                why = {key: {name: rank} for rank, key in enumerate(found["keys"][:LISTED], 1)}
            else:
                why = {hit["key"]: hit["routes"] for hit in found}
            memories = run.relationship.diary.memories(why)
        except BaseException as error:
            retrieval.on_retriever_error(error)
            raise
        retrieval.on_retriever_end([as_document(memory) for memory in memories.values()])
        if isinstance(found, dict):
            return {name: {"best": [*map(_preview, memories.values())], **found}}
        return {name: [_readable(key, memory) for key, memory in memories.items()]}

    return listing


def trace_of(run: Run) -> dict[str, str | None]:
    """Kept with the turn, so that its reflection can name the trace however long it waits."""
    traced = _graph_run(run)
    return {"trace": str(traced.trace_id), "project": traced.session_name} if traced else {}


def label_trace(run: Run, turn_id: str) -> None:
    if traced := _graph_run(run):
        traced.add_metadata({"character": run.pair[0], "thread": run.thread, "turn_id": turn_id})


@contextmanager
def following(origin: Mapping[str, str]) -> Iterator[None]:
    """A trace of its own that names the turn's. Words that were not traced when said never are."""
    if "trace" in origin:
        linked = {"turn_trace_id": origin["trace"]}
        with tracing_context(project_name=origin.get("project"), metadata=linked):
            yield
    else:
        with tracing_context(enabled=False):
            yield


def _graph_run(run: Run) -> RunTree | None:
    """The run of the graph whose node this is."""
    callbacks = run.config.get("callbacks")
    for tracer in getattr(callbacks, "handlers", ()):
        if isinstance(tracer, LangChainTracer):
            node = tracer.run_map.get(str(getattr(callbacks, "parent_run_id", None)))
            return tracer.run_map.get(str(node.parent_run_id)) if node else None
    return None


def _readable(key: int, memory: Memory) -> Json:
    said = {"id": memory.id, "text": memory.text, "said_at": memory.said_at.isoformat()}
    return {"key": key, **said, "routes": memory.why}


def _preview(memory: Memory) -> str:
    cut = "…" if len(memory.text) > PREVIEW_CHARACTERS else ""
    return f"{memory.said_at:%Y-%m-%d %H:%M} {memory.role}: {memory.text[:PREVIEW_CHARACTERS]}{cut}"
