"""How much a caller may ask. All of it runs on the event loop, so nothing here needs a lock."""

import time
from collections import Counter, OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from starlette.types import Message, Receive

from heartline.server.errors import Refusal

MB = 2**20
UPLOADS = "/api/import"
_MAX_TRACKED = 10_000


@dataclass(frozen=True)
class Rate:
    burst: int
    per_second: float


@dataclass(frozen=True)
class Limits:
    body: int = 4 * MB
    upload: int = 64 * MB
    trusted: Rate = Rate(1000, 200)  # The owner, or a front end with all its users.
    user: Rate = Rate(300, 50)
    stranger: Rate = Rate(200, 20)  # By address: the page's own files, and wrong keys.
    open_requests: int = 256  # For each caller.
    open_replies: int = 32  # For each user.


class Buckets:
    """A token bucket for each name."""

    def __init__(self) -> None:
        self._left: OrderedDict[str, tuple[float, float]] = OrderedDict()

    def take(self, name: str, rate: Rate) -> None:
        now = time.monotonic()
        tokens, then = self._left.pop(name, (rate.burst, now))
        tokens = min(rate.burst, tokens + (now - then) * rate.per_second)
        self._left[name] = (tokens - 1 if tokens >= 1 else tokens, now)
        if len(self._left) > _MAX_TRACKED:
            self._left.popitem(last=False)
        if tokens < 1:
            raise Refusal(429, f"Too many requests: the limit is {rate.per_second:g} a second.")


class Slots:
    """At most so many of something at once, for each name."""

    def __init__(self, most: int, what: str) -> None:
        self._most, self._what = most, what
        self._held = Counter[str]()

    @contextmanager
    def hold(self, name: str) -> Iterator[None]:
        if self._held[name] >= self._most:
            raise Refusal(429, f"Too many {self._what} at once: the limit is {self._most}.")
        self._held[name] += 1
        try:
            yield
        finally:
            self._held[name] -= 1
            if not self._held[name]:
                del self._held[name]


def limited(receive: Receive, declared: str | None, most: int) -> Receive:
    """Refuses a declared length before reading anything, and a chunked body as it passes the limit."""
    size = 0

    def check(length: int) -> None:
        if length > most:
            raise Refusal(413, f"The request is too large: the limit is {most / MB:g} MB.")

    async def counting() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        check(size)
        return message

    check(int(declared or 0))
    return counting
