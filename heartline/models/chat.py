"""The chat model that replies, and the helper model that answers in JSON."""

import json
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any, cast

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, SystemMessage, convert_to_messages

from heartline.errors import ModelError
from heartline.models.call import Call
from heartline.models.endpoint import chat_endpoint, helper_endpoint
from heartline.models.endpoint_chat import EndpointModel
from heartline.models.local_chat import LocalModel
from heartline.models.source import GivenModel, Request, Source
from heartline.models.thinking import json_answer
from heartline.records import OnText
from heartline.settings import Settings

_LONGEST_PAUSE = 600


class _ReplyWaiting(Exception):
    """Stops a background answer so that a reply has the processor."""


class ChatModels:
    """Both models. Nothing is downloaded or contacted until one is used."""

    def __init__(
        self,
        settings: Settings,
        model: BaseChatModel | None = None,
        helper_model: BaseChatModel | None = None,
    ) -> None:
        self._chat = _chat_source(settings, model)
        self._helper = _helper_source(settings, helper_model) or self._chat
        self._prompt_tokens = settings.prompt_tokens
        # Replies under way that share a processor with the helper. No lock: `areply` must not block.
        self._replies: set[object] = set()

    @property
    def can_reflect(self) -> bool:
        """False once the helper is known to be the tiny stand-in. Asking loads nothing."""
        return self._helper.can_reflect

    @property
    def is_tiny(self) -> bool:
        """Whether the stand-in has been loaded to write the replies."""
        return not self._chat.can_reflect

    @property
    def prompt_tokens(self) -> int:
        return self._prompt_tokens or self._chat.prompt_tokens

    def reply(
        self, messages: Sequence[BaseMessage], on_text: OnText | None = None, **sampling: Any
    ) -> AIMessage:
        """Stream a reply, less its thinking. An exception from `on_text` stops it and is raised as is."""
        with self._replying():
            return cast(AIMessage, self._reply_call(messages, on_text, sampling).run())

    async def areply(
        self, messages: Sequence[BaseMessage], on_text: OnText | None = None, **sampling: Any
    ) -> AIMessage:
        with self._replying():
            return cast(AIMessage, await self._reply_call(messages, on_text, sampling).arun())

    def ask_json(self, messages: Sequence[BaseMessage], schema: dict[str, Any]) -> dict[str, Any]:
        """The helper's answer as an object. It is asked to fit `schema`; the caller validates it."""
        self._helper.load()
        if not self.can_reflect:
            raise ModelError(f"{self._helper} is too small to write memories.")
        request = Request(_with_schema(convert_to_messages(messages), schema), schema=schema)
        answer = json_answer(self._between_replies(request).text)
        if answer is None:
            raise ModelError(f"{self._helper} did not answer with a JSON object.")
        return answer

    def load_chat(self) -> None:
        """Call it before writing a prompt: only now is it known whether the stand-in will read it."""
        self._chat.load()

    def load(self) -> None:
        self._chat.load()
        self._helper.load()

    def describe(self) -> dict[str, str]:
        """What is in use, for people to read. It holds no key."""
        return {"model": str(self._chat), "helper": str(self._helper)}

    def close(self) -> None:
        self._chat.close()
        self._helper.close()

    def _reply_call(
        self,
        messages: Sequence[BaseMessage],
        on_text: OnText | None,
        sampling: Mapping[str, Any],
    ) -> Call:
        def on_piece(text: str) -> None:
            if text and on_text:
                on_text(text)

        given = {name: value for name, value in sampling.items() if value is not None}
        return Call(self._chat, Request(convert_to_messages(messages), given), on_piece)

    @contextmanager
    def _replying(self) -> Iterator[None]:
        token = object()
        if self._chat.on_this_machine and self._helper.on_this_machine:
            self._replies.add(token)
        try:
            yield
        finally:
            self._replies.discard(token)

    def _between_replies(self, request: Request) -> BaseMessage:
        def give_way(_: str) -> None:
            if self._replies:
                raise _ReplyWaiting

        deadline = time.monotonic() + _LONGEST_PAUSE
        while time.monotonic() < deadline:
            if self._replies:
                time.sleep(0.05)
                continue
            with suppress(_ReplyWaiting):
                return Call(self._helper, request, give_way).run({"tags": ["nostream"]})
        raise ModelError(f"{self._helper} stayed busy with replies for {_LONGEST_PAUSE} s.")


def _chat_source(settings: Settings, given: BaseChatModel | None) -> Source:
    if given is not None:
        return GivenModel(given)
    endpoint = chat_endpoint(settings)
    return EndpointModel(endpoint) if endpoint else LocalModel(settings.model, settings)


def _helper_source(settings: Settings, given: BaseChatModel | None) -> Source | None:
    if given is not None:
        return GivenModel(given)
    if endpoint := helper_endpoint(settings):
        return EndpointModel(endpoint)
    return (
        LocalModel(settings.helper_model, settings)
        if settings.helper_model not in (None, settings.model)
        else None
    )


def _with_schema(messages: list[BaseMessage], schema: dict[str, Any]) -> list[BaseMessage]:
    """JSON mode tells the model nothing of the shape, and some providers demand the word "JSON"."""
    shape = json.dumps(schema, ensure_ascii=False, separators=(",", ":"))
    rule = f"Answer with one JSON object that fits this JSON Schema:\n{shape}"
    if messages and isinstance(messages[0], SystemMessage):
        return [SystemMessage(f"{messages[0].text}\n\n{rule}"), *messages[1:]]
    return [SystemMessage(rule), *messages]
