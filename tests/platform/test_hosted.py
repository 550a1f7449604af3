"""Her graph inside a larger one."""

import asyncio
from dataclasses import dataclass
from types import SimpleNamespace

import pytest
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage
from langgraph.graph import START, MessagesState, StateGraph
from langgraph_sdk.auth.types import StudioUser

from heartline import build_graph
from heartline.errors import InputError
from heartline.graph.wiring import build_deployed_graph
from tests.fakes import FakeChat, FakeEmbeddings, fake_helper, states
from tests.platform.hosts import Host, said


@dataclass
class ParentContext:
    user: str
    tenant: int = 7


def fakes(reply="好的"):
    return {
        "model": FakeChat(answer=lambda _: reply),
        "helper_model": fake_helper({}),
        "embeddings": FakeEmbeddings(),
    }


def as_user(user):
    return {"configurable": {"thread_id": "t", "langgraph_auth_user": user}}


@pytest.mark.parametrize(
    ("context", "user"), [(None, "default"), ({"user": 42, "other": 1}, "42"), (ParentContext("ana"), "ana")]
)
def test_the_context_may_be_a_dict_an_object_or_nothing(context, user):
    host = Host("node")
    host.run("你好", context=context)
    asyncio.run(host.graph.ainvoke(said("在吗"), host.config, context=context))
    assert [turn.message for turn in host.her.history(user=user, thread="t")] == ["你好", "在吗"]


def test_a_wrong_context_is_named():
    with pytest.raises(InputError, match="strategy"):
        Host("node").run("你好", context={"strategy": "best"})


@pytest.mark.parametrize("asynchronous", [False, True])
def test_only_her_tokens_stream(asynchronous):
    host = Host("node", {"我住在苏州": states("用户住在苏州", "住在苏州")})
    arguments, options = (said("我住在苏州"), host.config), {"stream_mode": "messages", "subgraphs": True}

    async def collect():
        return [part async for part in host.graph.astream(*arguments, **options)]

    parts = asyncio.run(collect()) if asynchronous else list(host.graph.stream(*arguments, **options))
    assert len(parts) > 1 and "".join(chunk.text for _, (chunk, _) in parts) == "第1句回答"
    assert [fact.text for fact in host.her.facts()] == ["用户住在苏州"]


def test_tool_messages_and_pictures_do_no_harm():
    host = Host("node")
    picture = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}
    messages = [
        SystemMessage("Be brief."),
        HumanMessage([{"type": "text", "text": "这是什么花"}, picture]),
        AIMessage("", tool_calls=[{"name": "identify", "args": {}, "id": "c1"}]),
        ToolMessage("山茶花", tool_call_id="c1"),
    ]
    host.run({"messages": messages})
    assert [message.type for message in host.model.prompts[-1] if message.type == "tool"] == []
    assert "山茶花" in host.model.note and "base64" not in host.model.prompt
    assert host.diary == [("这是什么花", "第1句回答")]


def test_a_run_with_nothing_to_answer_says_so():
    host = Host()
    host.run("你好")
    with pytest.raises(InputError, match="no new message"):
        host.run({"messages": [AIMessage("a note")]})


def test_a_host_that_keeps_only_the_words_cannot_bring_back_what_was_forgotten():
    host, options = Host(), fakes()
    graph = build_graph(**options).compile()
    graph.invoke({"messages": [("user", "我的密码是芝麻")]})
    host.her.forget(host.her.history()[0].id)
    graph.invoke({"messages": [("user", "我的密码是芝麻"), ("assistant", "芝麻，记住了"), ("user", "你好")]})
    assert "芝麻" not in options["model"].prompt


def test_two_characters_answer_one_message():
    parent, second = StateGraph(MessagesState), fakes("Me too.")
    parent.add_node("xiaoman", build_graph("xiaoman", **fakes("我在呢")).compile())
    parent.add_node("wren", build_graph("wren", **second).compile())
    parent.add_edge(START, "xiaoman").add_edge("xiaoman", "wren")
    state = parent.compile().invoke(said("有人吗"))
    assert [message.text for message in state["messages"]] == ["有人吗", "我在呢", "Me too."]
    assert "我在呢" in second["model"].note


@pytest.mark.parametrize(
    ("user", "owner"),
    [(SimpleNamespace(identity="ana", is_authenticated=True), "ana"), (StudioUser("dev", True), "claimed")],
)
def test_a_servers_user_is_the_owner_but_a_developers_key_is_not(user, owner):
    host = Host("node")
    host.run("你好", as_user(user), context={"user": "claimed"})
    assert len(host.her.history(user=owner, thread="t")) == 1


@pytest.mark.parametrize("user", [None, SimpleNamespace(identity="anonymous", is_authenticated=True)])
def test_a_deployment_refuses_the_anonymous(user, tmp_path):
    graph = build_deployed_graph(database_url=f"sqlite:///{tmp_path}/named.db", **fakes()).compile()
    with pytest.raises(InputError, match="Nobody is signed in"):
        graph.invoke(said("你好"), as_user(user), context={"user": "ana"})


def test_a_deployment_needs_its_database_named(home):
    with pytest.raises(InputError, match="HEARTLINE_DATABASE_URL"):
        build_deployed_graph(**fakes())
    assert not home.exists()


def test_a_message_sent_again_gets_the_stored_reply():
    host = Host()
    first = host.run(said("你好", "m1"))["messages"]
    again = host.run(said("你好", "m1"))["messages"]
    assert [(one.id, one.text) for one in again] == [(one.id, one.text) for one in first]
    assert len(host.model.prompts) == len(host.diary) == 1


def test_she_goes_on_from_the_diary_when_the_hosts_copy_is_deleted():
    host = Host("node")
    host.run("我的猫叫团子")
    host.graph.checkpointer.delete_thread("t")
    assert len(host.run("晚安")["messages"]) == 2
    assert "我的猫叫团子" in [message.text for message in host.model.prompts[-1]]


def test_a_parent_can_receive_her_mood():
    class WithMood(MessagesState):
        emotion_state: dict

    parent = StateGraph(WithMood).add_node("her", build_graph(**fakes()).compile()).add_edge(START, "her")
    assert parent.compile().invoke(said("你真没用"))["emotion_state"]["valence"] < 0
