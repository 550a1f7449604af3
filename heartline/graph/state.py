"""The graph's state. It is plain JSON, so that Studio shows it and any checkpointer holds it."""

from typing import Annotated, Any

from langchain_core.messages import AnyMessage
from langgraph.graph import add_messages
from typing_extensions import TypedDict

from heartline.memory.turns import OpenTurn
from heartline.recall import Ranking

Json = dict[str, Any]


class Input(TypedDict):
    messages: Annotated[list[AnyMessage], add_messages]


class Output(Input):
    emotion_state: Json


class State(Output):
    turn: OpenTurn
    message_id: str | None
    spans: list[Json]
    embedded: bool
    by_time: Ranking
    by_words: Ranking
    by_meaning: Ranking
    recalled: list[Json]
    reading: Json
    mood: Json
    felt: Json | None
    facts: list[Json]
    plans: Json
    lore: list[str]
    past: list[int]
    reflection: Json | None
    summary: str
    learnt: list[str]
