"""The diary as a page to read."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import tzinfo
from itertools import groupby

from heartline.characters import Character
from heartline.formats.contents import Fact
from heartline.language import WEEKDAYS
from heartline.records import Message

_WORDS = {"zh": ("{}的日记", "她记得的事"), "en": ("{}'s diary", "What she knows")}
_MARKUP = re.compile(r"[\\`*_\[\]<>&#|~$]|^[-+=]|(?<=\d)[.)](?=\s|$)")


def diary_lines(
    character: Character, messages: Iterable[Message], facts: Sequence[Fact], zone: tzinfo
) -> Iterator[str]:
    title, known = _WORDS[character.language]
    yield f"# {title.format(_as_text(character.name))}\n"
    if facts:
        yield f"\n## {known}\n\n"
        for fact in facts:
            yield f"- {_as_text(fact.text)} ({fact.since.astimezone(zone):%Y-%m-%d})\n"
    for day, said in groupby(messages, key=lambda message: message.time.astimezone(zone).date()):
        yield f"\n## {day} {WEEKDAYS[character.language][day.weekday()]}\n"
        for message in said:
            name = message.speaker or (character.user_name if message.role == "user" else character.name)
            yield f"\n**{message.time.astimezone(zone):%H:%M} {_as_text(name)}**: {_as_text(message.text)}\n"
            if message.summary:
                yield f"\n> {_as_text(message.summary)}\n"


def _as_text(text: str) -> str:
    """Whatever was said stays words: no heading, link, picture or HTML."""
    lines = (_MARKUP.sub(r"\\\g<0>", line.strip()) for line in text.splitlines() if line.strip())
    return "  \n".join(lines)
