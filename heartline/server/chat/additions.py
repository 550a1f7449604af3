"""Parts the user's own words from what an app has wrapped round them or appended to them."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from heartline.server.chat.request import Message

_REMINDER = "<system_reminder>"
_ASTRBOT_BLOCK = re.compile(r"<(system_reminder|Quoted Message|image_caption)>.*?(?:</\1>|\Z)", re.DOTALL)
_ASTRBOT_SENDER = re.compile(rf"{_REMINDER}\s*User ID: ([^,\n]+), Nickname:")
_ASTRBOT_NOTE = ("[Image Attachment", "[File Attachment", "[Related Knowledge Base Results]")


class Line(NamedTuple):
    role: str
    text: str
    added: tuple[str, ...] = ()  # Worth showing her once: a document, a quotation, a caption.
    sender: str | None = None


def lines_of(messages: Iterable[Message]) -> list[Line]:
    return [_line(one) for one in messages if one["role"] not in ("tool", "function")]


def _line(message: Message) -> Line:
    role, content = message["role"].replace("developer", "system"), message.get("content") or ""
    if isinstance(content, str) and role != "system" and "<" not in content and "\0" not in content:
        return Line(role, content.strip())  # Most of a long history.
    parts = [content] if isinstance(content, str) else [text for p in content if (text := p.get("text"))]
    parts = [part.replace("\0", "") for part in parts]  # No database takes it, and no user meant it.
    if role == "user" and any("<" in part for part in parts):
        return _unwrapped(parts)
    text, name = "\n".join(parts).strip(), message.get("name") or ""
    # SillyTavern's example dialogue says only by name who speaks.
    return Line(role, f"{name}: {text}" if role == "system" and name.startswith("example_") else text)


def _unwrapped(parts: list[str]) -> Line:
    # A sender counts only in the last part of several, where nobody can have typed it.
    reminders = [part for part in parts[1:] if part.startswith(_REMINDER)]
    sender = _ASTRBOT_SENDER.match(reminders[-1]) if reminders else None
    own = parts[:1] if reminders and not parts[0].startswith(_ASTRBOT_NOTE) else parts
    text, documents = _without_documents("\n".join(own))
    blocks = [found[0] for found in _ASTRBOT_BLOCK.finditer(text)]
    added = [one for one in (documents, *blocks, *parts[len(own) :]) if one and not one.startswith(_REMINDER)]
    return Line("user", _ASTRBOT_BLOCK.sub("", text).strip(), tuple(added), sender[1] if sender else None)


def _without_documents(text: str) -> tuple[str, str]:
    """Open WebUI puts its retrieval template before the message. Older ones quote the message in it too."""
    wrapper, closed, rest = text.rpartition("</context>")
    template, opened, documents = wrapper.partition("<context>")
    if not (opened and closed and template.lstrip().startswith("### Task:")) or "<chat_history>" in template:
        return text, ""
    if rest.lstrip().startswith("<user_query>"):
        rest = rest.partition("<user_query>")[2].partition("</user_query>")[0]
    return rest, documents.strip()
