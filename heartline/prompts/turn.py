"""The prompt for a reply. Its start stays the same from turn to turn, so that a server can cache it."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from itertools import accumulate, groupby
from typing import Any, NamedTuple

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage

from heartline.characters import Character, PastScene
from heartline.characters.greetings import greeting_of
from heartline.language import Language, estimate_tokens
from heartline.prompts.clock import Clock
from heartline.prompts.persona import persona
from heartline.prompts.render import render
from heartline.records import Exchange, Fact, Plan, Role

HISTORY_SHARE = 0.55  # Of what the system message leaves.
BLOCKS = (12, 6, 3, 1)  # Turns of history that are dropped at once: the most that leaves enough.
FRAME_TOKENS = 250  # The clock, the mood and the headings.
LONGEST_RECALLED, LONGEST_OTHER_HALF, LONGEST_HOST = 1000, 200, 2000

_OUR_TAG = re.compile(r"<(?=\s*/?\s*heartline)", re.IGNORECASE)


class Line(NamedTuple):
    depth: int
    key: int
    role: Role
    text: str


@dataclass(frozen=True)
class Scene:
    """All that she knows as she answers. Lists are best first."""

    character: Character
    language: Language
    now: datetime
    message: str | None  # None when she speaks first.
    mood: str
    depth: int
    history: Sequence[Line]
    thread: str = ""
    seconds_away: float | None = None
    memories: Sequence[Exchange] = ()
    facts: Sequence[Fact] = ()
    upcoming: Sequence[Plan] = ()
    follow_up: Plan | None = None
    lore: Sequence[str] = ()
    past: Sequence[PastScene] = ()
    host: Sequence[tuple[str, str]] = ()
    earlier: Sequence[tuple[Role, str]] = ()  # What a client holds from before the thread began.
    persona: str | None = None  # A client's own, in place of hers.
    tiny_model: bool = False  # It copies whatever looks like a form, so its note is a few sentences.


def quoted(text: str, limit: int = LONGEST_RECALLED) -> str:
    """One line in quotation marks, which can close neither them nor the block around it."""
    return inert(json.dumps(text if len(text) <= limit else text[:limit] + "…", ensure_ascii=False))


def reply_prompt(scene: Scene, budget: int) -> list[BaseMessage]:
    system = system_prompt(scene.character, scene.persona)
    room = budget - estimate_tokens(system) - FRAME_TOKENS
    left = room - estimate_tokens(scene.message or "")
    share = min(left, int(room * HISTORY_SHARE))
    history = _window(scene.history, scene.depth, share)
    lines = [(line.role, line.text) for line in history]
    whole = scene.depth == len({line.depth for line in history})
    if whole:
        lines = [*_last_within(scene.earlier, share - _tokens(lines)), *lines]
    block = _brief(scene, history) if scene.tiny_model else _block(scene, history, left - _tokens(lines))

    character = scene.character
    if whole and scene.persona is None and not scene.earlier:
        if greeting := greeting_of(character, scene.thread):
            lines.insert(0, ("assistant", greeting))
        lines = [*character.opening, *lines]
    lines = [(role, inert(text)) for role, text in lines]
    lines.append(("user", f"{block}\n\n{inert(scene.message or '')}".rstrip()))
    if lines[0][0] == "assistant":
        lines.insert(0, ("user", render(f"{character.language}/arrival")))
    return [SystemMessage(system), *alternating(lines)]


def memory_block(scene: Scene, budget: int) -> str:
    """For an agent that keeps its own history."""
    return _block(scene, (), budget)


@lru_cache(maxsize=64)
def system_prompt(character: Character, client_persona: str | None) -> str:
    who = persona(character) if client_persona is None else client_persona
    return f"{who}\n\n{render(f'{character.language}/rules')}".strip()


def inert(text: str) -> str:
    return _OUR_TAG.sub("‹", text)


def alternating(lines: Iterable[tuple[Role, str]]) -> list[BaseMessage]:
    """Some servers refuse two messages of one role in a row, as after a reply that failed."""
    return [
        (HumanMessage if role == "user" else AIMessage)("\n\n".join(text for _, text in run))
        for role, run in groupby(lines, key=lambda line: line[0])
    ]


def _window(history: Sequence[Line], depth: int, budget: int) -> list[Line]:
    fits = history[0].depth if history else depth
    for line in reversed(history):
        budget -= estimate_tokens(line.text)
        if budget < 0:
            fits = line.depth + 1
            break
    starts = (-(-fits // block) * block for block in BLOCKS)
    start = next(start for start in starts if depth - start >= 0.4 * (depth - fits))
    return [line for line in history if line.depth >= start]


def _tokens(lines: Iterable[tuple[Role, str]]) -> int:
    return sum(estimate_tokens(text) for _, text in lines)


def _last_within(lines: Sequence[tuple[Role, str]], budget: int) -> Sequence[tuple[Role, str]]:
    totals = accumulate(estimate_tokens(text) for _, text in reversed(lines))
    return lines[len(lines) - sum(total <= budget for total in totals) :]


class _Room:
    def __init__(self, tokens: int) -> None:
        self.tokens = tokens

    def take(self, texts: Iterable[str], share: float = 1) -> list[str]:
        """Those that fit in a share of what is left."""
        allowed, taken = self.tokens * share, []
        for text in texts:
            if (cost := estimate_tokens(text)) <= allowed:
                allowed, self.tokens = allowed - cost, self.tokens - cost
                taken.append(text)
        return taken


def _brief(scene: Scene, history: Sequence[Line]) -> str:
    shown = {line.key for line in history}
    said = (pair for exchange in scene.memories for pair in exchange.said.items())
    told = [memory for key, memory in said if memory.role == "user" and key not in shown]
    return render("brief", scene=scene, told=told, clock=Clock(scene.now, "en"), quoted=quoted, inert=inert)


def _block(scene: Scene, history: Sequence[Line], tokens: int) -> str:
    language, clock, room = scene.language, Clock(scene.now, scene.language), _Room(tokens)
    tools: dict[str, Any] = {"clock": clock, "quoted": quoted}
    after_history = scene.character.after_history if scene.persona is None else ""
    room.tokens -= estimate_tokens(after_history)
    host = [f"{role}: {quoted(text, LONGEST_HOST)}" for role, text in reversed(scene.host)]
    host = room.take(host, 0.5)[::-1]
    lore = room.take(map(inert, scene.lore), 0.6)
    facts = room.take((render(f"{language}/fact", fact=fact, **tools) for fact in scene.facts), 0.4)

    # How far back each message of the history lies, counted in messages of the same side.
    back = {
        line.key: sum(later.role == line.role for later in history[place:])
        for place, line in enumerate(history)
    }
    dated = {
        render(
            f"{language}/memory",
            exchange=exchange,
            back=back,
            limits=(LONGEST_OTHER_HALF, LONGEST_RECALLED),
            **tools,
        ): (next(iter(exchange.said.values())).said_at)
        for exchange in scene.memories
    }
    memories = sorted(room.take(dated), key=lambda text: dated[text])
    past = room.take(f"{one.when}: {one.text}" if one.when else one.text for one in scene.past)
    return render(
        f"{language}/context",
        scene=scene,
        host=host,
        lore=lore,
        facts=facts,
        memories=memories,
        past=[inert(text) for text in past],
        after_history=inert(after_history),
        **tools,
    )
