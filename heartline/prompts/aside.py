"""An app's own errand, in the order of roles that every server accepts."""

from collections.abc import Sequence
from itertools import takewhile

from langchain_core.messages import BaseMessage, SystemMessage

from heartline.characters import Character
from heartline.prompts.persona import persona
from heartline.prompts.render import render
from heartline.prompts.turn import alternating
from heartline.records import Role


def aside_prompt(
    character: Character, lines: Sequence[tuple[str, str]], *, in_character: bool
) -> list[BaseMessage]:
    leading = [text for _, text in takewhile(lambda line: line[0] == "system", lines[:-1])]
    talk: list[tuple[Role, str]] = [
        ("assistant" if role == "assistant" else "user", text) for role, text in lines[len(leading) :]
    ]
    if not talk or talk[0][0] == "assistant":
        talk.insert(0, ("user", render(f"{character.language}/arrival")))
    if talk[-1][0] == "assistant":
        talk.append(("user", render(f"{character.language}/go_on")))
    system = "\n\n".join(leading) or (persona(character) if in_character else "")
    return [*([SystemMessage(system)] if system else []), *alternating(talk)]
