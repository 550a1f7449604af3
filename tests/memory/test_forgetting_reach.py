"""Forgetting takes neither too little nor too much."""

import threading

import pytest

from heartline.errors import ModelError
from tests.fakes import states
from tests.memory.talk import diary, files_holding, tell, texts

ADDRESS = "梧桐路四十七号"
SAID = f"我家在{ADDRESS}"


def test_an_unrelated_turn_of_another_branch_stays(her):
    first = her.chat("今天下雨")
    her.chat("我买了伞")
    her.edit(first.turn_id, "今天晴")
    her.forget(her.chat(SAID).turn_id)
    her.switch(first.turn_id)
    assert diary(her, "user") == ["今天下雨", "我买了伞"]


def test_a_rejected_reply_and_a_fact_that_repeat_the_words_are_offered(her, home):
    her.model.script = ["好", f"你住{ADDRESS}呀", "不告诉你", "好"]
    secret = her.chat(SAID)
    her.chat("考考你")
    her.regenerate()
    tell(her, "那里养了猫", states(f"用户在{ADDRESS}养猫", "养了猫"))

    repeats = her.repeats(her.forget(secret.turn_id, dry_run=True))
    assert texts(repeats) == [f"你住{ADDRESS}呀", "那里养了猫"]
    her.forget(secret.turn_id, *(memory.id for memory in repeats))
    assert files_holding(home, ADDRESS) == []


def test_an_error_of_another_turn_that_quotes_the_words_goes_too(her, home):
    secret = tell(her, SAID)
    tell(her, "记住了吗", ModelError(f"refused: {ADDRESS}"))
    her.forget(secret.turn_id)
    assert (her.backlog().failed, ADDRESS in her.backlog().last_error) == (1, False)
    assert files_holding(home, ADDRESS) == []


@pytest.mark.parametrize("found", [{"summary": f"用户家在{ADDRESS}"}, states(f"用户家在{ADDRESS}", ADDRESS)])
def test_a_reflection_under_way_does_not_reach_the_user_who_follows_an_erased_one(start, found):
    her, other_process = start(reflections={SAID: found}), start(reflections={"你好": ModelError("down")})
    embed, embedding, erased = her.embeddings.embed_documents, threading.Event(), threading.Event()

    def slowly(batch):
        if batch == [f"用户家在{ADDRESS}"]:
            embedding.set()
            erased.wait(30)
        return embed(batch)

    her.embeddings.embed_documents = slowly
    her.chat(SAID)
    assert embedding.wait(30)
    other_process.erase(user="default")
    tell(other_process, "你好")
    erased.set()
    her.flush()
    assert ADDRESS not in f"{her.facts()} {her.diary('2000-01-01', '2100-01-01')}"


def test_a_character_who_does_not_keep_her_mood_still_has_one_after_an_erase(start, home):
    folder = home / "characters" / "brief"
    folder.mkdir(parents=True)
    (folder / "info.yaml").write_text("name: Brief\nsettings: {enableEmotionPersist: false}\n")
    start("brief").chat("你好")
    her = start("brief")
    her.erase(user="default")
    her.chat("你真没用，闭嘴")
    assert her.mood().frustration > 0
