import json
from contextlib import ExitStack

import httpx
import pytest
import yaml

from heartline import Companion
from heartline.server.keys import Keys
from heartline.settings import load_settings, save_settings
from tests.endpoint import MockEndpoint
from tests.fakes import FakeEmbeddings, states
from tests.server.running import running
from tests.web.steps import talked

HERS = "/characters/wren"
SECRET = "sk-stored-secret"


@pytest.fixture
def hosts():
    with MockEndpoint() as first, MockEndpoint() as second:
        yield first, second


@pytest.fixture
def serve():
    """Starts a server on the settings as they stand, which it can take up again."""
    with ExitStack() as stack:

        def reopen():
            return stack.enter_context(Companion(embeddings=FakeEmbeddings()))

        def start():
            url = stack.enter_context(running(reopen(), reopen=reopen))
            return stack.enter_context(httpx.Client(base_url=f"{url}/api", timeout=30))

        yield start


def keys_seen(endpoint):
    return {request.headers.get("authorization") for request in endpoint.requests}


def test_a_stored_key_is_never_sent_back_and_stays_with_its_host(home, hosts, serve):
    first, second = hosts
    save_settings(home, base_url=first.url, model="mock", api_key=SECRET)
    api, answers = serve(), []
    for host in hosts:
        choice = {"base_url": host.url, "model": "other"}
        answers += [api.post("/setup/test", json=choice), api.put("/setup", json=choice), api.get("/setup")]
        answers += [api.post(f"{HERS}/chat", json={"text": "Hello"}), api.get("/session")]
        assert api.get("/setup").json()["has_key"] == (host is first)
    assert all(answer.is_success and SECRET not in answer.text for answer in answers)
    assert keys_seen(first) == {f"Bearer {SECRET}"}
    assert second.chats and SECRET not in str(keys_seen(second))


def test_a_key_stored_with_no_address_does_not_go_to_the_first_one_typed(home, hosts, serve):
    save_settings(home, api_key=SECRET)
    api, choice = serve(), {"base_url": hosts[0].url, "model": "mock"}
    assert api.post("/setup/test", json=choice).is_success and api.put("/setup", json=choice).is_success
    assert SECRET not in str(keys_seen(hosts[0])) and load_settings().api_key is None


@pytest.mark.parametrize("variable", ["HEARTLINE_API_KEY", "HEARTLINE_HELPER_API_KEY"])
def test_a_key_in_the_environment_does_not_follow_a_new_address(home, hosts, serve, monkeypatch, variable):
    first, second = hosts
    save_settings(home, base_url=first.url, model="mock", helper_model="small")
    monkeypatch.setenv(variable, SECRET)
    api, choice = serve(), {"base_url": second.url, "model": "mock"}
    assert api.post("/setup/test", json=choice).is_success
    refused = api.put("/setup", json=choice)
    assert refused.status_code == 409 and variable in refused.text
    assert SECRET not in str(keys_seen(second)) and load_settings().base_url == first.url


def test_a_wrong_address_is_refused_and_nothing_is_saved(home, serve):
    refused = serve().put("/setup", json={"base_url": "not an address", "model": "mock"})
    assert refused.status_code == 400 and "http://" in refused.json()["error"]["message"]
    assert not (home / "settings.yaml").exists()


