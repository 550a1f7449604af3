import asyncio
import subprocess
import sys
from datetime import date

import pytest

from heartline import Companion
from heartline.errors import InputError, ModelError, NotFoundError
from tests.endpoint import Answer, MockEndpoint
from tests.fakes import fake_companion
from tests.memory.talk import diary, texts

LONG = "一二三四五六七八九十" * 30


@pytest.fixture
def her():
    with fake_companion() as her:
        yield her


def test_all_four_ways_to_talk_give_the_reply_and_store_it(her):
    async def both():
        stream = her.astream("四")
        return (await her.achat("三")).text, [chunk async for chunk in stream], stream.reply

    her.model.answer = lambda messages: "这是一句完整的回答"
    first, stream = her.chat("一").text, her.stream("二")
    chunks = list(stream)
    third, async_chunks, fourth = asyncio.run(both())
    assert {first, "".join(chunks), stream.reply.text, third, "".join(async_chunks), fourth.text} == {
        "这是一句完整的回答"
    }
    assert len(chunks) == len(async_chunks) == 3
    assert diary(her, "user") == ["一", "二", "三", "四"]


@pytest.mark.parametrize("asynchronous", [False, True])
def test_leaving_a_stream_stops_the_model_and_keeps_only_the_message(asynchronous):
    async def leave(stream):
        await anext(stream)
        await stream.aclose()

    with MockEndpoint(LONG, token_delay=0.05) as endpoint, Companion(**endpoint.settings) as her:
        if asynchronous:
            asyncio.run(leave(her.astream("讲个故事")))
        else:
            for _ in her.stream("讲个故事"):
                break
        assert endpoint.chats[0].disconnected.wait(10)
        assert diary(her) == ["讲个故事"]


def test_a_reply_that_breaks_off_is_an_error_and_is_not_stored():
    with MockEndpoint(Answer("从前有", cut="drop")) as endpoint, Companion(**endpoint.settings) as her:
        with pytest.raises(ModelError):
            list(her.stream("讲个故事"))
        assert diary(her) == ["讲个故事"]


def test_ctrl_c_in_mid_reply_keeps_the_message(her):
    her.model.script = [KeyboardInterrupt()]
    with pytest.raises(KeyboardInterrupt):
        her.chat("讲个故事")
    her.flush()
    assert (diary(her), her.backlog().waiting) == (["讲个故事"], 0)


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (" \n", {}, "empty"),
        ("长" * 20_001, {}, "limit is 20,000"),
        ("a\0b", {}, r"U\+0000"),
        ("a\ud800", {}, r"U\+D800"),
        (None, {}, "must be text"),
        ("hi", {"user": ""}, "user is empty"),
        ("hi", {"user": None}, "user must be text"),
        ("hi", {"thread": "t" * 300}, "thread is too long"),
        ("hi", {"now": "teatime"}, "not a time"),
        ("hi", {"now": "0001-01-01"}, "outside the years"),
        ("hi", {"strategy": "X"}, "strategy must be"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_bad_input_is_refused_with_its_cause_and_stores_nothing(her, text, options, cause):
    with pytest.raises(InputError, match=cause):
        her.chat(text, **options)
    assert diary(her) == []


def test_an_unknown_character_is_refused_at_once():
    with pytest.raises(NotFoundError, match="wren, xiaoman"):
        Companion("nobody")


def test_what_a_database_cannot_hold_is_dropped_from_a_reply(her):
    her.model.script = ["好\0的"]
    assert her.chat("在吗").text == diary(her)[-1] == "好的"


def test_remember_stores_each_id_once_and_calls_no_chat_model(her):
    log = [
        {
            "id": "1",
            "time": "2027-01-01T23:30:00+08:00",
            "role": "user",
            "text": "团子会开门",
            "speaker": "阿澈",
        },
        {"id": 2, "time": "2027-01-01t16:10:00z", "role": "Assistant", "text": "真聪明"},
        {"time": "2027-01-02 09:00", "role": "user", "text": "嗯"},
        {"time": "2027-01-02 09:00", "role": "user", "text": "嗯"},
    ]
    assert (her.remember([*log, log[0]]), her.remember(log)) == (4, 0)
    her.flush()
    memory = her.recall("团子")[0]
    assert (memory.id, memory.message_ids, memory.speaker, memory.said_at.hour) == ("1", ["1"], "阿澈", 23)
    assert her.days("2027-01-01", "2027-02-01") == {date(2027, 1, 1): 1, date(2027, 1, 2): 3}
    assert her.model.prompts == her.helper.prompts == []

    her.chat("团子会什么")
    assert "真聪明" in her.model.note


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"time": "soon"}, "not a time"),
        ({"role": "system"}, "role"),
        ({"text": None}, "no text"),
        ({"time": 5}, "not a time"),
    ],
)
def test_remember_names_the_bad_message_and_stores_none(her, change, cause):
    good = {"time": "2027-01-01", "role": "user", "text": "团子"}
    with pytest.raises(InputError, match=f"Message 2: .*{cause}"):
        her.remember([good, good | change])
    assert diary(her) == []


def test_remembered_turns_can_be_queued_for_facts_without_moving_her_mood(her):
    her.remember([{"time": "2020-01-01", "role": "user", "text": "我是护士"}])
    rude = {"sentiment": "negative", "target": "character"}
    her.reflections["我是护士"] = {"reading": rude, "facts": [{"text": "用户是护士", "quote": "护士"}]}
    assert (her.queue_unread(dry_run=True), her.backlog().waiting, her.queue_unread()) == (1, 0, 1)
    her.flush()
    assert (texts(her.facts()), her.facts()[0].since.year, her.queue_unread()) == (["用户是护士"], 2020, 0)
    assert her.mood(now="2020-01-01").valence == 0


def test_an_edit_to_her_files_shows_in_the_next_turn(home):
    info = home / "characters" / "new" / "info.yaml"
    info.parent.mkdir(parents=True)
    info.write_text("description: A baker.")
    with fake_companion("new") as her:
        her.chat("hello there")
        info.write_text("description: A lighthouse keeper.")
        her.chat("hello again")
        assert "lighthouse keeper" in her.model.prompt


def test_reading_the_diary_imports_neither_langgraph_nor_a_chat_model():
    code = "import sys, heartline; heartline.Companion().facts(); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"langgraph", "langchain_openai", "openai"} & set(loaded)
