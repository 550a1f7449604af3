"""The fixed description of who she is."""

import re

from heartline.characters import Character, fixed_lore
from heartline.characters.macros import ORIGINAL
from heartline.prompts.render import render

_TEXTS = (
    "birthday",
    "height",
    "weight",
    "description",
    "personality",
    "scenario",
    "mask",
    "extra_description",
    "custom_prompt",
)


def persona(character: Character) -> str:
    """The same on every turn, so that a server can cache it."""
    info, language, lore = character.info, character.language, fixed_lore(character)
    role = render(f"{language}/persona_role", name=character.name, user=info.user.strip())
    if info.system_prompt.strip():
        # A card's own instruction replaces ours, and may quote ours once.
        before, *after = ORIGINAL.split(info.system_prompt)
        role = character.fill(before + role + "".join(after) if after else before)
    text = render(
        f"{language}/persona",
        role=role,
        name=character.name,
        user=character.user_name,
        examples=[character.fill(example) for example in info.message_examples if example.strip()],
        lore_before=[entry.content for entry in lore if entry.position == "before"],
        lore_after=[entry.content for entry in lore if entry.position == "after"],
        **{key: character.fill(getattr(info, key)) for key in _TEXTS},
    )
    return re.sub(r"\n{3,}", "\n\n", text)
