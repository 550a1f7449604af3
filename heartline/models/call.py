"""One call to a model, as the LangChain run that streams and traces see."""

from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import aclosing, closing
from typing import Any, cast

from langchain_core.language_models import BaseChatModel, LangSmithParams
from langchain_core.language_models.chat_models import generate_from_stream
from langchain_core.messages import AIMessageChunk, BaseMessage
from langchain_core.messages.ai import UsageMetadata, add_usage
from langchain_core.outputs import ChatGenerationChunk, ChatResult
from langchain_core.runnables import RunnableConfig

from heartline.errors import ModelError
from heartline.models.source import Request, Source
from heartline.models.thinking import ThinkingFilter

MAX_ANSWER_CHARACTERS = 200_000
_BROKEN_OFF = ("error", "abort", "aborted", "insufficient_system_resource")


class Call:
    """Collects one answer. `on_piece` gets the text that each piece adds, which may be none."""

    def __init__(self, source: Source, request: Request, on_piece: Callable[[str], None]) -> None:
        self.source = source
        self.request = request
        self._on_piece = on_piece
        self._filter = ThinkingFilter() if request.schema is None else None
        self._usage: UsageMetadata | None = None
        self._metadata: dict[str, Any] = {}
        self._length = 0

    def run(self, config: RunnableConfig | None = None) -> BaseMessage:
        return self._kept(CompanionModel(call=self).invoke(list(self.request.messages), config, stream=True))

    async def arun(self) -> BaseMessage:
        return self._kept(await CompanionModel(call=self).ainvoke(list(self.request.messages), stream=True))

    def take(self, piece: BaseMessage) -> ChatGenerationChunk | None:
        """The chunk to pass on for a raw piece. Usage and metadata wait for the last."""
        text = str(piece.text)
        self._length += len(text)
        if self._length > MAX_ANSWER_CHARACTERS:
            raise ModelError(f"{self.source} wrote over {MAX_ANSWER_CHARACTERS:,} characters without ending.")
        self._metadata |= piece.response_metadata
        if usage := getattr(piece, "usage_metadata", None):
            self._usage = usage if self.source.usage_is_total else add_usage(self._usage, usage)
        text = self._filter.feed(text) if self._filter else text
        self._on_piece(text)
        return ChatGenerationChunk(message=AIMessageChunk(content=text)) if text else None

    def finish(self) -> ChatGenerationChunk:
        rest = self._filter.feed("", last=True) if self._filter else ""
        self._check(empty=not (self._filter.answer if self._filter else self._length))
        if rest:
            self._on_piece(rest)
        metadata = {k: v for k, v in self._metadata.items() if k in ("finish_reason", "model_name")}
        last = AIMessageChunk(
            content=rest, usage_metadata=self._usage, response_metadata=metadata, chunk_position="last"
        )
        return ChatGenerationChunk(message=last)

    def _check(self, *, empty: bool) -> None:
        reason = self._metadata.get("finish_reason") or self._metadata.get("stop_reason")
        if reason in _BROKEN_OFF:
            raise ModelError(f"{self.source} broke off its answer ({reason}).")
        if reason in ("length", "max_tokens") and (empty or self.request.schema is not None):
            raise ModelError(f"{self.source} ran out of tokens before it finished its answer.")
        if empty:
            why = " because of its content filter" if reason == "content_filter" else ""
            raise ModelError(f"{self.source} gave an empty answer{why}.")

    def _kept(self, message: BaseMessage) -> BaseMessage:
        return message.model_copy(update={"content": self._filter.answer}) if self._filter else message


class CompanionModel(BaseChatModel):
    """Stands between a source and LangChain's callbacks, which therefore never see thinking."""

    call: Any
    cache: bool = False

    @property
    def _llm_type(self) -> str:
        return "heartline"

    def _get_ls_params(self, stop: list[str] | None = None, **kwargs: Any) -> LangSmithParams:
        return cast(LangSmithParams, {"ls_model_type": "chat", **self.call.source.trace_params()})

    def _generate(self, *args: Any, **kwargs: Any) -> ChatResult:
        return generate_from_stream(self._stream())

    def _stream(self, *args: Any, **kwargs: Any) -> Iterator[ChatGenerationChunk]:
        with closing(self.call.source.stream(self.call.request)) as pieces:
            yield from filter(None, map(self.call.take, pieces))
        yield self.call.finish()

    async def _astream(self, *args: Any, **kwargs: Any) -> AsyncIterator[ChatGenerationChunk]:
        async with aclosing(self.call.source.astream(self.call.request)) as pieces:
            async for piece in pieces:
                if chunk := self.call.take(piece):
                    yield chunk
        yield self.call.finish()
