"""The graph that langgraph.json serves, for one machine. The server brings its own checkpointer."""

import os

from heartline.graph.state import State
from heartline.graph.wiring import build_graph, require_database
from heartline.settings import load_settings

# LangGraph's production image sets the first of these, and Aegra the second.
if os.environ.get("LANGGRAPH_RUNTIME_EDITION", "inmem") != "inmem" or "AEGRA_CONFIG" in os.environ:
    require_database(load_settings())

builder = build_graph()
builder.output_schema = State  # The server streams only the output, and Studio should see every step's.
graph = builder.compile(name="heartline")
