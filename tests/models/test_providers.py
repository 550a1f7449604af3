"""Each provider as a mock that refuses what the real one refuses or silently ignores."""

from dataclasses import dataclass, field

import pytest
from langchain_core.messages import HumanMessage, SystemMessage

from heartline.errors import InputError, ModelError
from heartline.models.chat import ChatModels
from heartline.models.embedder import open_embedder
from heartline.models.providers import PROVIDERS, find_provider
from heartline.settings import load_settings
from tests.endpoint import Answer, Fault, MockEndpoint, alternating_roles, embedding_limit

TALK = [SystemMessage("You are Wren."), HumanMessage("Hello")]
COMMON_FIELDS = {"model", "messages", "stream", "stream_options", "temperature", "response_format"}


@dataclass
class Limits:
    thinking_off: dict = field(default_factory=dict)
    max_tokens: str = "max_tokens"
    formats: tuple = ("json_object", "json_schema")
    texts: int = 2048

    def __call__(self, request):
        body = request.body
        if request.kind == "embedding":
            floats = body.get("encoding_format") == "float"
            return embedding_limit(self.texts)(request) if floats else Fault(400, "Only float is supported")
        if unknown := body.keys() - COMMON_FIELDS - self.thinking_off.keys() - {self.max_tokens}:
            return Fault(400, f"Unrecognized request argument: {unknown}")
        if any(body.get(name) != value for name, value in self.thinking_off.items()):
            return Fault(400, "The model would think")
        if "stream_options" in body and not body.get("stream"):
            return Fault(400, "stream_options needs stream")
        kind = body.get("response_format", {}).get("type")
        if kind and kind not in self.formats:
            return Fault(400, "This response_format type is unavailable")
        if kind == "json_object" and "json" not in request.prompt.lower():
            return Fault(400, "messages must contain the word json")
        return None


TEMPLATE = {"chat_template_kwargs": {"enable_thinking": False}}
LIMITS = {
    "generic": Limits(formats=("json_object",), texts=10),
    "openai": Limits(max_tokens="max_completion_tokens"),
    "deepseek": Limits({"thinking": {"type": "disabled"}}, formats=("json_object",)),
    "dashscope": Limits({"enable_thinking": False}, formats=("json_object",), texts=10),
    "siliconflow": Limits({"enable_thinking": False}, texts=32),
    "ollama": Limits({"reasoning_effort": "none"}),
    "vllm": Limits(TEMPLATE),
    "llamacpp": Limits(TEMPLATE),
}


@pytest.fixture(params=PROVIDERS)
def provider(request):
    with MockEndpoint("Hi", {"a": 1}, key="sk-1", rules=[LIMITS[request.param], alternating_roles]) as mock:
        yield mock, load_settings(**mock.settings, provider=request.param)


def test_every_request_is_accepted_at_the_first_try(provider):
    mock, settings = provider
    models = ChatModels(settings)
    assert models.reply(TALK, max_tokens=50).text == "Hi"
    assert models.ask_json(TALK, {"type": "object"}) == {"a": 1}
    assert open_embedder(settings).embed([f"entry {n}" for n in range(70)]).shape == (70, mock.width)
    assert not any(map(mock.refusal, mock.requests))


def test_a_rate_limit_is_waited_out_and_an_error_in_mid_stream_is_not_repeated(provider):
    mock, settings = provider
    mock.replies, mock.json_answers = [Fault(429), "Hi", Answer("Hal", cut="error")], [Fault(429)]
    models, chunks = ChatModels(settings), []
    assert models.reply(TALK).text == "Hi" and models.ask_json(TALK, {}) == {"a": 1}
    with pytest.raises(ModelError, match="model crashed"):
        models.reply(TALK, chunks.append)
    assert chunks == ["Hal"]


@pytest.mark.parametrize("name", ["enable_thinking", "response_format", "temperature"])
def test_a_field_that_one_model_refuses_is_left_out_from_then_on(endpoint, name):
    endpoint.rules.append(
        lambda request: Fault(400, f"{name} is unsupported") if name in request.body else None
    )
    models = ChatModels(load_settings(**endpoint.settings, provider="siliconflow"))
    assert models.ask_json(TALK, {}) == models.ask_json(TALK, {}) == {}
    assert [name in request.body for request in endpoint.requests] == [True, False, False]


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("https://api.openai.com/v1", "openai"),
        ("https://API.deepseek.com", "deepseek"),
        ("https://dashscope-intl.aliyuncs.com/compatible-mode/v1", "dashscope"),
        ("https://api.siliconflow.cn/v1", "siliconflow"),
        ("http://localhost:11434/v1", "ollama"),
        ("https://notdeepseek.com/v1", "generic"),
    ],
)
def test_the_provider_is_known_from_its_address(url, name):
    assert find_provider(url).name == name


def test_an_unknown_provider_is_refused_with_the_choices():
    with pytest.raises(InputError, match="vllm"):
        ChatModels(load_settings(base_url="https://a.example", provider="vlm"))
