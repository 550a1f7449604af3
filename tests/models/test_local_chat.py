import asyncio
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx2
import pytest
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.embeddings import DeterministicFakeEmbedding
from langchain_core.messages import HumanMessage
from langchain_core.runnables import RunnableLambda

from heartline import Companion
from heartline.errors import ModelError
from heartline.models.chat import ChatModels
from heartline.models.gguf_files import DEFAULT_MODEL, TINY_MODEL, find_gguf
from heartline.settings import load_settings
from tests.models.hub import mock_hub

QUESTION = [HumanMessage("What is the capital of France?")]
BRIEF = {"temperature": 0, "max_tokens": 12}


@pytest.fixture
def tiny_file():
    return find_gguf(TINY_MODEL, load_settings().cache)


@pytest.mark.parametrize(
    ("name", "chosen"),
    [("a/b", "m-Q4_K_M.gguf"), ("a/b:q8_0", "m-Q8_0.gguf"), ("a/b/m-F16.gguf", "m-F16.gguf")],
)
def test_a_hub_name_picks_a_file_and_then_works_offline(tmp_path, monkeypatch, name, chosen):
    for file in ("m-F16.gguf", "m-Q4_K_M.gguf", "m-Q8_0.gguf", "a-mmproj-Q4_K_M.gguf"):
        (tmp_path / file).write_text(file)
    with mock_hub(monkeypatch, {"a/b": tmp_path}) as hub:
        assert find_gguf(name, tmp_path / "cache").read_text() == chosen
        hub.requests.clear()
        assert find_gguf(name, tmp_path / "cache").read_text() == chosen and not hub.requests


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("gpt-4o", "HEARTLINE_BASE_URL"),
        ("models/gone.gguf", "no model file"),
        ("bad.gguf", "not a GGUF chat model"),
        ("a/b", "Cannot download a/b"),
        (None, "Cannot download Qwen.*heartline connect"),
    ],
)
def test_what_stops_a_model_is_named(tmp_path, monkeypatch, capfd, name, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bad.gguf").write_text("nonsense")
    with mock_hub(monkeypatch, {}), pytest.raises(ModelError, match=cause):
        ChatModels(load_settings(model=name, cache=tmp_path)).reply(QUESTION)
    assert capfd.readouterr() == ("", "")


@pytest.mark.real_models
def test_the_tiny_model_stands_in_only_until_the_default_can_be_had(
    tmp_path, tiny_file, monkeypatch, caplog, capfd, dead_address
):
    settings = load_settings(cache=tmp_path / "cache")
    shutil.copytree(tiny_file.parent, settings.cache / "chat" / tiny_file.parent.name)
    monkeypatch.setenv("HF_ENDPOINT", dead_address)
    capfd.readouterr()
    with closing(ChatModels(settings)) as models:
        assert "Paris" in models.reply(QUESTION, **BRIEF).text
        assert "Paris" in asyncio.run(models.areply(QUESTION, **BRIEF)).text
        assert not models.can_reflect and TINY_MODEL in models.describe()["model"]
        with pytest.raises(ModelError, match="too small"):
            models.ask_json(QUESTION, {})
    assert capfd.readouterr() == ("", "")

    repo, file = DEFAULT_MODEL.rsplit("/", 1)
    (tmp_path / file).symlink_to(tiny_file)
    with mock_hub(monkeypatch, {repo: tmp_path}), closing(ChatModels(settings)) as models:
        models.load()
        assert models.can_reflect and DEFAULT_MODEL in models.describe()["model"]
    (notice,) = [record.getMessage() for record in caplog.records if record.name == "heartline"]
    assert "SmolLM2" in notice and "heartline connect" in notice


@pytest.mark.real_models
def test_the_stand_in_gets_its_own_prompt_from_the_first_turn(tiny_file, monkeypatch, dead_address, tmp_path):
    prompts = []

    class Watcher(BaseCallbackHandler):
        def on_chat_model_start(self, serialized, messages, **kwargs):
            prompts.append(messages[0][-1].text)

    shutil.copytree(tiny_file.parent, tmp_path / "chat" / tiny_file.parent.name)
    monkeypatch.setenv("HF_ENDPOINT", dead_address)
    with Companion("wren", cache=tmp_path, embeddings=DeterministicFakeEmbedding(size=16)) as her:
        RunnableLambda(lambda text: her.chat(text, sampling=BRIEF)).invoke(
            "Hello.", {"callbacks": [Watcher()]}
        )
    (prompt,) = prompts
    assert prompt.endswith("Hello.") and "<heartline>" not in prompt


LOAD_AND_CLOSE = """
import os, sys
from pathlib import Path
from heartline.models.local_chat import _serve

if hasattr(os, "sched_setaffinity"):  # On one core, closing overtakes the server's start.
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
for _ in range(8):
    _serve(Path(sys.argv[1]), "key", 256)
print("closed")
"""


@pytest.mark.real_models
def test_a_model_that_is_closed_at_once_lets_go(tiny_file):
    command = [sys.executable, "-c", LOAD_AND_CLOSE, tiny_file]
    assert subprocess.run(command, capture_output=True, text=True, timeout=120).stdout == "closed\n"


@pytest.mark.real_models
def test_the_port_needs_the_key_and_closes(tiny_file):
    with closing(ChatModels(load_settings(model=str(tiny_file), prompt_tokens=512))) as models:
        with pytest.raises(ModelError, match="context size") as caught:
            models.reply([HumanMessage("hello " * 3000)])
        url = next(word for word in str(caught.value).split() if word.startswith("http"))
        assert httpx2.post(f"{url}/chat/completions", json={}, trust_env=False).status_code == 401
        assert httpx2.get(url.removesuffix("/v1"), trust_env=False).is_error


@pytest.mark.real_models
def test_a_reply_goes_before_a_json_answer_which_then_starts_again(tiny_file):
    events, under_way = [], threading.Event()

    class Watcher(BaseCallbackHandler):
        def on_chat_model_start(self, *args, **kwargs):
            events.append("asked")

        def on_llm_new_token(self, *args, **kwargs):
            under_way.set()

    words = {"type": "array", "items": {"const": "word"}, "minItems": 15, "maxItems": 15}
    schema = {"type": "object", "properties": {"words": words}, "required": ["words"]}
    with closing(ChatModels(load_settings(model=str(tiny_file)))) as models, ThreadPoolExecutor() as pool:
        ask = RunnableLambda(lambda _: models.ask_json(QUESTION, schema | {"additionalProperties": False}))
        answer = pool.submit(ask.invoke, None, {"callbacks": [Watcher()]})
        assert under_way.wait(60)
        models.reply(QUESTION, lambda text: events.append("reply"), **BRIEF)
        assert answer.result() == {"words": ["word"] * 15}
    assert events.count("asked") == 2 and events[0] == events[-1] == "asked"
