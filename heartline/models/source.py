"""What a chat request is, and the simplest thing that answers one: the caller's own model."""

from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import BaseMessage
from langchain_core.outputs import ChatGeneration

from heartline.errors import ModelError
from heartline.models.endpoint import one_line
from heartline.models.providers import PROVIDERS


@dataclass(frozen=True)
class Request:
    messages: Sequence[BaseMessage]
    sampling: Mapping[str, Any] = field(default_factory=dict)
    schema: dict[str, Any] | None = None


def message_of(generation: ChatGeneration) -> BaseMessage:
    """Its message, with the finish reason that LangChain keeps beside it."""
    generation.message.response_metadata.update(generation.generation_info or {})
    return generation.message


class Source(ABC):
    """Answers a request in raw pieces, outside any LangChain run. It fails only with ModelError."""

    prompt_tokens = PROVIDERS["generic"].prompt_tokens
    can_reflect = True
    on_this_machine = False
    # Whether a piece's token usage is the total so far, and not an amount to add.
    usage_is_total = True

    @abstractmethod
    def __str__(self) -> str: ...

    @abstractmethod
    def trace_params(self) -> dict[str, Any]:
        """LangSmith's `ls_provider` and `ls_model_name`."""

    @abstractmethod
    def stream(self, request: Request) -> Generator[BaseMessage, None, None]: ...

    @abstractmethod
    def astream(self, request: Request) -> AsyncGenerator[BaseMessage, None]: ...

    def load(self) -> None:  # noqa: B027
        """Get ready, so that the first request does not wait."""

    def close(self) -> None:  # noqa: B027
        """Release what `load` took."""


class GivenModel(Source):
    """A LangChain model. Its keys, timeouts and retries are its owner's."""

    usage_is_total = False

    def __init__(self, model: BaseChatModel) -> None:
        self.model = model

    def __str__(self) -> str:
        return str(self.trace_params().get("ls_model_name") or type(self.model).__name__)

    def trace_params(self) -> dict[str, Any]:
        return dict(self.model._get_ls_params()) if isinstance(self.model, BaseChatModel) else {}

    def stream(self, request: Request) -> Generator[BaseMessage, None, None]:
        messages = list(request.messages)
        with self._explained():
            if self._streams_directly(async_api=False):
                yield from (message_of(c) for c in self.model._stream(messages, **request.sampling))
            else:
                yield from self.model.stream(messages, {"callbacks": []}, **request.sampling)

    async def astream(self, request: Request) -> AsyncGenerator[BaseMessage, None]:
        messages = list(request.messages)
        with self._explained():
            if self._streams_directly(async_api=True):
                async for chunk in self.model._astream(messages, **request.sampling):
                    yield message_of(chunk)
            else:
                async for piece in self.model.astream(messages, {"callbacks": []}, **request.sampling):
                    yield piece

    def _streams_directly(self, *, async_api: bool) -> bool:
        """`stream` opens a run of its own, which a trace counts twice; a plain model needs none."""
        model = self.model
        return (
            isinstance(model, BaseChatModel)
            and not (model.callbacks or model.rate_limiter)
            and model._should_stream(async_api=async_api, stream=True)
        )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            raise ModelError(
                f"The model {self} failed: {one_line(error) or type(error).__name__}."
            ) from error
