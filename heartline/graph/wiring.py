"""One turn, on one page."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from langgraph.graph import END, START, StateGraph
from pydantic import Field, create_model

from heartline.errors import InputError
from heartline.graph.binding import Binder
from heartline.graph.context import Context
from heartline.graph.reflection import Worker, add_reflection
from heartline.graph.state import Input, Output, State
from heartline.graph.tracing import listed
from heartline.memory.mind import Mind
from heartline.nodes import feel, opening, reply, retrieve
from heartline.nodes.opening import resumable
from heartline.settings import Settings

Graph = StateGraph[State, Context, Input, Output]


def build_graph(character: str | Path | None = None, **options: Any) -> Graph:
    """An uncompiled graph that takes `messages`. The arguments are those of `Companion`.

    Reflection is its last step, which never raises.
    """
    mind = Mind(character, **options)
    return wire(mind, after_reflection=Worker(mind).wake)


def build_deployed_graph(character: str | Path | None = None, **options: Any) -> Graph:
    """As `build_graph`, but it answers only those who are signed in, and needs its database named."""
    mind = Mind(character, **options)
    require_database(mind.settings)
    return wire(mind, after_reflection=Worker(mind).wake, needs_sign_in=True)


def require_database(settings: Settings) -> None:
    if not settings.database_url:
        raise InputError(
            "Set HEARTLINE_DATABASE_URL: memories in a server's own file are lost with its container."
        )


def wire(mind: Mind, after_reflection: Callable[[], None] | None, *, needs_sign_in: bool = False) -> Graph:
    """Without `after_reflection` the turn ends at the reply, and its reflection waits in the queue."""
    bind = Binder(mind, after_reflection, needs_sign_in=needs_sign_in)
    graph: Graph = StateGraph(State, _context_of(mind), input_schema=Input, output_schema=Output)

    graph.add_node("open_turn", bind.quick(opening.open_turn))
    graph.add_node("extract_time", bind.quick(resumable(retrieve.extract_time)))
    graph.add_node("embed_message", bind.waiting(resumable(retrieve.embed_message)))
    graph.add_node("retrieve_time", bind.quick(resumable(listed(retrieve.retrieve_time))))
    graph.add_node("retrieve_bm25", bind.quick(resumable(listed(retrieve.retrieve_bm25))))
    graph.add_node("retrieve_vector", bind.quick(resumable(listed(retrieve.retrieve_vector))))
    graph.add_node("retrieve_facts", bind.quick(resumable(retrieve.retrieve_facts)))
    graph.add_node("retrieve_lore", bind.quick(resumable(retrieve.retrieve_lore)))
    graph.add_node("analyze_sentiment", bind.waiting(resumable(feel.analyze_sentiment)))
    graph.add_node("fuse", bind.quick(resumable(listed(retrieve.fuse))))
    graph.add_node("update_emotion", bind.quick(resumable(feel.update_emotion)))
    graph.add_node("generate_reply", bind.waiting(reply.generate_reply, reply.agenerate_reply), defer=True)

    graph.add_edge(START, "open_turn")
    for source, targets in {
        "open_turn": ("extract_time", "embed_message"),
        "extract_time": ("retrieve_time", "retrieve_bm25"),
        "embed_message": ("retrieve_vector", "analyze_sentiment", "retrieve_facts", "retrieve_lore"),
        "analyze_sentiment": ("update_emotion",),
    }.items():
        for target in targets:
            graph.add_edge(source, target)
    # Not list edges, which `langgraph dev` loses in a checkpoint. The reply is deferred, so it runs once.
    for route in ("retrieve_time", "retrieve_bm25", "retrieve_vector"):
        graph.add_edge(route, "fuse")
    for source in ("fuse", "update_emotion", "retrieve_facts", "retrieve_lore"):
        graph.add_edge(source, "generate_reply")

    if after_reflection:
        add_reflection(graph, bind, after="generate_reply")
    else:
        graph.add_edge("generate_reply", END)
    return graph


def _context_of(mind: Mind) -> type[Context]:
    """Studio's form shows this graph's own character as the default."""
    described = Field(
        default=mind.default_character, description=Context.model_fields["character"].description
    )
    return create_model("Context", __base__=Context, character=(str, described))
