"""Replies over HTTP, as server-sent events or whole. A client that leaves stops the model."""

import asyncio
import json
import logging
from collections.abc import AsyncGenerator, Awaitable, Mapping
from contextlib import AbstractContextManager, aclosing, nullcontext
from typing import Any, TypeVar

from starlette.requests import ClientDisconnect, Request
from starlette.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from heartline.server.errors import HANDLED, failure

T = TypeVar("T")
Event = Mapping[str, Any] | str

log = logging.getLogger("heartline")


class EventStream(StreamingResponse):
    """Each event is one `data:` line: a mapping as JSON, or a one-line string as it is.

    Nothing is sent before the first event, so an error until then has its own HTTP status. A later
    one is the last event. `holding` is entered for as long as the stream lasts.
    """

    media_type = "text/event-stream"

    def __init__(
        self,
        events: AsyncGenerator[Event],
        status_code: int = 200,
        *,
        holding: AbstractContextManager[object] | None = None,
    ) -> None:
        super().__init__((), status_code, {"X-Accel-Buffering": "no"})
        self._events = events
        self._holding = holding or nullcontext()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with self._holding:
            await while_connected(receive, self._relay(Request(scope), send))
        await send({"type": "http.response.body", "body": b""})

    async def _relay(self, request: Request, send: Send) -> None:
        async def write(event: Event) -> None:
            # ASCII, because some clients also break lines at U+2028 and its kin.
            data = event if isinstance(event, str) else json.dumps(event, separators=(",", ":"))
            await send(
                {"type": "http.response.body", "body": f"data: {data}\n\n".encode(), "more_body": True}
            )

        async with aclosing(self._events) as events:
            first = await anext(events)
            await send(
                {"type": "http.response.start", "status": self.status_code, "headers": self.raw_headers}
            )
            await write(first)
            try:
                async for event in events:
                    await write(event)
            except Exception as error:
                if not isinstance(error, HANDLED):
                    log.exception("A reply broke off: %r", error)
                await write(failure(request, error)[1].model_dump())


async def while_connected(receive: Receive, work: Awaitable[T]) -> T:
    """Cancels the work, and waits for it to tidy up, if the client leaves. The body must have been read."""

    async def leaving() -> None:
        while (await receive())["type"] != "http.disconnect":
            pass

    working, watching = asyncio.ensure_future(work), asyncio.create_task(leaving())
    try:
        await asyncio.wait([working, watching], return_when=asyncio.FIRST_COMPLETED)
        if not working.done():
            raise ClientDisconnect
        return working.result()
    finally:
        working.cancel()
        watching.cancel()
        await asyncio.gather(working, watching, return_exceptions=True)
