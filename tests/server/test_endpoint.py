"""The protocol: models, completions, chunks, usage, sampling and errors."""

import http.client
import json
from contextlib import closing
from urllib.parse import urlsplit

import httpx2
import openai
import pytest

from tests.endpoint import Answer, Fault
from tests.server.apps import assistant, serving, system, user
from tests.server.running import wait_for


@pytest.fixture
def served():
    with serving() as served:
        yield served


def test_the_characters_are_the_models(served):
    assert [model.id for model in served.client.models.list()] == ["xiaoman", "wren"]
    assert served.client.models.retrieve("wren").id == "wren"
    served.client.chat.completions.create(model="wren", messages=[user("Good evening")])
    assert served.her.as_character("wren").threads()[0].opening == "Good evening"
    assert served.said() == []


@pytest.mark.parametrize("name", ["gpt-4o", "../wren", ""])
def test_an_unknown_model_is_not_found(served, name):
    with pytest.raises(openai.NotFoundError) as caught:
        served.client.chat.completions.create(model=name, messages=[user("早")], stream=True)
    assert (caught.value.code, caught.value.param) == ("model_not_found", "model")


def test_a_completion_has_the_shape_and_usage_of_openais(served):
    answer = served.client.chat.completions.create(model="xiaoman", messages=[user("早")])
    openai.types.chat.ChatCompletion.model_validate(answer.to_dict())
    assert (answer.choices[0].message.content, answer.choices[0].finish_reason) == ("reply 1.", "stop")
    assert answer.usage.total_tokens == answer.usage.prompt_tokens + answer.usage.completion_tokens
    assert answer.usage.prompt_tokens > 50  # The model's count, which includes her persona.


def test_a_stream_has_a_role_then_text_then_a_reason_then_usage(served):
    served.model.replies.append(Answer(["你\u2028", "好\n\n呀"], "length"))
    chunks = list(
        served.client.chat.completions.create(
            model="xiaoman", messages=[user("早")], stream=True, stream_options={"include_usage": True}
        )
    )
    for chunk in chunks:
        openai.types.chat.ChatCompletionChunk.model_validate(chunk.to_dict())
    assert chunks[0].choices[0].delta.role == "assistant"
    assert "".join(chunk.choices[0].delta.content for chunk in chunks[:-2]) == "你\u2028好\n\n呀"
    assert chunks[-2].choices[0].finish_reason == "length"
    assert chunks[-1].choices == []
    assert chunks[-1].usage.completion_tokens > 0


def test_sampling_passes_through_and_nothing_else_does(served):
    sampling = {"temperature": 0, "top_p": 0.5, "stop": ["\nUser:"], "seed": 7}
    served.ask(
        user("早"),
        **sampling,
        max_completion_tokens=40,
        logit_bias={},
        tools=[{"type": "function", "function": {"name": "f"}}],
        extra_body={"top_k": 20, "cache_salt": "x"},
    )
    sent = served.model.chats[-1].body
    assert (sampling | {"top_k": 20, "max_tokens": 40}).items() <= sent.items()
    assert not {"tools", "cache_salt", "logit_bias", "n"} & sent.keys()


def test_a_clients_persona_stands_in_for_hers(served):
    own = served.her.character.name
    served.ask(system("You are Captain Orrery."), user("早"))
    assert "Captain Orrery" in served.prompt
    assert own not in served.prompt
    served.ask(
        system("You are a helpful assistant."), user("晚"), extra_headers={"X-Heartline-Persona": "hers"}
    )
    assert own in served.prompt
    assert "helpful assistant" not in served.prompt


@pytest.mark.parametrize("stream", [False, True])
def test_several_choices_store_one_message_and_the_one_picked(served, stream):
    answer = served.client.chat.completions.create(model="xiaoman", messages=[user("早")], n=3, stream=stream)
    texts = [""] * 3
    for choice in [chunk.choices[0] for chunk in answer] if stream else answer.choices:
        texts[choice.index] += (choice.delta if stream else choice.message).content or ""
    assert texts == ["reply 1.", "reply 2.", "reply 3."]
    assert (served.said(), served.said("assistant")) == (["早"], ["reply 1."])
    served.talk([user("早"), assistant("reply 2.")], "然后呢")
    assert served.said("assistant") == ["reply 2.", "reply 4."]


@pytest.mark.parametrize("stream", [False, True])
def test_a_failure_before_the_first_token_is_an_http_error_and_its_retry_is_one_turn(served, stream):
    served.model.replies.append(Fault(403, "no credit"))
    with pytest.raises(openai.InternalServerError) as caught:
        served.ask(user("在吗"), stream=stream)
    assert caught.value.status_code == 502
    assert served.said() == ["在吗"]
    served.ask(user("在吗"), stream=stream)
    assert (served.said(), served.said("assistant")) == (["在吗"], ["reply 1."])


def test_a_failure_in_mid_stream_is_the_last_event(served):
    served.model.replies.append(Answer("half a reply", cut="drop"))
    with pytest.raises(openai.APIError) as caught:
        served.ask(user("在吗"), stream=True)
    assert caught.value.code == "model_failed"
    assert (served.said(), served.said("assistant")) == (["在吗"], [])


@pytest.mark.parametrize(("stream", "text"), [(True, "half a"), (True, []), (False, "half a")])
def test_a_client_that_leaves_stops_the_model(served, stream, text):
    history = served.talk([], "早")
    served.model.replies.append(Answer(text, cut="ping"))
    body = {"model": "xiaoman", "messages": [*history, user("讲个故事")], "stream": stream}
    with closing(http.client.HTTPConnection(urlsplit(served.url).netloc)) as connection:
        connection.request("POST", "/v1/chat/completions", json.dumps(body))
        wait_for(lambda: len(served.model.chats) == 2)
        if stream and text:
            assert b"hal" in connection.getresponse().readline()
    assert served.model.chats[-1].disconnected.wait(5)
    assert served.said("assistant") == ["reply 1."]
    served.talk([*history, user("讲个故事"), assistant("half a")], "算了")
    assert [turn.message for turn in served.her.history(thread=served.her.threads()[0].name)] == [
        "早",
        "讲个故事",
        "算了",
    ]


def test_bad_requests_get_one_line_that_names_the_cause(served):
    picture = [{"type": "image_url", "image_url": {"url": "data:image/png;base64,"}}]
    for change, cause in [
        ({"messages": []}, "messages"),
        ({"messages": [{"role": "narrator", "content": "x"}]}, "messages.0.role"),
        ({"messages": [user(7)]}, "messages.0.content"),
        ({"messages": [user(picture)]}, "only text"),
        ({"messages": [system(" ")]}, "no text"),
        ({"messages": [user("长" * 20_001)]}, "too long"),
        ({"messages": [system("长" * 200_001), user("早")]}, "too long"),
        ({"n": 100}, "at n:"),
        ({"temperature": "warm"}, "temperature"),
        ({"user": "u" * 300}, "user is too long"),
    ]:
        body = {"model": "xiaoman", "messages": [user("早")]} | change
        response = httpx2.post(f"{served.url}/v1/chat/completions", json=body)
        error = response.json()["error"]
        assert (response.status_code, error["type"]) == (400, "invalid_request_error")
        assert cause in error["message"]
    for raw in b"{", b"\xff", b"[" * 100_000, b'{"model":"xiaoman","messages":[{"content":"\\ud800"}]}':
        assert httpx2.post(f"{served.url}/v1/chat/completions", content=raw).status_code == 400
    assert served.said() == []
    assert served.model.chats == []
