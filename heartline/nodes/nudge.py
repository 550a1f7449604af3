"""She speaks first, to ask how a plan went. With no message to read, it needs no graph."""

from datetime import datetime

from heartline.inputs import storable
from heartline.language import language_of
from heartline.memory.branches import head_of
from heartline.memory.mind import Mind
from heartline.memory.relationship import Relationship
from heartline.prompts.mood import mood_instruction
from heartline.prompts.turn import Line, Scene, reply_prompt


def nudge(mind: Mind, relationship: Relationship, thread: str, now: datetime) -> str | None:
    character, key = relationship.owner.character, relationship.facts.follow_up(now)
    mood = relationship.moods.at(now)
    if key is None or not character.settings.facts or mood.state == "meltdown":
        return None
    plan, head = relationship.facts.ledger().plans[key], head_of(relationship.owner, thread)
    depth, language = (
        head.depth + 1 if head else 0,
        language_of(f"{plan.text} {plan.text}", character.language),
    )
    mind.models.load_chat()
    scene = Scene(
        character=character,
        language=language,
        now=now,
        message=None,
        mood=mood_instruction(mood, None, language) if character.settings.mood else "",
        depth=depth,
        history=[Line(*row) for row in relationship.conversation.lines_before(thread, depth)],
        thread=thread,
        seconds_away=relationship.diary.seconds_away(relationship.owner, now),
        follow_up=plan,
        tiny_model=mind.models.is_tiny,
    )
    text = storable(str(mind.models.reply(reply_prompt(scene, mind.models.prompt_tokens)).text))
    return text if text and relationship.turns.speak_first(text, thread, now, key) else None
