"""The graph that langgraph.json serves. The server brings its own checkpointer."""

from heartline.graph.wiring import build_graph

graph = build_graph().compile(name="heartline")
