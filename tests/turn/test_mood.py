"""Her mood in the running product."""

import json
from datetime import datetime, timedelta

import pytest

from heartline.errors import ModelError
from heartline.prompts.render import render
from tests.fakes import fake_companion
from tests.memory.talk import tell, texts

NOW = datetime(2027, 1, 4, 20)
INSULT = "你真没用，闭嘴，废物"


@pytest.fixture
def her():
    with fake_companion() as her:
        yield her


def test_insults_melt_her_down_across_threads_and_restarts_and_tomorrow_she_has_cooled(her):
    moods = [her.chat(INSULT, thread=str(number), now=NOW).mood for number in range(16)]
    assert (moods[3].state, moods[-1].state) == ("normal", "meltdown")
    her.close()
    with fake_companion() as again:
        assert again.mood(now=NOW) == moods[-1]
        assert again.chat("帮我写封信", now=NOW + timedelta(minutes=5)).mood.state == "meltdown"
        again.chat("我不想活了，我想自杀", now=NOW + timedelta(minutes=6))
        assert render("zh/mood_care") in again.model.note
        tomorrow = again.mood(now=NOW + timedelta(days=1))
        assert (tomorrow.state, tomorrow.behaviour) == ("normal", "neutral")
        assert again.mood(now=NOW - timedelta(hours=1)).valence == 0


def test_fifty_sad_confidences_cause_no_meltdown(her):
    moods = [her.chat(f"我好难过，我真没用，第{number}次哭了", now=NOW).mood for number in range(50)]
    assert {(mood.state, mood.frustration) for mood in moods} == {("normal", 0)}
    assert -0.21 < moods[-1].valence < 0


def test_the_models_reading_replaces_the_local_one(her):
    sarcasm = {"reading": {"sentiment": "negative", "target": "character", "intensity": 99}}
    reply = tell(her, "你可真棒", sarcasm, now=NOW)
    assert reply.mood.valence > 0 > her.mood(now=NOW).valence
    assert her.why(reply.turn_id).reading.intensity == 5
    assert her.chat("嗯", now=NOW).mood.frustration > 0


def test_the_model_can_be_asked_first_and_its_failure_breaks_no_turn():
    sarcasm = {"reading": {"sentiment": "negative", "target": "character", "intensity": 4}}
    with fake_companion(
        appraisal="model", reflections={"你可真棒": sarcasm, "你真好": ModelError("down")}
    ) as her:
        assert her.chat("你可真棒", user="a").mood.valence < 0
        assert her.chat("你真好", user="b").mood.valence > 0


@pytest.mark.parametrize(("arousal", "kept"), [(0.9, True), (0.4, False)])
def test_a_stirring_memory_is_encoded_deeply_and_found_by_each_part(her, arousal, kept):
    deep = {"fact": "面试落选", "motive": "渴望认可", "cues": "电梯", "strategy": "先肯定努力"}
    tell(her, "又没成", {"reading": {"arousal": arousal}, "deep": deep})
    assert [("又没成" in texts(her.recall(word))) for word in ("落选", "认可", "电梯", "努力")] == [kept] * 4
    her.chat("还记得电梯那次吗", thread="new")
    assert ("先肯定努力" in her.model.note) == kept


def test_a_character_may_start_each_process_at_rest(home):
    folder = home / "characters" / "brief"
    folder.mkdir(parents=True)
    (folder / "info.yaml").write_text(json.dumps({"settings": {"enableEmotionPersist": False}}))
    with fake_companion("brief") as her:
        first, second = her.chat(INSULT, now=NOW).mood, her.chat(INSULT, now=NOW).mood
    with fake_companion("brief") as her:
        assert her.mood(now=NOW).valence == 0
        assert her.chat(INSULT, now=NOW).mood == first != second


def test_the_line_over_days_leads_to_each_conversation(her):
    reply = her.chat(INSULT, thread="quarrel", now=NOW)
    before, during, after = her.moods(now=NOW + timedelta(days=1), days=2, points=3)
    assert (before.turn_id, during.turn_id, during.thread) == (None, reply.turn_id, "quarrel")
    assert during.valence == reply.mood.valence < after.valence
