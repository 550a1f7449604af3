"""What a caller may say about one turn."""

from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

from heartline.inputs import Time
from heartline.recall import Strategy
from heartline.records import Role


class TurnOptions(TypedDict, total=False):
    user: str
    thread: str
    now: Time
    strategy: Strategy | None
    replacing: str | None  # A turn of which this is another version. Its thread is used.
    after: str | None  # A turn to go on from, in place of the thread's last. Its thread is used.
    message_id: str | None  # The same id with the same text is answered once.
    persona: str | None  # Stands in for her own persona and world book.
    context: Sequence[tuple[str, str]]  # (role, text) that she sees in this turn, and does not keep.
    earlier: Sequence[tuple[Role, str]]  # Likewise, but shown as history from before the thread began.
    sampling: Mapping[str, Any]  # For the chat model: temperature, max_tokens and so on.
