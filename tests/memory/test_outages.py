import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from heartline.errors import ModelError
from tests.fakes import FakeEmbeddings, reflected_message, states
from tests.memory.talk import tell, texts

OWNED = {f"I own item{n}": states(f"The user owns item{n}", f"own item{n}") for n in range(30)}


def vector_hits(her, text):
    return [memory.text for memory in her.recall(text) if "vector" in memory.why]


def test_a_backlog_is_visible_and_each_fact_later_appears_once(start):
    her = start(reflections=dict.fromkeys(OWNED, ModelError("the helper is down")))
    for text in OWNED:
        her.chat(text)
    her.close()

    first, second = start(reflections=OWNED), start(reflections=OWNED)
    backlog = first.backlog()
    assert (backlog.waiting, backlog.failed) == (30, 30)
    assert "the helper is down" in backlog.last_error
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda her: her.flush(), (first, second)))
    assert sorted(texts(first.facts(history=True))) == sorted(f"The user owns item{n}" for n in range(30))
    assert len(first.helper.prompts) + len(second.helper.prompts) == 30
    assert first.backlog().waiting == 0


def test_one_poisoned_turn_blocks_no_others_and_backs_off(start):
    her = start(reflections=OWNED | {"poison": RuntimeError("always")})
    tell(her, "poison")
    tried = len(her.helper.prompts)
    her.chat("I own item1")
    her.close()
    assert [reflected_message(prompt[-1].text) for prompt in her.helper.prompts[tried:]] == ["I own item1"]
    assert texts(start().facts()) == ["The user owns item1"]


def test_even_a_short_run_retries_what_failed_before(start):
    with start(reflections={"I own item1": ModelError("the key is wrong")}) as her:
        tell(her, "I own item1")
    with start(reflections=OWNED) as her:
        her.chat("I own item2")
    assert sorted(texts(start().facts())) == ["The user owns item1", "The user owns item2"]


def test_no_reply_waits_for_reflection(her):
    released = threading.Event()
    her.reflections["I own item1"] = lambda prompt: released.wait(60) and OWNED["I own item1"](prompt)
    her.chat("I own item1")
    her.chat("and hello")
    assert her.facts() == []
    released.set()
    her.flush()
    assert len(her.facts()) == 1


def test_with_the_embedder_down_words_are_found_and_vectors_catch_up(her):
    said = "给猫买了Switch造型的冻干罐"
    her.embeddings.down = True
    tell(her, said, {"summary": "用户买了零食"} | states("用户养猫", "给猫")(""))
    for word in ("猫", "冻干", "switch", "零食"):
        assert said in texts(her.recall(word))
    assert her.missing_vectors() == 3

    her.embeddings.down = False
    her.flush()
    assert her.missing_vectors() == 0
    assert said in vector_hits(her, said)


@pytest.mark.parametrize("width", [256, 128])
def test_a_change_of_embedder_never_mixes_vectors(start, width):
    said = "给猫买了冻干罐"
    tell(start(), said)
    her = start(embeddings=FakeEmbeddings(width, model="another"))
    assert said in texts(her.recall("冻干"))
    her.flush()
    assert her.missing_vectors() == 0
    assert said in vector_hits(her, said)
    assert her.model.prompts == her.helper.prompts == []


def test_a_long_change_of_embedder_reports_progress(start, caplog):
    start().remember({"time": "2027-01-01", "role": "user", "text": f"note {n}"} for n in range(300))
    her = start(embeddings=FakeEmbeddings(model="another"))
    her.recall("note")
    her.flush()
    assert "192 of 300" in caplog.text


def test_an_embedder_that_hangs_does_not_hold_up_the_reply(start):
    her = start(embedding_deadline=0.2)
    her.remember([{"time": "2027-01-03T10:00", "role": "user", "text": "团子玩了逗猫棒"}])
    her.embeddings.awake.clear()
    try:
        reply = her.chat("昨天团子玩了什么", now="2027-01-04T10:00")
    finally:
        her.embeddings.awake.set()
    assert set(reply.recalled[0].why) == {"bm25", "time"}


def test_a_text_that_the_embedder_refuses_holds_back_no_other_vector(her):
    her.embeddings.down = True
    for user in ("first", "second"):
        said = (f"note {n}" for n in range(5))
        her.remember(({"time": "2027-01-01", "role": "user", "text": text} for text in said), user=user)
    her.add_fact("The user is refused", user="first")
    her.remember([{"time": "2027-01-01", "role": "user", "text": "refused"}], user="first")
    embed = her.embeddings.embed_documents

    def choosy(batch):
        if any("refused" in text for text in batch):
            raise ValueError("the content filter refused it")
        return embed(batch)

    her.embeddings.embed_documents, her.embeddings.down = choosy, False
    her.flush()
    assert [her.missing_vectors(user=user) for user in ("first", "second")] == [2, 0]
