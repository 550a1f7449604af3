"""The graph that a deployment serves. To serve your own character, name her here."""

from heartline.graph.wiring import build_deployed_graph

graph = build_deployed_graph().compile(name="heartline")
