"""A reply as it is written. Leaving a stream early stops the model, and no half reply is stored."""

import asyncio
import queue
import threading
from collections.abc import AsyncGenerator, Callable, Coroutine, Generator
from concurrent.futures import wait
from contextvars import copy_context
from typing import Any, Self

from heartline.memory.background import start
from heartline.records import OnText, Reply

STOPPING_SECONDS = 2


class _Stopped(Exception):
    pass


class _Streamed:
    def __init__(self) -> None:
        # Not an attribute that the generator sets: it must not keep an abandoned stream alive.
        self._finished: list[Reply] = []

    @property
    def reply(self) -> Reply | None:
        """The whole reply, once the text has ended."""
        return self._finished[0] if self._finished else None


class ReplyStream(_Streamed):
    def __init__(self, turn: Callable[[OnText], Reply]) -> None:
        super().__init__()
        self._chunks = _chunks(turn, self._finished)

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> str:
        return next(self._chunks)

    def close(self) -> None:
        self._chunks.close()


class AsyncReplyStream(_Streamed):
    def __init__(self, turn: Callable[[OnText], Coroutine[Any, Any, Reply]]) -> None:
        super().__init__()
        self._chunks = _async_chunks(turn, self._finished)

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> str:
        return await anext(self._chunks)

    async def aclose(self) -> None:
        await self._chunks.aclose()


def _chunks(turn: Callable[[OnText], Reply], finished: list[Reply]) -> Generator[str]:
    pieces, stop, variables = queue.SimpleQueue[str | None](), threading.Event(), copy_context()

    def on_text(text: str) -> None:
        if stop.is_set():
            raise _Stopped
        pieces.put(text)

    outcome = start(lambda: variables.run(turn, on_text))
    outcome.add_done_callback(lambda _: pieces.put(None))
    try:
        streamed = False
        for piece in iter(pieces.get, None):
            streamed = True
            yield piece
        finished.append(outcome.result())
        if not streamed:  # A message that was delivered twice has its reply already.
            yield finished[0].text
    finally:
        stop.set()
        wait([outcome], STOPPING_SECONDS)


async def _async_chunks(
    turn: Callable[[OnText], Coroutine[Any, Any, Reply]], finished: list[Reply]
) -> AsyncGenerator[str]:
    pieces = asyncio.Queue[str | None]()
    outcome = asyncio.create_task(turn(pieces.put_nowait))
    outcome.add_done_callback(lambda _: pieces.put_nowait(None))
    try:
        streamed = False
        while (piece := await pieces.get()) is not None:
            streamed = True
            yield piece
        finished.append(outcome.result())
        if not streamed:
            yield finished[0].text
    finally:
        outcome.cancel()
        await asyncio.gather(outcome, return_exceptions=True)
