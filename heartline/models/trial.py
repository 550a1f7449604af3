"""Try a chat model before it is chosen."""

import time
from contextlib import closing
from dataclasses import dataclass

from langchain_core.messages import HumanMessage

from heartline.models.chat import ChatModels
from heartline.models.endpoint import one_line
from heartline.settings import Settings


@dataclass(frozen=True)
class Trial:
    model: str
    reply: str
    seconds: float  # Without the download and the loading.
    can_reflect: bool


def try_model(settings: Settings) -> Trial:
    with closing(ChatModels(settings)) as models:
        models.load()
        started = time.perf_counter()
        reply = models.reply([HumanMessage("Say hello in three words.")])
        seconds = time.perf_counter() - started
        return Trial(models.describe()["model"], one_line(reply.text), seconds, models.can_reflect)