def test_a_users_key_changes_nothing_of_the_servers_and_reaches_no_other_user(her, api, home):
    turn = talked(her, "I have a cat", reflection=states("Sam has a cat.", "have a cat")).turn_id
    (fact,), profile = her.facts(), api.get(f"{HERS}/profile").json()
    api.headers["Authorization"] = f"Bearer {Keys(home).add('user', 'ann')[1]}"
    owners_only = [
        api.get("/setup"),
        api.put("/setup", json={}),
        api.post("/setup/test", json={"base_url": "not an address"}),
        api.post("/characters", json={"name": "Ida", "language": "en"}),
        api.put(f"{HERS}/profile", json=profile),
        api.post("/import?name=a.json", content="{}"),
    ]
    assert {answer.status_code for answer in owners_only} == {403}
    anothers = [
        api.get(f"{HERS}/turns/{turn}/why"),
        api.get(f"{HERS}/turns?around={turn}"),
        api.post(f"{HERS}/forget", json={"ids": [turn]}),
        api.post(f"{HERS}/chat", json={"text": "Mine now", "replacing": turn}),
        api.delete(f"{HERS}/facts/{fact.id}"),
    ]
    assert {answer.status_code for answer in anothers} == {404}
    for path in ("turns", "threads", "facts", "search?q=cat&user=default"):
        assert "a cat" not in api.get(f"{HERS}/{path}").raise_for_status().text


def test_editing_a_bundled_character_copies_her_and_keeps_all_else(her, api, home):
    before, profile = her.character, api.get(f"{HERS}/profile").json()
    original = (before.folder / "info.yaml").read_bytes()
    api.put(f"{HERS}/profile", json=profile | {"custom_prompt": "no: 007\n# Brief."}).raise_for_status()
    after = her.character
    assert after.folder == home / "characters/wren" and after.info.custom_prompt == "no: 007\n# Brief."
    assert (after.lore, after.past, after.settings) == (before.lore, before.past, before.settings)
    assert after.avatar.read_bytes() == before.avatar.read_bytes()
    assert (before.folder / "info.yaml").read_bytes() == original


def test_editing_keeps_unknown_keys_and_the_file_as_it_was_written(api, home):
    path, written = home / "characters/ida/info.yaml", "# Mine\nname: Ida\nvoice: low\n"
    path.parent.mkdir(parents=True)
    path.write_text(written)
    profile = api.get("/characters/ida/profile").json()
    for greeting in ("One", "Two"):
        api.put("/characters/ida/profile", json=profile | {"greeting": greeting}).raise_for_status()
    assert yaml.safe_load(path.read_text()) == {"name": "Ida", "voice": "low", "greeting": "Two"}
    assert path.with_suffix(".yaml.bak").read_text() == written
    assert api.post("/characters", json={"name": "IDA", "language": "en"}).status_code == 409


@pytest.mark.parametrize("name", ["我的 记录.JSONL", "../log.jsonl", "记" * 240 + ".jsonl"])
def test_an_upload_may_have_any_name_and_is_reported_under_it(her, api, name):
    line = json.dumps({"time": "2024-05-06T20:00", "role": "user", "text": "Hello"})
    report = api.post("/import", params={"name": name}, content=f"{line}\n{{broken\n").json()
    assert report["messages"] == 1 and report["skipped"][0].startswith(name)


def test_lists_come_in_pages_with_nothing_lost_or_repeated(her, api):
    for n in range(51):
        her.chat(f"Opening {n}", thread=f"t{n}")
        her.add_fact(f"Fact {n}")
    for name, field, word in (("threads", "opening", "Opening"), ("facts", "text", "Fact")):
        first, second = (api.get(f"{HERS}/{name}?offset={offset}").json() for offset in (0, 50))
        assert (first["more"], second["more"]) == (True, False)
        found = [item[field] for item in first["items"] + second["items"]]
        assert found == [f"{word} {n}" for n in reversed(range(51))]


def test_a_link_to_a_replaced_version_opens_the_live_one(her, api):
    first = her.chat("One").turn_id
    her.edit(first, "Uno")
    her.chat("Dos")
    window = api.get(f"{HERS}/turns?around={first}").json()
    assert [turn["message"] for turn in window["turns"]] == ["Uno", "Dos"]


def test_a_wrong_method_is_told_all_the_right_ones(api):
    refused = api.put(f"{HERS}/aliases")
    assert (refused.status_code, refused.headers["Allow"]) == (405, "DELETE, GET, HEAD, POST")
    assert api.head(f"{HERS}/aliases").is_success
