"""An answer that is no turn. It imports LangGraph, so it is loaded on first use."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import Any

from langchain_core.messages import BaseMessage

from heartline.emotion import Mood
from heartline.graph.runner import reply_of
from heartline.inputs import in_zone
from heartline.memory.mind import Mind
from heartline.memory.resent.aside import without_forgotten
from heartline.models.chat import ChatModels
from heartline.prompts.aside import aside_prompt
from heartline.records import OnText, Reply


async def answer_aside(
    mind: Mind,
    character: str,
    user: str,
    messages: Sequence[tuple[str, str]],
    on_text: OnText,
    sampling: Mapping[str, Any],
    *,
    in_character: bool,
) -> Reply:
    def prepare() -> tuple[ChatModels, list[BaseMessage], Mood]:
        relationship = mind.relationship(character, user)
        lines = without_forgotten(relationship.owner, messages)
        prompt = aside_prompt(relationship.owner.character, lines, in_character=in_character)
        return mind.models, prompt, relationship.moods.at(in_zone(None, mind.zone))

    models, prompt, mood = await asyncio.to_thread(prepare)
    return reply_of(await models.areply(prompt, on_text, **sampling), "", mood, [])
