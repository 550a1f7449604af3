import pytest
from langchain_core.messages import RemoveMessage
from langgraph.graph.message import REMOVE_ALL_MESSAGES

from heartline.errors import InputError, ModelError
from tests.fakes import FakeChat, fake_companion, states
from tests.platform.hosts import NOW, Host, said

TALK = ["我的猫叫团子", "你真没用，团子都比你聪明", "团子今天吐了毛球"]
EDITED = "谢谢你，团子很喜欢你"
REFLECTIONS = {TALK[2]: states("用户的猫会吐毛球", "吐了毛球")}
nestings = pytest.mark.parametrize("nesting", ["root", "node", "call"])


def talked(nesting="root", **settings):
    host = Host(nesting, REFLECTIONS, **settings)
    for number, text in enumerate(TALK):
        host.run(said(text, f"m{number}"))
    return host


def start_of(host, turn):
    return host.before("her" if "her" in host.graph.nodes else "open_turn", turn)


def assert_same_as_edit(host, text, tmp_path, turn=1):
    model = FakeChat(answer=lambda messages: f"第{len(model.prompts)}句回答")
    with fake_companion(home=tmp_path / "other", model=model, reflections=REFLECTIONS) as her:
        turns = []
        for one in TALK:
            turns.append(her.chat(one, thread="t", now=NOW))
            her.flush()
        her.edit(turns[turn].turn_id, text)
        assert host.model.prompt == her.model.prompt
        assert host.diary == [(one.message, one.reply) for one in her.history(thread="t")]
        assert host.her.mood(now=NOW) == her.mood(now=NOW)
        assert host.her.facts() == her.facts() == []
        assert len(host.her.history(thread="t")[-1].versions) == 2


@nestings
def test_a_fork_from_the_start_of_a_turn_regenerates(nesting, tmp_path):
    host = talked(nesting)
    host.run(None, start_of(host, 1), context={})
    assert_same_as_edit(host, TALK[1], tmp_path)


@nestings
def test_a_fork_with_the_message_changed_in_place_edits(nesting, tmp_path):
    host = talked(nesting)
    host.run(None, host.graph.update_state(start_of(host, 1), said(EDITED, "m1"), as_node="__start__"))
    assert_same_as_edit(host, EDITED, tmp_path)


@nestings
@pytest.mark.parametrize("turn", [0, 1])
def test_a_new_message_at_an_old_checkpoint_edits(nesting, turn, tmp_path, database_url):
    host = talked(nesting, database_url=database_url)
    host.run(EDITED, host.before("__start__", turn))
    assert_same_as_edit(host, EDITED, tmp_path, turn)


@pytest.mark.parametrize("node", ["embed_message", "retrieve_bm25", "fuse", "generate_reply"])
def test_a_fork_from_mid_turn_regenerates(node, tmp_path):
    host = talked()
    host.run(None, host.before(node, 1))
    assert_same_as_edit(host, TALK[1], tmp_path)


def test_a_fork_from_mid_turn_inside_a_parent_regenerates(tmp_path):
    host = talked("node")
    inner = host.graph.get_state(start_of(host, 1)).tasks[0].state
    middle = next(state for state in host.graph.get_state_history(inner) if "fuse" in state.next)
    host.run(None, middle.config)
    assert_same_as_edit(host, TALK[1], tmp_path)


@pytest.mark.parametrize("node", ["embed_message", "generate_reply"])
def test_a_message_edited_in_mid_turn_is_read_afresh(node, tmp_path):
    host = talked()
    as_node = {"embed_message": "open_turn", "generate_reply": "fuse"}[node]
    host.run(None, host.graph.update_state(host.before(node, 1), said(EDITED, "m1"), as_node=as_node))
    assert_same_as_edit(host, EDITED, tmp_path)


@pytest.mark.parametrize("node", ["open_turn", "fuse"])
def test_a_fork_that_fails_keeps_the_old_reply(node):
    host = talked()
    before, host.model.script = host.diary, [RuntimeError("down")]
    with pytest.raises(ModelError):
        host.run(None, host.before(node, 1))
    assert host.diary == before


