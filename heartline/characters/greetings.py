"""Which of her greetings opens a conversation.

The thread's name holds the choice: `walk#2` opens with her second. So it is each user's own, and
lasts exactly as long as the conversation does.
"""

import re

from heartline.characters.character import Character

_NUMBER = re.compile(r"#([1-9][0-9]{0,5})\Z")


def greetings(character: Character) -> list[str]:
    return [text for text in (character.greeting, *character.alternate_greetings) if text.strip()]


def numbered(thread: str, number: int) -> str:
    """The same name for another greeting. The first needs no number."""
    return _NUMBER.sub("", thread) + (f"#{number}" if number > 1 else "")


def greeting_number(character: Character, thread: str) -> int:
    """From 1, which is also the answer for a greeting that she does not have."""
    found = _NUMBER.search(thread)
    return int(found[1]) if found and int(found[1]) <= len(greetings(character)) else 1


def greeting_of(character: Character, thread: str) -> str:
    return (greetings(character) or [""])[greeting_number(character, thread) - 1]
