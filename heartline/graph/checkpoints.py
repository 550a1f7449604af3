"""The checkpointer of `Companion`. It keeps each thread's latest `emotion_state`, and no words.

History comes from the diary, so there is nothing else to keep, to prune or to forget here.
"""

import asyncio
import json
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver, Checkpoint, CheckpointTuple, empty_checkpoint
from sqlalchemy import bindparam, select, update

from heartline.memory.mind import Mind
from heartline.memory.owner import Owner, mine
from heartline.stores.tables import threads

KEPT = "emotion_state"

_THIS = mine(threads, threads.c.name == bindparam("thread"))
_READ = select(threads.c.checkpoint).where(_THIS, threads.c.checkpoint.is_not(None))
_WRITE = update(threads).where(_THIS)


def thread_id(character: str, user: str, thread: str) -> str:
    """Two users who pick the same thread name do not share a checkpoint."""
    return json.dumps([character, user, thread], ensure_ascii=False)


class MoodSaver(BaseCheckpointSaver[int]):
    def __init__(self, mind: Mind) -> None:
        super().__init__()
        self._mind = mind

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        owner, thread = self._place(config)
        for (kept,) in owner.rows(_READ, thread=thread):
            checkpoint = empty_checkpoint()
            checkpoint["channel_values"], checkpoint["channel_versions"] = {KEPT: kept}, {KEPT: 1}
            return CheckpointTuple(config, checkpoint, {"step": 0}, pending_writes=[])
        return None

    def put(self, config: RunnableConfig, checkpoint: Checkpoint, *_: Any, **__: Any) -> RunnableConfig:
        if kept := checkpoint["channel_values"].get(KEPT):
            owner, thread = self._place(config)
            with owner.database.write(durable=False) as connection:
                connection.execute(_WRITE, {"me": owner.version.id, "thread": thread, "checkpoint": kept})
        return config

    def put_writes(self, *_: Any, **__: Any) -> None:
        """A turn that fails is sent again, and never resumed."""

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        return await asyncio.to_thread(self.get_tuple, config)

    async def aput(
        self, config: RunnableConfig, checkpoint: Checkpoint, *_: Any, **__: Any
    ) -> RunnableConfig:
        return await asyncio.to_thread(self.put, config, checkpoint)

    async def aput_writes(self, *_: Any, **__: Any) -> None:
        """As `put_writes`."""

    def _place(self, config: RunnableConfig) -> tuple[Owner, str]:
        character, user, thread = json.loads(config["configurable"]["thread_id"])
        return self._mind.relationship(character, user, refresh=False).owner, thread
