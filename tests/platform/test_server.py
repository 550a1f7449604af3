"""Through langgraph_sdk, against a real `langgraph dev`."""

import subprocess
import sys

import httpx
import pytest
from langgraph_sdk import get_sync_client

from heartline import Companion
from tests.endpoint import MockEndpoint
from tests.platform.servers import ROOT, SECRET, clean_environment, dev_server, signed_in

REFLECTION = {"summary": "HELPER 用户养猫"}


@pytest.fixture(scope="module")
def mock():
    with MockEndpoint(json_answer=REFLECTION) as endpoint:
        yield endpoint


def serving(config, folder, mock, **environment):
    return dev_server(
        config, folder, mock.environment | {"HEARTLINE_CACHE": str(folder / "cache")} | environment
    )


@pytest.fixture(scope="module")
def server(mock, tmp_path_factory):
    with serving("langgraph.json", tmp_path_factory.mktemp("dev"), mock) as running:
        yield running


@pytest.fixture(scope="module")
def deployed(mock, tmp_path_factory):
    folder = tmp_path_factory.mktemp("deployed")
    url = f"sqlite:///{folder}/named.db"
    with serving(
        "langgraph.deploy.json", folder, mock, HEARTLINE_DATABASE_URL=url, HEARTLINE_AUTH_SECRET=SECRET
    ) as running:
        running.database_url = url
        yield running


def client_of(server, headers=None):
    return get_sync_client(url=server.url, api_key=None, headers=headers)


def say(client, thread, text, **options):
    given = text and {"messages": [{"role": "user", "content": text}]}
    parts = list(client.runs.stream(thread, "heartline", input=given, **options))
    assert [part.data for part in parts if part.event == "error"] == []
    return parts


def diary(mock, user, thread, **settings):
    with Companion(**settings, **mock.settings) as her:
        return [turn.message for turn in her.history(user=user, thread=thread)]


def test_studio_gets_a_form_and_the_parallel_routes(server):
    client = client_of(server)
    assistant = client.assistants.search(graph_id="heartline")[0]["assistant_id"]
    schemas = client.assistants.get_schemas(assistant)
    form = schemas["context_schema"]["properties"]
    assert list(schemas["input_schema"]["properties"]) == ["messages"]
    assert (form["character"]["default"], form["user"]["default"]) == ("xiaoman", "default")
    assert "C-A" in str(form["strategy"])
    assert "emotion_state" in schemas["state_schema"]["properties"]
    edges = {(edge["source"], edge["target"]) for edge in client.assistants.get_graph(assistant)["edges"]}
    assert {(f"retrieve_{route}", "fuse") for route in ("time", "bm25", "vector")} <= edges
    assert {("reflect", "extract_memory"), ("reflect", "extract_core_facts")} <= edges


def test_tokens_stream_without_the_helpers_and_the_mood_carries_on(server, python, mock):
    first_reply, first_mood, _, second_mood = python("examples/server_client.py", server.url).splitlines()
    assert first_reply == mock.reply and len(mock.json_calls) >= 2
    assert float(second_mood.split()[1]) < float(first_mood.split()[1])
    assert "Blocking" not in server.log.read_text()


def test_a_fork_regenerates_and_other_runs_do_not(server, mock):
    client, ana = client_of(server), {"context": {"user": "forker"}}
    thread = client.threads.create()["thread_id"]
    say(client, thread, "我的猫叫团子", **ana)
    latest = client.threads.get_state(thread)["checkpoint"]
    parts = say(client, thread, "团子是谁", checkpoint=latest, stream_mode="updates", **ana)
    (words,) = [part.data["retrieve_bm25"]["by_words"] for part in parts if "retrieve_bm25" in part.data]
    assert any("user: 我的猫叫团子" in line for line in words["best"])
    middle = next(state for state in client.threads.get_history(thread, limit=20) if "fuse" in state["next"])
    say(client, thread, None, checkpoint=middle["checkpoint"], **ana)
    mood = client.threads.get_state(thread)["values"]["emotion_state"]
    client.threads.update_state(thread, {"emotion_state": mood | {"valence": -0.9}})
    assert say(client, thread, "晚安", **ana)[-1].data["emotion_state"]["valence"] < -0.5
    with Companion(home=server.log.parent / "home", **mock.settings) as her:
        turns = her.history(user="forker", thread=thread)
    assert [(turn.message, len(turn.versions)) for turn in turns] == [
        ("我的猫叫团子", 1),
        ("团子是谁", 2),
        ("晚安", 1),
    ]


def test_the_signed_in_user_owns_the_memory_whatever_the_client_claims(deployed, mock):
    ana = client_of(deployed, signed_in("ana"))
    thread = ana.threads.create()["thread_id"]
    say(ana, thread, "我的猫叫团子", context={"user": "bob", "langgraph_auth_user": {"identity": "bob"}})
    assert diary(mock, "ana", thread, database_url=deployed.database_url) == ["我的猫叫团子"]
    assert diary(mock, "bob", thread, database_url=deployed.database_url) == []

    bob = client_of(deployed, signed_in("bob"))
    say(bob, bob.threads.create()["thread_id"], "我的猫叫什么", context={"user": "ana"})
    assert "团子" not in mock.chats[-1].prompt
    assert thread not in [found["thread_id"] for found in bob.threads.search()]
    for attempt in (
        lambda: bob.threads.get_state(thread),
        lambda: bob.threads.copy(thread),
        lambda: say(bob, thread, "你好"),
        lambda: bob.assistants.create("heartline"),
        lambda: bob.store.search_items(["ana"]),
    ):
        with pytest.raises(httpx.HTTPStatusError) as refusal:
            attempt()
        assert refusal.value.response.status_code in (403, 404, 409)


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"x-auth-scheme": "langsmith"},
        signed_in("anonymous"),
        signed_in("ana", seconds=-60),
        signed_in("ana", secret="x" * 40),
    ],
    ids=["none", "studio", "anonymous", "expired", "wrong secret"],
)
def test_a_deployment_needs_a_good_token(deployed, headers):
    assert httpx.post(f"{deployed.url}/threads", json={}, headers=headers, trust_env=False).status_code == 401


def test_the_root_config_refuses_a_production_server_with_no_database(home):
    environment = clean_environment() | {"HEARTLINE_HOME": str(home), "LANGGRAPH_RUNTIME_EDITION": "postgres"}
    command = [sys.executable, "-c", "import heartline.graph.server"]
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert "Set HEARTLINE_DATABASE_URL" in done.stderr
