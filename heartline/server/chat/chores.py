"""Tells an app's own errands (titles, tags, summaries, tests, impersonation) from the user's turns."""

import re
from collections.abc import Sequence

from heartline.server.chat.additions import Line

_SHORT = 800  # Characters of a prompt that does nothing but ask for a title.

# How the default prompts begin. SillyTavern may merge its own into a longer system message.
_SILLYTAVERN = re.compile(
    r"^(?:\[Continue (?:the following|your last) message"
    r"|\[Write your next reply from the point of view of"
    r"|\[?(?:Ignore previous instructions|Pause your roleplay)\. Summarize)",
    re.MULTILINE,
)
_OTHERS = re.compile(
    r"### Task:(?s:.*)<(?:chat_history|text)>"
    r"|### Task:\s*(?:Generate|Suggest|Analyze the chat|You are an autocompletion)"
    r"|Available Tools: "
    r"|Your task is to reflect the speaker's likely facial expression"
    r"|You have been provided with a set of responses from various models"
    r"|Based on our full conversation history"
    r"|REPLY `PONG` ONLY"
    r"|You are a conversation title generator"
)
_TITLE = re.compile(
    r"\W*(?:please )?(?:generate|create|write|suggest|summari[sz]e)\b"
    r"(?=.{0,120}\btitle\b)(?=.{0,160}\b(?:this|our|the|the following|the above) (?:conversation|chat)\b)"
    r"|(?=.{0,40}(?:生成|总结|概括))(?=.{0,40}(?:对话|会话))(?=.{0,80}标题)",
    re.IGNORECASE,
)


def is_chore(lines: Sequence[Line]) -> bool:
    answered = max((place for place, line in enumerate(lines) if line.role == "assistant"), default=-1)
    asks = [line.text for line in lines[answered + 1 :]][-2:]
    systems = [line.text for line in lines if line.role == "system"]
    if any(_SILLYTAVERN.search(text) for text in (*asks, *systems[:1], *systems[-2:])):
        return True
    if any(_OTHERS.match(text) for text in (*asks, *systems[:1])):
        return True
    return any(
        _TITLE.match(text) for text in (*asks[-1:], *(one for one in systems[:1] if len(one) < _SHORT))
    )
