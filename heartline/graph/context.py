"""Who is talking to whom in a run, and when. It comes from the caller, and never from a model."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any
from zoneinfo import ZoneInfo

from langchain_core.runnables import RunnableConfig
from langgraph.runtime import Runtime
from langgraph_sdk.auth.types import StudioUser
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from heartline.characters import DEFAULT_CHARACTER, Character
from heartline.errors import InputError
from heartline.graph.state import Json, State
from heartline.inputs import DEFAULT_THREAD, DEFAULT_USER, checked_name, in_zone
from heartline.memory.active import ActiveTurn
from heartline.memory.mind import Mind
from heartline.memory.relationship import Relationship
from heartline.memory.search import strategy_for
from heartline.memory.turns import Branch, OpenTurn
from heartline.memory.vectors import Coming
from heartline.recall import Strategy
from heartline.records import OnText, Role

ANONYMOUS = "anonymous"  # What Aegra calls everyone when its auth module does not load.


class Context(BaseModel):
    model_config = ConfigDict(from_attributes=True, coerce_numbers_to_str=True)

    character: str = Field(default=DEFAULT_CHARACTER, description="The id of the character who answers.")
    user: str = Field(default=DEFAULT_USER, description="Whose memory this is.")
    strategy: Strategy | None = Field(
        default=None, description="How mood reorders recall. Empty: her own setting."
    )
    now: datetime | None = Field(default=None, description="The time of the message. Empty: the clock.")
    timezone: str | None = Field(default=None, description="The user's zone, such as Asia/Shanghai.")


@dataclass(frozen=True)
class Options:
    """What `Companion` adds to a run, under `configurable["heartline"]`."""

    hosted: bool = False  # A server or a larger agent keeps the messages and the checkpoints.
    thread: str | None = None
    branch: Branch | None = None
    restore_on_failure: bool = False
    embedding: Coming | None = None  # The message's vector, begun before the graph started.
    persona: str | None = None
    host: tuple[tuple[str, str], ...] = ()
    earlier: tuple[tuple[Role, str], ...] = ()
    sampling: Mapping[str, Any] = field(default_factory=dict)
    on_text: OnText | None = None


@dataclass(frozen=True)
class Run:
    """What a node is given beside the state."""

    mind: Mind
    runtime: Runtime[Any]
    config: RunnableConfig
    # Set where reflection is the turn's last step. It wakes the worker that retries what failed.
    after_reflection: Callable[[], None] | None
    needs_sign_in: bool = False
    default_character: str | None = None

    @cached_property
    def context(self) -> Context:
        """A parent graph's context arrives as the parent has it: a dict, any object, or nothing."""
        given = self.runtime.context
        try:
            return given if isinstance(given, Context) else Context.model_validate(given or {})
        except ValidationError as error:
            first = error.errors()[0]
            raise InputError(
                f"The run's context is wrong at {'.'.join(map(str, first['loc']))}: {first['msg']}."
            ) from None

    @property
    def options(self) -> Options:
        given = self.config.get("configurable", {}).get("heartline")
        return given if isinstance(given, Options) else Options(hosted=True)

    @property
    def pair(self) -> tuple[str, str]:
        named = "character" in self.context.model_fields_set
        default = self.default_character or self.mind.default_character
        return self.context.character if named else default, self.user

    @property
    def user(self) -> str:
        """Whoever is signed in to the server, whatever the context claims."""
        identity = _signed_in(self.runtime) if self.options.hosted else None
        if identity is None and self.needs_sign_in:
            raise InputError("Nobody is signed in: check the auth section of the server's config.")
        return identity or self.context.user

    @property
    def relationship(self) -> Relationship:
        return self.mind.relationship(*self.pair, refresh=False)

    @property
    def character(self) -> Character:
        return self.relationship.owner.character

    @property
    def strategy(self) -> Strategy:
        return strategy_for(self.character, self.context.strategy)

    @property
    def thread(self) -> str:
        hosts = self.config.get("configurable", {}).get("thread_id")
        return checked_name(
            self.options.thread or (DEFAULT_THREAD if hosts is None else str(hosts)), "thread"
        )

    @property
    def named_checkpoint(self) -> str | None:
        """The one that the caller asked to go on from. Many clients name the latest on every run."""
        return self.config.get("metadata", {}).get("checkpoint_id") if self.options.hosted else None

    @property
    def forked(self) -> bool:
        return bool(self.named_checkpoint)

    @property
    def nested(self) -> bool:
        return "|" in self.config.get("configurable", {}).get("checkpoint_ns", "")

    def now(self, default: datetime | None = None) -> datetime:
        name = self.context.timezone
        try:
            zone = ZoneInfo(name) if name else self.mind.zone
        except (KeyError, ValueError, OSError):
            raise InputError(f"{name!r} is not a time zone, such as Asia/Shanghai.") from None
        return in_zone(self.context.now or default, zone)

    def active(self, turn: OpenTurn) -> ActiveTurn:
        return self.relationship.active(turn)


Step = Callable[[State, Run], Json]


def _signed_in(runtime: Runtime[Any]) -> str | None:
    """A LangSmith key is a developer's, who speaks for many users."""
    user = runtime.server_info.user if runtime.server_info else None
    if user is None or isinstance(user, StudioUser) or getattr(user, "kind", None) == "StudioUser":
        return None
    return user.identity if user.is_authenticated and user.identity not in ("", ANONYMOUS) else None
