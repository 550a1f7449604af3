"""Turn a plain function of (state, run) into a node."""

from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import partial
from typing import Any

from langchain_core.runnables import RunnableConfig, RunnableLambda
from langchain_core.runnables.config import run_in_executor
from langgraph.runtime import Runtime, get_runtime

from heartline.graph.context import Run, Step
from heartline.graph.state import Json, State
from heartline.memory.mind import Mind

AsyncStep = Callable[[State, Run], Awaitable[Json]]

# Under `ainvoke`, sync nodes share a handful of threads, which waits for a model would fill.
_WAITING = ThreadPoolExecutor(128, thread_name_prefix="heartline-wait")


class Binder:
    def __init__(
        self, mind: Mind, after_reflection: Callable[[], None] | None, *, needs_sign_in: bool = False
    ) -> None:
        self._run = partial(Run, mind, after_reflection=after_reflection, needs_sign_in=needs_sign_in)

    def quick(self, step: Step) -> Callable[..., Json]:
        def node(state: State, config: RunnableConfig, runtime: Runtime[Any]) -> Json:
            return step(state, self._run(runtime, config))

        return node

    def waiting(self, step: Step, async_step: AsyncStep | None = None) -> RunnableLambda[State, Json]:
        """For a step that may wait on a model."""

        def node(state: State, config: RunnableConfig) -> Json:
            return step(state, self._run(get_runtime(), config))

        async def async_node(state: State, config: RunnableConfig) -> Json:
            run = self._run(get_runtime(), config)
            if async_step:
                return await async_step(state, run)
            return await run_in_executor(_WAITING, copy_context().run, step, state, run)

        return RunnableLambda(node, async_node, name=step.__name__)
