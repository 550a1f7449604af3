"""A GGUF model in this process, served by llama.cpp on a private loopback port."""

import asyncio
import atexit
import logging
import os
import secrets
import threading
from collections.abc import AsyncGenerator, Generator
from contextlib import aclosing
from dataclasses import replace
from pathlib import Path
from typing import Any

from langchain_core.messages import BaseMessage

from heartline.errors import ModelError
from heartline.models.cache import DownloadError
from heartline.models.endpoint import Endpoint, one_line
from heartline.models.endpoint_chat import EndpointModel
from heartline.models.gguf_files import DEFAULT_MODEL, TINY_MODEL, find_gguf
from heartline.models.providers import PROVIDERS
from heartline.models.source import Request, Source
from heartline.settings import Settings

logger = logging.getLogger("heartline")

# Progress reports show that a long prompt is being read, and are a chance to stop.
_PROVIDER = replace(PROVIDERS["llamacpp"], fields={**PROVIDERS["llamacpp"].fields, "return_progress": True})
# Replies and JSON answers have a slot each, so that neither evicts the other's cached prompt.
_REPLY = {
    "id_slot": 0,
    "max_tokens": 512,
    "temperature": 0.7,
    "top_p": 0.8,
    "top_k": 20,
    "repeat_penalty": 1.1,
}
_JSON = {"id_slot": 1, "max_tokens": 768}
_CONTEXT_BEYOND_PROMPT = 1536
# The tiny model rambles, and spends up to three tokens on a Chinese character.
_TINY_REPLY_TOKENS, _TINY_PROMPT_TOKENS, _TINY_CONTEXT = 120, 2048, 8192


class LocalModel(Source):
    """With no name, the default model, or the tiny one for as long as the default cannot be had."""

    on_this_machine = True

    def __init__(self, name: str | None, settings: Settings) -> None:
        self._wanted = name
        self._settings = settings
        self._lock = threading.Lock()
        self._server: Any = None
        self._client: EndpointModel | None = None
        self._use(name or DEFAULT_MODEL)

    def __str__(self) -> str:
        return f"{self._name} (local)"

    def trace_params(self) -> dict[str, Any]:
        return {"ls_provider": _PROVIDER.name, "ls_model_name": Path(self._name).name}

    def load(self) -> None:
        self._loaded()

    def close(self) -> None:
        atexit.unregister(self.close)
        client, self._client = self._client, None
        if client:
            client.close()
        self._server = None  # llama.cpp stops when the last reference goes.

    def stream(self, request: Request) -> Generator[BaseMessage, None, None]:
        yield from self._loaded().stream(self._with_defaults(request))

    async def astream(self, request: Request) -> AsyncGenerator[BaseMessage, None]:
        client = self._client or await asyncio.to_thread(self._loaded)
        async with aclosing(client.astream(self._with_defaults(request))) as pieces:
            async for piece in pieces:
                yield piece

    def _use(self, name: str) -> None:
        self._name = name
        self.can_reflect = name != TINY_MODEL
        self.prompt_tokens = _PROVIDER.prompt_tokens if self.can_reflect else _TINY_PROMPT_TOKENS

    def _with_defaults(self, request: Request) -> Request:
        defaults = _REPLY if request.schema is None else _JSON
        brief = {} if self.can_reflect else {"max_tokens": _TINY_REPLY_TOKENS}
        return replace(request, sampling={**defaults, **brief, **request.sampling})

    def _loaded(self) -> EndpointModel:
        with self._lock:
            if self._client is None:
                file, key = self._file(), secrets.token_urlsafe(32)
                budget = self._settings.prompt_tokens or self.prompt_tokens
                context = budget + _CONTEXT_BEYOND_PROMPT if self.can_reflect else _TINY_CONTEXT
                self._server = _serve(file, key, context)
                atexit.register(self.close)
                url = f"{self._server.listening_address}/v1"
                model = Path(self._name).name
                self._client = EndpointModel(Endpoint(url, model, key, _PROVIDER, self._settings.timeout))
                self._client.load()
            return self._client

    def _file(self) -> Path:
        cache = self._settings.cache
        self._use(self._wanted or DEFAULT_MODEL)
        try:
            return find_gguf(self._name, cache)
        except DownloadError as error:
            if self._wanted:
                raise
            # Nothing records the failure, so the next start tries the default again.
            try:
                file = find_gguf(TINY_MODEL, cache)
            except DownloadError:
                raise ModelError(f"{error} For a provider, run 'heartline connect URL MODEL'.") from error
            self._use(TINY_MODEL)
            logger.warning(
                "%s Using SmolLM2-135M for now, which has weak English, no Chinese and notes no facts; "
                "for a better one run 'heartline connect URL MODEL', or set HEARTLINE_MODEL to a GGUF file.",
                error,
            )
            return file


def _serve(file: Path, key: str, context: int) -> Any:
    # Threads that spin while they wait halve the speed as soon as one core is busy.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    try:
        import xllamacpp
    except ImportError as error:
        raise ModelError(f"llama.cpp cannot start on this machine: {one_line(error)}.") from error

    params = xllamacpp.CommonParams()
    params.model.path = str(file)
    params.hostnames = ["127.0.0.1"]
    params.api_keys = [key]
    params.ui = params.endpoint_slots = params.warmup = False
    params.verbosity = -1
    params.n_parallel = 2
    params.n_ctx = 2 * context
    params.n_batch = params.n_ubatch = 128  # Work can only be stopped between batches.
    params.cache_ram_mib = 0
    params.endpoint_metrics = True
    try:
        server = xllamacpp.Server(params)
    except RuntimeError as error:
        raise ModelError(f"Cannot load {file}: it is not a GGUF chat model, or memory is short.") from error
    # A stop that comes before the server's loop has begun is lost, and closing then waits for ever.
    # The loop answers this call, so it has begun once the call returns.
    server.handle_metrics()
    return server
