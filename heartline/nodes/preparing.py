"""The steps between opening a turn and answering it, in a row, for where the graph does not run them."""

from typing import cast

from heartline.graph.context import Run
from heartline.graph.state import State
from heartline.graph.tracing import listed
from heartline.nodes import feel, retrieve

STEPS = (
    retrieve.extract_time,
    retrieve.embed_message,
    listed(retrieve.retrieve_time),
    listed(retrieve.retrieve_bm25),
    listed(retrieve.retrieve_vector),
    retrieve.retrieve_facts,
    retrieve.retrieve_lore,
    feel.analyze_sentiment,
    listed(retrieve.fuse),
    feel.update_emotion,
)


def prepared(state: State, run: Run) -> State:
    for step in STEPS:
        state = cast(State, {**state, **step(state, run)})
    return state
