"""Chat through `ChatOpenAI`, with each provider's quirks applied."""

import asyncio
import re
import threading
import time
from collections.abc import AsyncGenerator, Generator, Iterator, Sequence
from contextlib import aclosing
from typing import TYPE_CHECKING, Any

from langchain_core.messages import BaseMessage

from heartline.models.endpoint import Endpoint, retry_wait, status_of
from heartline.models.source import Request, Source, message_of

if TYPE_CHECKING:
    import httpx2
    from langchain_openai import ChatOpenAI

# How a refusal names a field, where not by the field's own name.
_CALLED = {
    "response_format": r"response_format|json[ _](mode|object|schema)",
    "reasoning_effort": r"reasoning|think",
    "stream_options": r"stream_options|include_usage",
}

_CONTROL_TOKEN = re.compile(r"<(?=[|｜][^\s<>]{1,40}>|(?:start|end)_of_turn>|/?s>)|\[(?=/?INST\])")


class EndpointModel(Source):
    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self.prompt_tokens = endpoint.provider.prompt_tokens
        self._refused: set[str] = set()
        self._lock = threading.Lock()
        self._http: httpx2.Client | None = None
        # Connections belong to the event loop that opened them; None is the synchronous client.
        self._clients: dict[asyncio.AbstractEventLoop | None, ChatOpenAI] = {}

    def __str__(self) -> str:
        return str(self.endpoint)

    def trace_params(self) -> dict[str, Any]:
        return {"ls_provider": self.endpoint.provider.name, "ls_model_name": self.endpoint.model}

    def load(self) -> None:
        self._client(None)

    def close(self) -> None:
        with self._lock:
            self._clients = {}
            if self._http:
                self._http.close()
                self._http = None

    def stream(self, request: Request) -> Generator[BaseMessage, None, None]:
        client, attempts = self._client(None), self._attempts(request)
        while True:
            try:
                for piece in self._send(client, request, attempts.fields):
                    attempts.heard(piece)
                    yield piece
                return
            except Exception as error:
                time.sleep(attempts.wait_after(error))

    async def astream(self, request: Request) -> AsyncGenerator[BaseMessage, None]:
        loop = asyncio.get_running_loop()
        client = self._clients.get(loop) or await asyncio.to_thread(self._client, loop)
        attempts = self._attempts(request)
        while True:
            try:
                chunks: Any = client._astream(_as_text(request.messages), extra_body=attempts.fields)
                async with aclosing(chunks):
                    async for chunk in chunks:
                        attempts.heard(chunk.message)
                        yield message_of(chunk)
                return
            except Exception as error:
                await asyncio.sleep(attempts.wait_after(error))

    def _streams(self, request: Request) -> bool:
        return request.schema is None or self.endpoint.provider.stream_json

    def _send(self, client: "ChatOpenAI", request: Request, fields: dict[str, Any]) -> Iterator[BaseMessage]:
        messages = _as_text(request.messages)
        if self._streams(request):
            return (message_of(chunk) for chunk in client._stream(messages, extra_body=fields))
        return map(message_of, client._generate(messages, extra_body=fields).generations[:1])

    def _attempts(self, request: Request) -> "_Attempts":
        provider = self.endpoint.provider
        ours = dict(provider.fields)
        if self._streams(request):
            ours["stream_options"] = {"include_usage": True}
        if request.schema is not None:
            held = {"type": "json_schema", "json_schema": {"name": "answer", "schema": request.schema}}
            ours["response_format"] = held if provider.json_schema else {"type": "json_object"}
            ours["temperature"] = 0.2
        theirs = {
            provider.max_tokens_field if name == "max_tokens" else name: value
            for name, value in request.sampling.items()
        }
        return _Attempts(self.endpoint, ours, theirs, self._refused)

    def _client(self, loop: asyncio.AbstractEventLoop | None) -> "ChatOpenAI":
        with self._lock:
            if loop not in self._clients:
                model = self.endpoint.require_model()
                try:
                    client = self._connect(model)
                except Exception as error:  # A proxy or certificate variable that cannot be used.
                    raise self.endpoint.explain(error) from None
                live = {key: kept for key, kept in self._clients.items() if not (key and key.is_closed())}
                self._clients = live | {loop: client}
            return self._clients[loop]

    def _connect(self, model: str) -> "ChatOpenAI":
        from langchain_openai import ChatOpenAI

        from heartline.models.transport import async_http_client, http_client

        url, key, timeout = self.endpoint.url, self.endpoint.key, self.endpoint.timeout
        self._http = self._http or http_client(url, key, timeout)
        # Every option that has a default in the environment is given. The transport adds the key.
        options: dict[str, Any] = {
            "model": model,
            "base_url": url,
            "api_key": "unused",
            "openai_proxy": None,
            "output_version": "v0",
            "use_responses_api": False,
            "stream_usage": False,
            "stream_chunk_timeout": None,
            "http_socket_options": (),
            "max_retries": 0,
            "timeout": self._http.timeout,
            "http_client": self._http,
            "http_async_client": async_http_client(url, key, timeout),
        }
        return ChatOpenAI(**options)


def _called(name: str) -> str:
    return _CALLED.get(name, rf"\b{re.escape(name)}\b")


def _as_text(messages: Sequence[BaseMessage]) -> list[BaseMessage]:
    """Servers read `<|im_end|>` and its kin as the end of a turn; a zero-width space keeps it text."""
    return [
        message.model_copy(update={"content": _CONTROL_TOKEN.sub("\\g<0>\u200b", message.text)})
        if _CONTROL_TOKEN.search(message.text)
        else message
        for message in messages
    ]


class _Attempts:
    """The tries at one request. A field that the server refuses by name is left out of the next."""

    def __init__(
        self, endpoint: Endpoint, ours: dict[str, Any], theirs: dict[str, Any], refused: set[str]
    ) -> None:
        self.fields = {name: value for name, value in ours.items() if name not in refused} | theirs
        self._endpoint = endpoint
        self._ours = ours.keys() - theirs.keys()
        self._refused = refused
        self._failures = 0
        self._spoken = False

    def heard(self, piece: BaseMessage) -> None:
        self._spoken = self._spoken or bool(piece.content)
        # It works without them, so later requests need not find that out again.
        self._refused |= self._ours - self.fields.keys()

    def wait_after(self, error: Exception) -> float:
        """Seconds until the next try. Raises if there is none: text once shown cannot be taken back."""
        if status_of(error) in (400, 422):
            named = [n for n in self.fields if re.search(_called(n), str(error), re.IGNORECASE)]
            if named:
                self.fields = {name: value for name, value in self.fields.items() if name not in named}
                return 0.0
        wait = None if self._spoken else retry_wait(error, self._failures)
        if wait is None:
            raise self._endpoint.explain(error) from None
        self._failures += 1
        return wait
