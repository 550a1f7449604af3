"""How `Companion` runs the graph: the turn now, and its reflection in the background."""

import asyncio
from dataclasses import dataclass, replace
from typing import Any

from langchain_core.messages import AIMessage, HumanMessage
from langchain_core.runnables import ensure_config
from langgraph.runtime import Runtime, get_runtime

from heartline.emotion import Mood
from heartline.graph.checkpoints import MoodSaver, thread_id
from heartline.graph.context import Context, Options, Run
from heartline.graph.reflection import Worker
from heartline.graph.wiring import wire
from heartline.inputs import storable
from heartline.memory.mind import Mind
from heartline.records import Memory, OnText, Reply


@dataclass(frozen=True)
class Request:
    text: str
    message_id: str | None
    context: Context
    options: Options


class Runner:
    def __init__(self, mind: Mind) -> None:
        self._mind = mind
        self.worker = Worker(mind)
        self.graph = wire(mind, after_reflection=None).compile(MoodSaver(mind), name="heartline")

    def run(self, request: Request, on_text: OnText | None = None) -> Reply:
        state = self.graph.invoke(**self._arguments(request, on_text))
        return self._reply(request, state)

    async def arun(self, request: Request, on_text: OnText | None = None) -> Reply:
        state = await self.graph.ainvoke(**self._arguments(request, on_text))
        return await asyncio.to_thread(self._reply, request, state)

    def within(self, character: str, *, persona: str | None = None) -> Run:
        """Her part in the LangGraph run that is calling, or outside any graph the defaults."""
        config = ensure_config()
        runtime = (get_runtime() if "langgraph_node" in config["metadata"] else None) or Runtime()
        config["configurable"]["heartline"] = Options(hosted=True, persona=persona)
        return Run(self._mind, runtime, config, after_reflection=None, default_character=character)

    def _arguments(self, request: Request, on_text: OnText | None) -> dict[str, Any]:
        self.worker.hold()
        vectors = self._mind.vectors
        embedding = vectors.soon([request.text]) if vectors.space else None
        context, options = request.context, replace(request.options, on_text=on_text, embedding=embedding)
        place = thread_id(context.character, context.user, str(options.thread))
        return {
            "input": {"messages": [HumanMessage(request.text, id=request.message_id)]},
            "config": {
                "configurable": {"thread_id": place, "heartline": options},
                "metadata": {"character": context.character, "thread": options.thread},
            },
            "context": context,
            "durability": "exit",
            "output_keys": ["messages", "turn", "mood", "recalled"],
        }

    def _reply(self, request: Request, state: Any) -> Reply:
        self.worker.wake()
        relationship = self._mind.relationship(request.context.character, request.context.user, refresh=False)
        recalled = relationship.diary.memories({hit["key"]: hit["routes"] for hit in state["recalled"]})
        return reply_of(
            state["messages"][-1], state["turn"]["id"], Mood(**state["mood"]), [*recalled.values()]
        )


def reply_of(message: AIMessage, turn_id: str, mood: Mood, recalled: list[Memory]) -> Reply:
    counts: dict[str, Any] = dict(message.usage_metadata or {})
    usage = {name: count for name, count in counts.items() if name.endswith("_tokens")}
    cut = message.response_metadata.get("finish_reason") in ("length", "max_tokens")
    return Reply(storable(message.text), turn_id, mood, recalled, usage, "length" if cut else "stop")
