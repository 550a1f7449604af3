"""An answer in OpenAI's shapes: one completion, or its chunks."""

import secrets
import time
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from typing import Any

from heartline.language import estimate_tokens
from heartline.records import Reply
from heartline.server.chat.additions import lines_of
from heartline.server.chat.answering import Piece
from heartline.server.chat.request import Completion
from heartline.server.events import Event

Json = dict[str, Any]


async def whole(body: Completion, pieces: AsyncGenerator[Piece]) -> Json:
    async with aclosing(pieces):
        replies = [piece async for _, piece in pieces if isinstance(piece, Reply)]
    choices = [
        _choice(index, reply.finish_reason, message={"role": "assistant", "content": reply.text})
        for index, reply in enumerate(replies)
    ]
    return _envelope(body, "chat.completion") | {"choices": choices, "usage": _usage(body, replies)}


async def chunks(body: Completion, pieces: AsyncGenerator[Piece]) -> AsyncGenerator[Event]:
    envelope, replies, begun = _envelope(body, "chat.completion.chunk"), list[Reply](), -1
    async with aclosing(pieces):
        async for index, piece in pieces:
            if isinstance(piece, Reply):
                replies.append(piece)
                yield envelope | {"choices": [_choice(index, piece.finish_reason, delta={})]}
            else:
                role, begun = {"role": "assistant"} if index > begun else {}, index
                yield envelope | {"choices": [_choice(index, None, delta=role | {"content": piece})]}
    if body.stream_options and body.stream_options.include_usage:
        yield envelope | {"choices": [], "usage": _usage(body, replies)}
    yield "[DONE]"


def _envelope(body: Completion, kind: str) -> Json:
    id_ = f"chatcmpl-{secrets.token_hex(12)}"
    return {"id": id_, "object": kind, "created": int(time.time()), "model": body.model}


def _choice(index: int, finish_reason: str | None, **content: Json) -> Json:
    return {"index": index, **content, "logprobs": None, "finish_reason": finish_reason}


def _usage(body: Completion, replies: Sequence[Reply]) -> Json:
    """The model's own counts. Where it gives none, an estimate from the request and the reply."""
    read = sum(
        reply.usage.get("input_tokens") or sum(estimate_tokens(line.text) for line in lines_of(body.messages))
        for reply in replies
    )
    written = sum(reply.usage.get("output_tokens") or estimate_tokens(reply.text) for reply in replies)
    return {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