@nestings
def test_going_on_from_an_abandoned_branch_brings_it_back(nesting):
    host = talked(nesting)
    old_end = host.latest
    host.run(None, start_of(host, 1))
    host.run("还在吗", old_end)
    assert [message for message, _ in host.diary] == [*TALK, "还在吗"]
    assert len(host.her.facts()) == 1


@nestings
def test_naming_the_latest_checkpoint_is_no_fork(nesting):
    host = talked(nesting)
    host.her.chat("从别处说的", thread="t", now=NOW)
    host.model.script = [RuntimeError("down")]
    with pytest.raises(ModelError):
        host.run("没有回答的", host.latest)
    host.run("还在吗", host.latest)
    host.graph.update_state(host.config, {"messages": [RemoveMessage(REMOVE_ALL_MESSAGES)]})
    host.run("清空以后", host.latest)
    assert [message for message, _ in host.diary] == [*TALK, "从别处说的", "没有回答的", "还在吗", "清空以后"]
    assert all(len(turn.versions) == 1 for turn in host.her.history(thread="t"))


@nestings
@pytest.mark.parametrize("named", [False, True])
@pytest.mark.parametrize("removal", ["undo", "forget"])
def test_the_hosts_copy_of_a_removed_message_never_reaches_her(nesting, named, removal):
    host = talked(nesting)
    host.her.undo(thread="t") if removal == "undo" else host.her.forget("m2")
    state = host.run("团子怎么了", host.latest if named else None)
    assert TALK[2] in [message.text for message in state["messages"]]
    assert "毛球" not in host.model.prompt and "第3句" not in host.model.prompt
    host.run("团子还好吗", host.before("__start__"))
    assert "毛球" not in host.model.prompt
    assert [message for message, _ in host.diary] == [*TALK[:2], "团子还好吗"]


@pytest.mark.parametrize("node", ["open_turn", "fuse", "generate_reply"])
def test_a_fork_cannot_bring_back_a_forgotten_message(node):
    host = talked()
    host.her.forget("m2")
    with pytest.raises(InputError, match="forgotten"):
        host.run(None, host.before(node))
    assert len(host.model.prompts) == 3 and len(host.diary) == 2


def test_a_paused_turn_goes_on_as_one_turn():
    host = Host()
    host.run("你好", interrupt_before=["generate_reply"])
    host.run(None, host.latest)
    assert host.diary == [("你好", "第1句回答")]
    assert len(host.her.history(thread="t")[0].versions) == 1


def test_an_edit_of_emotion_state_holds():
    host = Host()
    state = host.run("你好")
    host.graph.update_state(host.config, {"emotion_state": state["emotion_state"] | {"valence": -0.9}})
    assert host.run("在吗")["emotion_state"]["valence"] < -0.6
    assert host.her.mood(now=NOW).valence < -0.6


def test_an_edit_of_emotion_state_holds_in_a_fork():
    host = talked()
    config = host.before("embed_message", 2)
    edited = host.graph.get_state(config).values["emotion_state"] | {"valence": 0.9}
    host.run(None, host.graph.update_state(config, {"emotion_state": edited}))
    assert host.her.mood(now=NOW).valence > 0.5


def test_a_wrong_emotion_state_is_named():
    host = Host()
    host.run("你好")
    host.graph.update_state(host.config, {"emotion_state": {"valence": 7}})
    with pytest.raises(InputError, match=r"emotion_state\.valence"):
        host.run("在吗")


@pytest.mark.parametrize("message_id", [None, "mine"])
def test_a_run_that_a_server_starts_again_is_one_turn(message_id):
    host, run = Host(), {"configurable": {"thread_id": "t", "run_id": "0" * 31 + "1"}}
    host.run(said("第一句", message_id), run, interrupt_before=["generate_reply"])
    host.run("插进来的")
    host.run(said("第一句", message_id), run)
    assert host.diary == [("第一句", "第2句回答"), ("插进来的", "第1句回答")]
