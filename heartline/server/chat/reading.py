"""What a request asks, and for whom, once each app's habits are taken off it."""

import re
from dataclasses import dataclass
from urllib.parse import unquote_to_bytes

from starlette.datastructures import Headers

from heartline.errors import InputError
from heartline.inputs import MAX_REMEMBERED, checked_text
from heartline.records import Role
from heartline.server.access import Caller
from heartline.server.chat.additions import Line, lines_of
from heartline.server.chat.chores import is_chore
from heartline.server.chat.request import Completion

RECENT = 200  # Messages of a history that matching can have any use for.
CONTEXT_PIECE = 2000
MAX_CONTEXT = 30

_MARKER = re.compile(r"\[Start a new (?:group )?chat[^\n]*\]", re.IGNORECASE)


@dataclass(frozen=True)
class Ask:
    user: str
    chore: bool
    message: str  # The user's last, or empty if there is none.
    history: list[tuple[Role, str]]
    begun: str  # Her words after the message: a reply to go on with, or the start of one.
    persona: str | None
    context: list[tuple[str, str]]
    chat: str | None


def read_ask(body: Completion, headers: Headers, caller: Caller) -> Ask:
    older = [one for one in body.messages[:-RECENT] if one["role"] in ("system", "developer")]
    lines = lines_of([*older, *body.messages[-RECENT:]])
    last = max((place for place, line in enumerate(lines) if line.role == "user"), default=len(lines))
    current = lines[last] if last < len(lines) else Line("user", "")
    chore = bool(_header(headers, "x-openwebui-task")) or body.wants_json or is_chore(lines)
    if last < len(lines) and not current.text and not chore:
        raise InputError("The last message holds no text, and she reads only text.")
    named = _header(headers, "x-heartline-user") or _header(headers, "x-openwebui-user-id") or current.sender
    # All of Open WebUI's temporary chats share one id.
    chat = _header(headers, "x-openwebui-chat-id")
    added = "\n".join(current.added)[: CONTEXT_PIECE * MAX_CONTEXT]
    pieces = [added[start : start + CONTEXT_PIECE] for start in range(0, len(added), CONTEXT_PIECE)]
    return Ask(
        user=caller.user_for(named or (None if body.user in (None, "") else str(body.user))),
        chore=chore,
        message=current.text,
        history=_history(lines[:last], current.sender),
        begun="".join(line.text for line in lines[last:] if line.role == "assistant"),
        persona=None
        if (_header(headers, "x-heartline-persona") or "").lower() == "hers"
        else _persona(lines),
        context=[("attached", piece) for piece in pieces],
        chat=None if not chat or chat.startswith("local") else chat,
    )


def _history(lines: list[Line], sender: str | None) -> list[tuple[Role, str]]:
    """In a group, what others said and were answered is no part of this user's thread."""
    history: list[tuple[Role, str]] = []
    theirs = True
    for line in lines:
        if line.role == "user":
            theirs = sender is None or line.sender in (None, sender)
        if theirs and line.role != "system":
            history.append(("user" if line.role == "user" else "assistant", line.text))
    return history


def _persona(lines: list[Line]) -> str | None:
    texts = [line.text for line in lines if line.role == "system" and line.text]
    persona = "\n\n".join(text for text in texts if not _MARKER.fullmatch(text))
    return checked_text(persona, "system prompt", MAX_REMEMBERED) if persona else None


def _header(headers: Headers, name: str) -> str | None:
    """UTF-8, percent-encoded or not. A template that an older Open WebUI left unfilled is no value."""
    try:
        value = unquote_to_bytes(headers.get(name, "").encode("latin-1")).decode().strip()
    except UnicodeError:
        raise InputError(f"The header {name} is not UTF-8.") from None
    return None if not value or value.startswith("{{") else value
