"""One turn, on one page."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from langgraph.graph import END, START, StateGraph
from pydantic import Field, create_model

from heartline.graph.binding import Binder
from heartline.graph.context import Context
from heartline.graph.reflection import Worker, add_reflection
from heartline.graph.state import Input, Output, State
from heartline.memory.mind import Mind
from heartline.nodes import feel, opening, reply, retrieve

Graph = StateGraph[State, Context, Input, Output]


def build_graph(character: str | Path | None = None, **options: Any) -> Graph:
    """An uncompiled graph that takes `messages`. The arguments are those of `Companion`.

    Reflection is its last step, which never raises.
    """
    mind = Mind(character, **options)
    return wire(mind, after_reflection=Worker(mind).wake)


def wire(mind: Mind, after_reflection: Callable[[], None] | None) -> Graph:
    """Without `after_reflection` the turn ends at the reply, and its reflection waits in the queue."""
    bind = Binder(mind, after_reflection)
    graph: Graph = StateGraph(State, _context_of(mind), input_schema=Input, output_schema=Output)

    graph.add_node("open_turn", bind.quick(opening.open_turn))
    graph.add_node("extract_time", bind.quick(retrieve.extract_time))
    graph.add_node("embed_message", bind.waiting(retrieve.embed_message))
    graph.add_node("retrieve_time", bind.quick(retrieve.retrieve_time))
    graph.add_node("retrieve_bm25", bind.quick(retrieve.retrieve_bm25))
    graph.add_node("retrieve_vector", bind.quick(retrieve.retrieve_vector))
    graph.add_node("retrieve_facts", bind.quick(retrieve.retrieve_facts))
    graph.add_node("retrieve_lore", bind.quick(retrieve.retrieve_lore))
    graph.add_node("analyze_sentiment", bind.waiting(feel.analyze_sentiment))
    graph.add_node("fuse", bind.quick(retrieve.fuse))
    graph.add_node("update_emotion", bind.quick(feel.update_emotion))
    graph.add_node("generate_reply", bind.waiting(reply.generate_reply, reply.agenerate_reply))

    graph.add_edge(START, "open_turn")
    for source, targets in {
        "open_turn": ("extract_time", "embed_message"),
        "extract_time": ("retrieve_time", "retrieve_bm25"),
        "embed_message": ("retrieve_vector", "analyze_sentiment", "retrieve_facts", "retrieve_lore"),
        "analyze_sentiment": ("update_emotion",),
    }.items():
        for target in targets:
            graph.add_edge(source, target)
    graph.add_edge(["retrieve_time", "retrieve_bm25", "retrieve_vector"], "fuse")
    graph.add_edge(["fuse", "update_emotion", "retrieve_facts", "retrieve_lore"], "generate_reply")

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
