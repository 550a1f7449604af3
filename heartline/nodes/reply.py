"""The step in which she answers."""

import asyncio
from datetime import datetime

from langchain_core.messages import AIMessage, BaseMessage

from heartline.emotion import Mood, MoodRecord, Reading
from heartline.errors import ModelError
from heartline.graph.context import Run
from heartline.graph.state import Json, State
from heartline.inputs import storable
from heartline.memory.turns import Outcome
from heartline.nodes import host
from heartline.nodes.opening import resumed
from heartline.nodes.preparing import prepared
from heartline.prompts.mood import mood_instruction
from heartline.prompts.turn import Line, Scene, reply_prompt


def generate_reply(state: State, run: Run) -> Json:
    state, answer = _begin(state, run)
    try:
        answer = answer or run.mind.models.reply(
            _prompt(state, run), run.options.on_text, **run.options.sampling
        )
    except BaseException:
        finish(state, run, None)
        raise
    return finish(state, run, answer)


async def agenerate_reply(state: State, run: Run) -> Json:
    state, answer = await asyncio.to_thread(_begin, state, run)
    try:
        if answer is None:
            prompt = await asyncio.to_thread(_prompt, state, run)
            answer = await run.mind.models.areply(prompt, run.options.on_text, **run.options.sampling)
    except BaseException:
        await asyncio.shield(asyncio.to_thread(finish, state, run, None))
        raise
    return await asyncio.shield(asyncio.to_thread(finish, state, run, answer))


def _begin(state: State, run: Run) -> tuple[State, AIMessage | None]:
    """A turn that has its reply gives it again. Words that were edited in mid-turn are read afresh."""
    current = resumed(state, run)
    if current["turn"]["text"] != state["turn"]["text"]:
        current = prepared(current, run)
    stored = run.relationship.turns.reply_to(current["turn"])
    return current, AIMessage(stored) if stored else None


def scene_of(state: State, run: Run) -> Scene:
    """The state holds keys, and the words are read afresh, so nothing forgotten since can get in."""
    turn, relationship, character = run.active(state["turn"]), run.relationship, run.character
    ledger, reading = relationship.facts.ledger(), Reading(**state["reading"])
    has_mood = character.settings.mood or reading.distress
    return Scene(
        character=character,
        language=turn.language,
        now=turn.now,
        message=turn.text,
        mood=mood_instruction(Mood(**state["mood"]), reading, turn.language) if has_mood else "",
        depth=state["turn"]["depth"],
        history=[Line(*row) for row in turn.history],
        thread=state["turn"]["thread"],
        seconds_away=state["turn"]["seconds_away"],
        memories=relationship.diary.exchanges([hit["key"] for hit in state["recalled"]]),
        facts=[ledger.facts[fact["key"]] for fact in state["facts"] if fact["key"] in ledger.facts],
        upcoming=[ledger.plans[key] for key in state["plans"]["upcoming"] if key in ledger.plans],
        follow_up=ledger.plans.get(_follow_up(state) or 0),
        lore=state["lore"],
        past=[character.past[place] for place in state["past"] if place < len(character.past)],
        host=[*run.options.host, *host.context_of(state, run)],
        earlier=run.options.earlier,
        persona=run.options.persona,
        tiny_model=run.mind.models.is_tiny,
    )


def finish(state: State, run: Run, answer: AIMessage | None) -> Json:
    text, turn = store(state, run, storable(str(answer.text)) if answer else None), state["turn"]
    if answer is None:
        return {}
    if not text:
        raise ModelError("The model's reply held no text.")
    # The streamed id is kept, so that a client does not show the reply twice.
    reused = any(message.id == answer.id for message in state["messages"])
    id_ = answer.id if answer.id and not reused else f"{turn['id']}-reply"
    id_ = (
        next((one.id for one in state["messages"][-1:] if host.turn_of(one, run) == turn["id"]), None) or id_
    )
    message = host.marked(answer, turn, run).model_copy(update={"content": text, "id": id_})
    return {"messages": [message], "turn": turn, "emotion_state": run.relationship.moods.as_state()}


def store(state: State, run: Run, text: str | None) -> str | None:
    """The turn's second write, which returns the reply that stands. With no text, the reply has failed."""
    turn, relationship, felt = state["turn"], run.relationship, state["felt"] or {}
    outcome = Outcome(
        reply=text,
        vector=run.active(state["turn"]).vector,
        reading=Reading(**state["reading"]),
        mood=MoodRecord(**felt["record"]) if felt else None,
        mood_before=MoodRecord(**felt["edited"]) if felt.get("edited") else None,
        why=_why(state, run),
    )
    try:
        restore = run.options.restore_on_failure or turn.get("again", False)
        finished = relationship.turns.finish(
            turn, outcome, restore=restore, hold_job=run.after_reflection is not None
        )
    finally:
        relationship.end(state["turn"])
    if not finished.embedded:
        relationship.want_vectors()
    return finished.reply


def _prompt(state: State, run: Run) -> list[BaseMessage]:
    run.mind.models.load_chat()
    return reply_prompt(scene_of(state, run), run.mind.models.prompt_tokens)


def _follow_up(state: State) -> int | None:
    """It can wait while the user is in distress."""
    return None if state["reading"]["distress"] else state["plans"]["follow_up"]


def _why(state: State, run: Run) -> Json:
    past = run.character.past
    return {
        "spans": [[_seconds(span["start"]), _seconds(span["end"]), span["text"]] for span in state["spans"]],
        "recalled": [[hit["key"], hit["routes"]] for hit in state["recalled"]],
        "facts": [fact["key"] for fact in state["facts"]],
        "follow_up": _follow_up(state),
        "lore": [text[:80] for text in state["lore"]],
        "past": [past[place].text[:80] for place in state["past"] if place < len(past)],
        "strategy": run.strategy,
    }


def _seconds(time: str) -> float:
    return datetime.fromisoformat(time).timestamp()
