import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from heartline.errors import InputError, ModelError, NotFoundError
from tests.fakes import states
from tests.memory.talk import diary, tell, texts

NOW = "2027-01-04T20:00"


def test_regenerate_keeps_one_message_and_moves_the_mood_once(her):
    her.model.script = ["我们去灯塔吧", "我们去博物馆吧"]
    first = tell(her, "谢谢你，你真好！想出去玩", now=NOW)
    second = her.regenerate()

    assert diary(her) == ["谢谢你，你真好！想出去玩", "我们去博物馆吧"]
    assert "灯塔" not in her.model.prompt
    assert not her.recall("灯塔", now=NOW)
    assert her.mood(now=NOW) == first.mood == second.mood
    assert first.mood.valence > 0.1
    assert her.history()[-1].versions == [first.turn_id, second.turn_id]

    her.switch(first.turn_id)
    assert diary(her) == ["谢谢你，你真好！想出去玩", "我们去灯塔吧"]
    assert "我们去灯塔吧" in texts(her.recall("灯塔", now=NOW))


def test_an_edit_rewinds_facts_and_mood_and_the_old_branch_can_be_restored(her):
    tell(her, "我是护士", states("用户是护士", "我是护士"), now=NOW)
    calm = her.mood(now=NOW)
    old = tell(her, "我改行当飞行员了", states("用户是飞行员", "当飞行员", replacing="护士"), now=NOW)
    tell(her, "你真没用，闭嘴", now=NOW)
    upset = her.mood(now=NOW)

    her.edit(old.turn_id, "嗯")
    assert texts(her.facts(history=True)) == texts(her.facts()) == ["用户是护士"]
    assert "飞行员" not in her.model.prompt
    assert her.mood(now=NOW).frustration == calm.frustration == 0 < upset.frustration

    her.switch(old.turn_id)
    assert texts(her.facts()) == ["用户是飞行员"]
    assert diary(her, "user") == ["我是护士", "我改行当飞行员了", "你真没用，闭嘴"]
    assert her.mood(now=NOW) == upset


def test_undo_takes_back_a_turn_with_its_plan(her):
    tell(her, "明天答辩", {"plans": [{"text": "答辩", "when": "明天"}]}, now=NOW)
    assert texts(her.plans()) == ["答辩"]
    assert her.undo().message == "明天答辩"
    assert her.plans() == diary(her) == her.threads() == []
    with pytest.raises(NotFoundError):
        her.undo()


def test_undo_in_one_thread_folds_the_mood_of_the_others_again(her):
    her.chat("你真没用，闭嘴", thread="a", now=NOW)
    her.chat("谢谢你，你真好", thread="b", now=NOW)
    her.undo(thread="a")
    alone = her.chat("谢谢你，你真好", user="other", now=NOW)
    assert her.mood(now=NOW) == alone.mood


def test_a_fact_said_in_two_threads_outlives_the_undo_of_one(her):
    for thread in "ab":
        tell(her, "我是护士", states("用户是护士", "我是护士"), thread=thread)
    her.undo(thread="a")
    assert texts(her.facts()) == ["用户是护士"]


def test_a_regenerate_that_fails_keeps_the_old_reply(her):
    her.model.script = ["灯塔", ConnectionError("down")]
    first = her.chat("去哪玩")
    with pytest.raises(ModelError):
        her.regenerate()
    assert [(turn.reply, turn.versions) for turn in her.history()] == [("灯塔", [first.turn_id])]


def test_a_message_sent_again_after_a_failure_is_stored_once(her):
    her.model.script = [ConnectionError("down"), "在的"]
    with pytest.raises(ModelError):
        her.chat("在吗")
    assert diary(her) == ["在吗"]
    her.chat("在吗")
    assert diary(her) == ["在吗", "在的"]


def test_a_message_delivered_twice_is_answered_once(her):
    first, second = (her.chat("在吗", message_id="m1") for _ in range(2))
    assert (first.turn_id, first.text) == (second.turn_id, second.text)
    assert len(her.model.prompts) == 1
    her.chat("换句话", message_id="m1")
    assert diary(her, "user") == ["在吗", "换句话"]


@pytest.mark.parametrize("said", [("一", "二"), ("同一句", "同一句")])
def test_two_turns_at_once_on_one_thread_both_survive(her, said):
    together = threading.Barrier(2)
    her.model.answer = lambda messages: f"回答{together.wait(30)}"
    with ThreadPoolExecutor() as pool:
        replies = list(pool.map(her.chat, said))
    assert {(turn.id, turn.reply) for turn in her.history()} == {(one.turn_id, one.text) for one in replies}
    assert sorted(diary(her, "user")) == sorted(said)


def test_one_message_delivered_twice_at_once_gives_both_callers_the_stored_reply(her):
    together = threading.Barrier(2)
    her.model.answer = lambda messages: f"回答{together.wait(30)}"
    with ThreadPoolExecutor() as pool:
        replies = list(pool.map(lambda _: her.chat("在吗", message_id="m1").text, range(2)))
    assert replies == diary(her, "assistant") * 2


def test_history_comes_in_pages(her):
    ids = [her.chat(f"第{number}句").turn_id for number in range(7)]
    her.forget(ids[5])
    last = her.history(limit=3)
    assert [turn.id for turn in last] == [ids[3], ids[4], ids[6]]
    assert [turn.id for turn in her.history(before=last[0].id)] == ids[:3]


def test_a_remembered_message_cannot_be_edited(her):
    her.remember([{"id": "1", "time": NOW, "role": "user", "text": "团子"}])
    with pytest.raises(InputError, match="no thread"):
        her.edit(her.recall("团子")[0].turn_id, "圆子")


def test_a_bad_thread_or_turn_is_refused_when_going_back(her):
    with pytest.raises(InputError, match=r"thread holds U\+D800"):
        her.regenerate(thread="\ud800")
    with pytest.raises(InputError, match=r"turn holds U\+D800"):
        her.history(before="\ud800")
