"""Her memory and her mood for any `create_agent` agent."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from typing import Annotated, Any, NotRequired, cast

from langchain_core.messages import AIMessage, AnyMessage, HumanMessage, SystemMessage
from langgraph.runtime import Runtime

from heartline.companion import Companion
from heartline.graph.context import Run
from heartline.graph.state import Json, State
from heartline.inputs import storable
from heartline.nodes import host, reply
from heartline.nodes.opening import open_turn, resumed
from heartline.nodes.preparing import prepared
from heartline.prompts.turn import inert, memory_block, system_prompt

try:
    from langchain.agents.middleware import AgentMiddleware, AgentState, ModelRequest, ModelResponse
    from langchain.agents.middleware.types import PrivateStateAttr
except ImportError as error:
    raise ImportError('The middleware needs the "agents" extra: pip install ".[agents]".') from error

NOTE_TOKENS = 2000


class CompanionState(AgentState[Any]):
    heartline: NotRequired[Annotated[Json | None, PrivateStateAttr]]  # The turn under way.


class CompanionMiddleware(AgentMiddleware[CompanionState, Any]):
    """One run of the agent is one turn. With `persona` the agent also becomes the character."""

    state_schema = CompanionState

    def __init__(
        self, companion: Companion, *, persona: bool = False, note_tokens: int = NOTE_TOKENS
    ) -> None:
        self._runner = companion.runner
        self._character = companion.character.id
        self._persona = None if persona else ""
        self._note_tokens = note_tokens

    def before_agent(self, state: CompanionState, runtime: Runtime[Any]) -> Json:
        run, said = self._run(), cast(State, {"messages": state["messages"]})
        if not host.awaits_reply(said["messages"], run):
            return {"heartline": None}
        turn = prepared(cast(State, said | open_turn(said, run)), run)
        return {"heartline": {name: value for name, value in turn.items() if name != "messages"}}

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        return handler(self._informed(request))

    def after_agent(self, state: CompanionState, runtime: Runtime[Any]) -> Json | None:
        run = self._run()
        if (turn := _turn(state, run)) is None:
            return None
        answer = _answer(state["messages"])
        reply.store(turn, run, storable(str(answer.text)) if answer else None)
        self._runner.worker.wake()
        return {"heartline": None, "messages": [host.marked(answer, turn["turn"], run)] if answer else []}

    async def abefore_agent(self, state: CompanionState, runtime: Runtime[Any]) -> Json:
        return await asyncio.to_thread(self.before_agent, state, runtime)

    async def awrap_model_call(
        self,
        request: ModelRequest[Any],
        handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]],
    ) -> ModelResponse[Any]:
        return await handler(await asyncio.to_thread(self._informed, request))

    async def aafter_agent(self, state: CompanionState, runtime: Runtime[Any]) -> Json | None:
        return await asyncio.to_thread(self.after_agent, state, runtime)

    def _run(self) -> Run:
        return self._runner.within(self._character, persona=self._persona)

    def _informed(self, request: ModelRequest[Any]) -> ModelRequest[Any]:
        """The note goes to the model, and never into the agent's state."""
        run = self._run()
        turn, messages = _turn(request.state, run), host.still_standing(request.messages, run)
        asked = [place for place, message in enumerate(messages) if isinstance(message, HumanMessage)]
        if turn is None or not asked:
            return request.override(messages=messages)
        note = memory_block(replace(reply.scene_of(turn, run), host=()), self._note_tokens)
        for place in asked:
            content = _mapped(messages[place].content, inert)
            messages[place] = messages[place].model_copy(
                update={"content": _joined(note, content) if place == asked[-1] else content}
            )
        own = request.system_message or SystemMessage("")
        system = _joined(own.content, system_prompt(run.character, self._persona))
        return request.override(messages=messages, system_message=own.model_copy(update={"content": system}))


Content = str | list[str | dict[Any, Any]]


def _turn(state: Any, run: Run) -> State | None:
    if not state.get("heartline"):
        return None
    turn = state["heartline"] | {"messages": state["messages"]}
    # Other middleware may have summarised the message away, or added messages in the user's role.
    if not any(message.id == turn["message_id"] for message in state["messages"]):
        turn["messages"] = [HumanMessage(turn["turn"]["text"], id=turn["message_id"])]
    return resumed(turn, run)


def _answer(messages: Sequence[AnyMessage]) -> AIMessage | None:
    for message in reversed(messages):
        if isinstance(message, HumanMessage):
            break
        if isinstance(message, AIMessage) and message.text:
            return message
    return None


def _mapped(content: Content, change: Callable[[str], str]) -> Content:
    if isinstance(content, str):
        return change(content)
    return [part | {"text": change(part["text"])} if "text" in part else part for part in _parts(content)]


def _joined(first: Content, second: Content) -> Content:
    if isinstance(first, str) and isinstance(second, str):
        return f"{first}\n\n{second}".strip()
    return [*_parts(first), *_parts(second)]


def _parts(content: Content) -> list[dict[Any, Any]]:
    parts = [content] if isinstance(content, str) else content
    return [{"type": "text", "text": part} if isinstance(part, str) else part for part in parts]
