"""A companion character who remembers on a timeline and has moods."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from heartline.companion import Companion
    from heartline.errors import HeartlineError
    from heartline.graph.wiring import build_graph
    from heartline.timewords import find_times

__all__ = ["Companion", "HeartlineError", "build_graph", "find_times"]

# Imported on first use, so that `find_times` and `--help` do not pay for LangGraph.
_MODULES = {
    "Companion": "companion",
    "HeartlineError": "errors",
    "build_graph": "graph.wiring",
    "find_times": "timewords",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'heartline' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"heartline.{_MODULES[name]}"), name)
    return value
