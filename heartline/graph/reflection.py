"""Reflection as a small graph of its own, and the worker that runs it on the turns in the queue."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from heartline.graph.binding import Binder
from heartline.graph.context import Context, Options
from heartline.graph.state import State
from heartline.graph.tracing import following
from heartline.memory.background import Background, start
from heartline.memory.jobs import Job
from heartline.memory.mind import Mind
from heartline.memory.origins import origin_of
from heartline.nodes import reflect

CLOSING_SECONDS = 30
LULL_SECONDS, LONGEST_HOLD_SECONDS = 0.1, 2


def add_reflection(graph: StateGraph[State, Context, Any, Any], bind: Binder, *, after: str) -> None:
    graph.add_node("reflect", bind.waiting(reflect.reflect))
    graph.add_node("extract_memory", bind.quick(reflect.extract_memory))
    # Deferred, so that a turn ends on one node and `update_state` need not be told which.
    graph.add_node("extract_core_facts", bind.quick(reflect.extract_core_facts), defer=True)
    graph.add_edge(after, "reflect")
    for writer in ("extract_memory", "extract_core_facts"):
        graph.add_edge("reflect", writer)
        graph.add_edge(writer, END)


class Reflector:
    """Runs the small graph on one job, unless another process has claimed it."""

    def __init__(self, mind: Mind) -> None:
        self._mind = mind

    def attempt(self, job: Job) -> None:
        if not self._mind.queue.claim(job):
            return
        turn: Any = {"turn": {"id": job.turn_id, "key": job.turn}}
        config: RunnableConfig = {
            "configurable": {"heartline": Options()},
            "metadata": {"character": job.character, "turn_id": job.turn_id},
        }
        with following(origin_of(self._mind.relationship(job.character, job.user).owner, job.turn) or {}):
            self._graph.invoke(turn, config, context=Context(character=job.character, user=job.user))

    @cached_property
    def _graph(self) -> CompiledStateGraph[State, Context, State, State]:
        graph = StateGraph(State, Context)
        add_reflection(graph, Binder(self._mind, None), after=START)
        return graph.compile(checkpointer=False, name="heartline_reflection")


class Worker:
    """Serves the characters that its process has opened."""

    def __init__(self, mind: Mind) -> None:
        self._mind = mind
        self._reflector = Reflector(mind)
        self._lock = threading.Lock()
        self._first_pass = True
        self._background = Background("reflection", self._drain_due, interval=30)
        self._lull_at = 0.0

    def hold(self) -> None:
        """Reflection would share the interpreter with a turn that is starting, so it waits for a lull."""
        self._lull_at = time.monotonic() + LULL_SECONDS

    def wake(self) -> None:
        self.hold()  # The next message may already be on its way.
        self._background.wake()

    def drain(self, *, retry_now: bool, progress: Callable[[], object] | None = None) -> None:
        """One attempt at each job that is due, and with `retry_now` at each that has failed."""
        mind = self._mind
        with self._lock:
            if not mind.models.can_reflect:
                return
            # A restart often follows a mended setting, so it does not wait out the old failures.
            retry_now, self._first_pass = retry_now or self._first_pass, False
            mind.queue.free_orphans()
            for job in mind.queue.waiting(mind.characters, retry_now=retry_now):
                if self._background.stopped or not mind.models.can_reflect:
                    return
                self._reflector.attempt(job)
                if progress:
                    progress()

    def close(self, *, wait: bool = True) -> None:
        """What is not done in time stays in the queue."""
        try:
            if wait:
                with suppress(TimeoutError):
                    start(lambda: self.drain(retry_now=False)).exception(CLOSING_SECONDS)
        finally:
            self._background.stop(timeout=1)

    def _drain_due(self) -> None:
        latest = time.monotonic() + LONGEST_HOLD_SECONDS
        while (wait := min(self._lull_at, latest) - time.monotonic()) > 0 and not self._background.stopped:
            time.sleep(wait)
        self.drain(retry_now=False)
