import random
import threading

import pytest

from heartline.errors import InputError, ModelError, NotFoundError
from tests.fakes import fake_companion, states
from tests.memory.talk import EVER, diary, files_holding, tell, texts

ADDRESS = "梧桐路四十七号"
SAID = f"我家在{ADDRESS}，明天有人来修水管"
FOUND = {
    "reading": {"arousal": 0.9},
    "summary": f"用户家在{ADDRESS}",
    "facts": [{"text": f"用户家在{ADDRESS}", "quote": ADDRESS}],
    "plans": [{"text": f"{ADDRESS}修水管", "when": "明天"}],
    "deep": {"cues": ADDRESS},
}


def assert_gone(her, home):
    assert files_holding(home, ADDRESS) == []
    her.flush()
    assert (
        ADDRESS not in f"{diary(her)} {her.facts(history=True)} {her.plans()} {her.history()} {her.threads()}"
    )
    assert ADDRESS not in str(her.recall(ADDRESS))
    her.chat("我家在哪条路")
    assert ADDRESS not in her.model.prompt


@pytest.mark.parametrize("by", ["memory", "reply", "turn", "fact", "plan", "period", "user"])
def test_forgetting_removes_the_words_and_all_that_came_from_them(start, home, by):
    her, other_process = start(), start()
    her.model.script = [f"{ADDRESS}，记下了", f"好，{ADDRESS}", f"{ADDRESS}的水管修好了吗"]
    tell(her, SAID, FOUND, now="2027-01-01T10:00")
    reply = her.regenerate()
    her.flush()
    assert her.nudge(now="2027-01-03T10:00")
    mine, hers, _ = her.diary(*EVER)
    her.alias("老巢", mine.id)
    assert ADDRESS in str(other_process.recall(ADDRESS))
    assert bool(files_holding(home, ADDRESS)) == (her.settings.database_url is None)

    ids = {
        "memory": mine.id,
        "reply": hers.id,
        "turn": reply.turn_id,
        "fact": her.facts()[0].id,
        "plan": her.plans()[0].id,
    }
    if by == "user":
        her.erase(user="default")
    elif by == "period":
        her.forget(period=("2027-01-01", "2027-01-02"))
    else:
        her.forget(ids[by])

    assert her.aliases() == {}
    assert_gone(her, home)
    assert_gone(other_process, home)


def test_forgetting_while_reflection_is_pending_survives_a_restart(start, home):
    her = start()
    reply = tell(her, SAID, ModelError(f"refused: {ADDRESS}"))
    assert her.backlog().failed == 1
    her.forget(reply.turn_id)
    her.close()
    restarted = start(reflections={SAID: FOUND})
    assert restarted.backlog().waiting == 0
    assert_gone(restarted, home)


def test_forgetting_while_the_model_is_reflecting_writes_nothing(her, home):
    asked, forgotten = threading.Event(), threading.Event()
    her.reflections[SAID] = lambda prompt: asked.set() or (forgotten.wait(30) and FOUND)
    reply = her.chat(SAID)
    assert asked.wait(30)
    her.forget(reply.turn_id)
    forgotten.set()
    her.flush()
    assert_gone(her, home)


def test_erasing_a_user_in_mid_reply_stores_nothing(her, home):
    her.model.answer = lambda messages: her.erase(user="default") or f"{ADDRESS}，记下了"
    her.chat(SAID)
    her.model.answer = lambda messages: "嗯"
    assert_gone(her, home)


def test_an_undone_or_edited_copy_goes_too(her, home):
    her.edit(her.chat(f"我家在{ADDRESS}吧").turn_id, SAID)
    her.chat(SAID, thread="other")
    her.undo(thread="other")
    her.forget(her.history()[0].id)
    assert_gone(her, home)


def test_a_preview_shows_what_will_go_and_what_repeats_it(her):
    reply = tell(her, SAID, FOUND)
    her.chat("今天吃了火锅")
    her.chat(f"快递寄到{ADDRESS}就行")
    preview = her.forget(reply.turn_id, dry_run=True)

    assert texts(preview.memories) == [SAID, reply.text]
    assert (len(preview.facts), len(preview.plans)) == (1, 1)
    assert texts(her.repeats(preview)) == [f"快递寄到{ADDRESS}就行"]
    assert SAID in diary(her)


def test_forgetting_leaves_the_rest_and_rewinds_the_mood(her):
    tell(her, "我是护士", states("用户是护士", "我是护士"))
    rude = her.chat("你真没用，闭嘴")
    her.chat("我是飞行员", user="other")
    assert her.mood().frustration > 0
    her.forget(rude.turn_id)
    assert (diary(her, "user"), texts(her.facts()), her.mood().frustration) == (
        ["我是护士"],
        ["用户是护士"],
        0,
    )
    her.erase(user="default")
    assert diary(her, "user", user="other") == ["我是飞行员"]


def test_a_forgotten_message_does_not_come_back_with_a_second_import(her):
    log = [{"id": "1", "time": "2027-01-01T10:00", "role": "user", "text": SAID}]
    her.remember(log)
    her.forget("1")
    assert her.remember(log) == 0


def test_what_to_forget_must_be_named_and_be_the_users_own(her):
    reply = her.chat(SAID)
    with pytest.raises(InputError, match="Name what"):
        her.forget()
    with pytest.raises(NotFoundError):
        her.forget(reply.turn_id, user="other")
    with pytest.raises(NotFoundError):
        her.forget(reply.turn_id, "nonsense")
    assert SAID in diary(her)


def test_no_page_of_the_file_keeps_a_stale_copy(home):
    """Rows that grow after they are written make SQLite move them, and leave copies behind."""
    chance = random.Random(1)
    with fake_companion() as her:
        her.embeddings.down = True
        said = [f"secret{number:04}x " + "a" * chance.randrange(100) for number in range(1500)]
        her.remember({"id": text[:11], "time": "2027-01-01", "role": "user", "text": text} for text in said)
        her.embeddings.down = False
        her.flush()
        gone = [text[:11] for text in chance.sample(said, 700)]
        her.forget(*gone)
        # An id is kept so that it cannot come back: look for it with the text's next character.
        data = b"".join(path.read_bytes() for path in home.iterdir())
        assert [id_ for id_ in gone if f"{id_} ".encode() in data] == []
