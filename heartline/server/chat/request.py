"""The body of a chat completion request. Fields that she has no use for, such as tools, are ignored."""

from typing import Annotated, Any, Literal, NotRequired

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from typing_extensions import TypedDict

from heartline.server.errors import invalid

MAX_MESSAGES = 20_000
MAX_CHOICES = 8


class Part(TypedDict):
    type: str
    text: NotRequired[str | None]


class Message(TypedDict):
    role: Literal["system", "developer", "user", "assistant", "tool", "function"]
    content: NotRequired[str | list[Part] | None]
    name: NotRequired[str | None]


class StreamOptions(BaseModel):
    include_usage: bool | None = None


class Sampling(BaseModel):
    """All that is passed to the model. Nothing else in a request can reach it."""

    model_config = ConfigDict(allow_inf_nan=False)

    temperature: Annotated[float, Field(ge=0, le=5)] | None = None
    top_p: Annotated[float, Field(ge=0, le=1)] | None = None
    top_k: int | None = None
    top_a: float | None = None
    min_p: float | None = None
    presence_penalty: float | None = None
    frequency_penalty: float | None = None
    repetition_penalty: float | None = None
    max_tokens: Annotated[int, Field(ge=1)] | None = None
    seed: int | None = None
    stop: str | list[str] | None = None
    logit_bias: dict[str, float] | None = None
    reasoning_effort: str | None = None


class Completion(Sampling):
    model: str
    messages: list[Message] = Field(min_length=1, max_length=MAX_MESSAGES)
    stream: bool | None = None
    stream_options: StreamOptions | None = None
    n: Annotated[int, Field(ge=1, le=MAX_CHOICES)] | None = None
    max_completion_tokens: Annotated[int, Field(ge=1)] | None = None
    response_format: dict[str, Any] | None = None
    user: str | int | None = None

    @property
    def wants_json(self) -> bool:
        return (self.response_format or {}).get("type") in ("json_object", "json_schema")

    @property
    def sampling(self) -> dict[str, Any]:
        given = self.model_dump(include=set(Sampling.model_fields))
        given["max_tokens"] = self.max_completion_tokens or self.max_tokens
        given["response_format"] = self.response_format if self.wants_json else None
        return {name: value for name, value in given.items() if value not in (None, "", [], {})}


def read_completion(body: bytes) -> Completion:
    try:
        return Completion.model_validate_json(body)
    except ValidationError as error:
        raise invalid(error.errors(include_input=False)) from None
