import pytest

from heartline.errors import InputError, NotFoundError
from tests.fakes import fake_companion, states
from tests.memory.talk import EVER, diary, tell, texts


def test_nothing_crosses_between_users_on_one_thread_id(her):
    reply = tell(her, "你真没用。我下周考驾照", states("用户要考驾照", "考驾照"), user="a", thread="t")
    her.alias("大事", her.diary(*EVER, user="a")[0].id, user="a")

    other = her.chat("我最近有什么考试，那件大事", user="b", thread="t")
    assert "驾照" not in her.model.prompt
    assert (other.recalled, other.mood.frustration) == ([], 0)
    assert reply.mood.frustration > 0
    assert her.facts(user="b") == []
    assert her.aliases(user="b") == {}
    for reach in (her.why, her.switch, her.forget):
        with pytest.raises(NotFoundError):
            reach(reply.turn_id, user="b")


def test_a_secret_is_known_in_a_new_thread_and_never_to_another_character(her):
    her.chat("保险箱的暗号是蓝鲸")
    her.chat("暗号是什么来着", thread="new")
    assert "蓝鲸" in her.model.note
    her.as_character("wren").chat("暗号是什么来着")
    assert "蓝鲸" not in her.model.prompt


def test_one_process_sees_anothers_writes_at_once(start):
    first, second = start(), start()
    assert second.recall("蓝鲸") == []
    first.chat("暗号是蓝鲸")
    assert "暗号是蓝鲸" in texts(second.recall("蓝鲸"))
    first.undo()
    assert second.recall("蓝鲸") == []
    first.erase(user="default")
    first.chat("暗号是海豚")
    assert "暗号是海豚" in texts(second.recall("海豚"))


def test_an_evicted_index_is_loaded_again(start):
    her = start(index_memory_mb=1)
    for user in range(12):
        her.remember([{"time": "2027-01-01", "role": "user", "text": f"my word is word{user}"}], user=user)
        her.recall("word", user=user)
    assert len(her._mind._relationships) <= 4
    assert texts(her.recall("word0", user="0")) == ["my word is word0"]


def test_names_stay_text_and_files_stay_private(home):
    with fake_companion() as her:
        for name in ("../x", "a'; DROP TABLE heartline_messages; --", "%", "用户"):
            her.chat(f"I am {name}", user=name, thread=name)
            assert diary(her, "user", user=name) == [f"I am {name}"]
        assert list(home.parent.iterdir()) == [home]
        assert {path.stat().st_mode & 0o077 for path in (home, *home.iterdir())} == {0}
    with pytest.raises(InputError):
        fake_companion("../x")


def test_the_longest_alias_wins_and_its_memories_come_first(her):
    said = ["第一次去海边", "第二次去雪山", "关于小秘密的闲话", "we met at the pier"]
    her.remember(
        {"id": n, "time": f"2026-0{n + 1}-01", "role": "user", "text": text} for n, text in enumerate(said)
    )
    her.alias("秘密", "0")
    her.alias("小秘密", "1")
    her.alias("Elf", "3")
    found = her.recall("还记得小秘密吗")
    assert (found[0].text, "alias" in found[0].why) == (said[1], True)
    assert said[0] not in [memory.text for memory in found if "alias" in memory.why]
    assert texts(her.recall("那个ELF呢"))[0] == said[3]
    assert not any("alias" in memory.why for memory in her.recall("myself"))
    her.unalias("小秘密")
    assert texts(her.recall("还记得小秘密吗"))[0] == said[0]
