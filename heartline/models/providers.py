"""How OpenAI-compatible providers differ, as data."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from heartline.errors import InputError


@dataclass(frozen=True)
class Provider:
    """The defaults are what every provider accepts."""

    name: str
    domains: tuple[str, ...] = ()
    port: int | None = None
    # Sent with every chat request: mostly the switch that turns thinking off.
    fields: Mapping[str, Any] = field(default_factory=dict)
    max_tokens_field: str = "max_tokens"
    # Whether it can hold the answer to a schema, and not only to JSON.
    json_schema: bool = False
    # A model on a CPU may take minutes over a whole answer; streamed, it is seen to be alive.
    stream_json: bool = False
    embedding_batch: int = 10
    prompt_tokens: int = 6000


_TEMPLATE_THINKING_OFF = {"chat_template_kwargs": {"enable_thinking": False}}

PROVIDERS = {
    provider.name: provider
    for provider in (
        Provider("generic"),
        Provider("openai", ("openai.com",), max_tokens_field="max_completion_tokens", embedding_batch=128),
        Provider("deepseek", ("deepseek.com",), fields={"thinking": {"type": "disabled"}}),
        Provider("dashscope", ("aliyuncs.com",), fields={"enable_thinking": False}),
        Provider(
            "siliconflow",
            ("siliconflow.cn", "siliconflow.com"),
            fields={"enable_thinking": False},
            embedding_batch=32,
        ),
        Provider(
            "ollama",
            port=11434,
            fields={"reasoning_effort": "none"},
            json_schema=True,
            stream_json=True,
            embedding_batch=32,
            prompt_tokens=3072,  # It silently cuts a prompt that overflows its default 4,096.
        ),
        Provider("vllm", fields=_TEMPLATE_THINKING_OFF, json_schema=True, embedding_batch=32),
        Provider(
            "llamacpp",
            fields=_TEMPLATE_THINKING_OFF,
            json_schema=True,
            stream_json=True,
            embedding_batch=32,
            prompt_tokens=3072,
        ),
    )
}


def find_provider(url: str, name: str | None = None) -> Provider:
    """The provider called `name`, or else the one that the address belongs to."""
    if name:
        try:
            return PROVIDERS[name.lower().replace(".", "")]
        except KeyError:
            raise InputError(f"There is no provider {name!r}. Choose from {', '.join(PROVIDERS)}.") from None
    address = urlsplit(url)
    for provider in PROVIDERS.values():
        if provider.port and provider.port == address.port:
            return provider
        if any(f".{address.hostname}".endswith(f".{domain}") for domain in provider.domains):
            return provider
    return PROVIDERS["generic"]
