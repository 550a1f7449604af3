"""HTTP clients that send one endpoint its own key and nothing else, and never wait for ever."""

import ipaddress
import re
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from functools import cache
from ssl import SSLContext
from typing import Any
from urllib.parse import urlsplit

import httpx2

# A whole answer may take this many times the longest allowed silence.
_TIMEOUTS_PER_ANSWER = 10
_CONNECT_SECONDS = 10
# The OpenAI client reads this back from its own request.
_RAW_RESPONSE = "x-stainless-raw-response"
_END = re.compile(rb'\[DONE\]|"finish_reason":\s?"')


def http_client(url: str, key: str | None, timeout: float) -> httpx2.Client:
    hooks = {"request": [lambda request: _sign(request, key)], "response": [lambda r: _watch(r, timeout)]}
    return httpx2.Client(event_hooks=hooks, **_options(url, timeout))


def async_http_client(url: str, key: str | None, timeout: float) -> httpx2.AsyncClient:
    async def sign(request: httpx2.Request) -> None:
        _sign(request, key)

    async def watch(response: httpx2.Response) -> None:
        _watch(response, timeout)

    return httpx2.AsyncClient(event_hooks={"request": [sign], "response": [watch]}, **_options(url, timeout))


def _options(url: str, timeout: float) -> dict[str, Any]:
    return {
        "timeout": httpx2.Timeout(timeout, connect=min(timeout, _CONNECT_SECONDS)),
        "trust_env": not _is_this_machine(urlsplit(url).hostname or ""),
        "follow_redirects": False,
        "verify": _certificates(),
        # People pause between messages, and a kept connection saves the next one a TLS handshake.
        "limits": httpx2.Limits(max_connections=1000, max_keepalive_connections=100, keepalive_expiry=60),
    }


@cache
def _certificates() -> SSLContext:
    return httpx2.create_ssl_context()


def _is_this_machine(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return f".{host}".endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def _sign(request: httpx2.Request, key: str | None) -> None:
    """Replace the headers, into which the OpenAI client copies several OPENAI_* variables."""
    raw_mark = {name: value for name, value in request.headers.items() if name == _RAW_RESPONSE}
    request.headers = httpx2.Headers(
        raw_mark
        | {
            "Host": request.url.netloc.decode(),
            "User-Agent": "heartline",
            "Accept": "application/json, text/event-stream",
            "Content-Type": "application/json",
            "Content-Length": str(len(request.content)),
        }
        | ({"Authorization": f"Bearer {key}"} if key else {})
    )


def _watch(response: httpx2.Response, timeout: float) -> None:
    response.stream = _WatchedBody(response, timeout)


class _WatchedBody(httpx2.SyncByteStream, httpx2.AsyncByteStream):
    """Fails a body that only keeps the line open, never ends, or stops short of its end mark."""

    def __init__(self, response: httpx2.Response, timeout: float) -> None:
        self._body: Any = response.stream
        self._timeout = timeout
        self._started = self._heard = time.monotonic()
        self._ended = "event-stream" not in response.headers.get("content-type", "") or response.is_error
        self._chunked = response.headers.get("transfer-encoding") == "chunked"
        self._tail = b""

    def __iter__(self) -> Iterator[bytes]:
        body = iter(self._body)
        for data in body:
            # The synchronous client stops at this mark, but only a body read out frees its connection.
            if self._chunked and data.endswith(b"data: [DONE]\n\n"):
                with suppress(httpx2.TransportError):
                    next(body, None)
            yield self._checked(data)
        self._check_end()

    async def __aiter__(self) -> AsyncIterator[bytes]:
        async for data in self._body:
            yield self._checked(data)
        self._check_end()

    def close(self) -> None:
        self._body.close()

    async def aclose(self) -> None:
        await self._body.aclose()

    def _checked(self, data: bytes) -> bytes:
        now = time.monotonic()
        # A busy provider sends blank lines or SSE comments for minutes.
        if any(line and not line.startswith(b":") for line in data.splitlines()):
            self._heard = now
        if now - self._heard > self._timeout or now - self._started > self._timeout * _TIMEOUTS_PER_ANSWER:
            raise httpx2.ReadTimeout("the answer took too long")
        self._ended = self._ended or bool(_END.search(self._tail + data))
        self._tail = (self._tail + data)[-20:]
        return data

    def _check_end(self) -> None:
        if not self._ended:
            raise httpx2.RemoteProtocolError("the answer stopped before its end")
