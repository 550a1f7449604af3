"""A conversation as a chat app holds it, and as the diary does."""

import hashlib
from collections.abc import Iterable
from typing import NamedTuple

from heartline.memory.owner import new_id
from heartline.records import Role

THREAD_PREFIX = "app-"
# Twelve bits tell a forgotten message from the one written in its place, and cannot give its words back.
_CHECK_DIGITS = 3


class Sent(NamedTuple):
    """One turn of the app's history. `message` is empty where she spoke first."""

    message: str
    reply: str


class Stored(NamedTuple):
    key: int
    id: str
    thread: str
    parent: int | None
    depth: int
    live: bool
    at: float
    head_depth: int | None
    message_id: str | None
    message: str | None  # None where she spoke first, and empty once forgotten.
    reply: str | None

    @property
    def forgotten(self) -> bool:
        return self.message == ""

    @property
    def from_an_app(self) -> bool:
        return self.thread.startswith(THREAD_PREFIX)

    def says(self, message: str) -> bool:
        if self.forgotten and self.message_id:
            return self.message_id == message_id(message, self.message_id.partition(".")[0])
        return self.message is not None and self.message.strip() == message

    def answers(self, reply: str) -> bool:
        """Apps cut a reply at its last whole sentence, and put her name before it."""
        own = (self.reply or "").strip()
        return bool(own and reply) and (own.startswith(reply) or reply.endswith(own))


def message_id(message: str, salt: str | None = None) -> str:
    salt = salt or new_id()
    return f"{salt}.{hashlib.sha256(f'{salt}{message}'.encode()).hexdigest()[:_CHECK_DIGITS]}"


def as_turns(lines: Iterable[tuple[Role, str]]) -> list[Sent]:
    found: list[tuple[str, list[str]]] = []
    for role, text in lines:
        if not (text := text.strip()):
            continue
        if role == "user" or not found:
            found.append((text if role == "user" else "", []))
        if role != "user":
            found[-1][1].append(text)
    return [Sent(message, "\n\n".join(replies)) for message, replies in found]


def as_lines(sent: Iterable[Sent]) -> list[tuple[Role, str]]:
    roles: tuple[Role, Role] = ("user", "assistant")
    return [(role, text) for turn in sent for role, text in zip(roles, turn, strict=True) if text]
