import pytest

from heartline.errors import ModelError
from tests.fakes import number_of
from tests.memory.talk import tell, texts

MONDAY, THURSDAY_NOON, FRIDAY = "2027-01-04T10:00", "2027-01-07T12:30", "2027-01-08T09:00"
ASK = "已经过去了。"


@pytest.fixture
def her(start):
    her = start()
    tell(her, "周四下午答辩", {"plans": [{"text": "答辩", "when": "周四下午"}]}, now=MONDAY)
    return her


def test_code_dates_a_plan(her):
    (plan,) = her.plans()
    assert (f"{plan.start:%m-%d}", f"{plan.end:%m-%d}", plan.open) == ("01-07", "01-07", True)
    assert plan.start.hour >= 12


def test_she_opens_with_a_follow_up_once_and_only_afterwards(her):
    her.model.script = ["答辩怎么样？"]
    assert her.nudge(now=THURSDAY_NOON) is None
    assert her.nudge(user="other", now=FRIDAY) is None
    assert her.nudge(now=FRIDAY) == "答辩怎么样？"
    assert "对方有 3 天没来了" in her.model.note
    assert her.nudge(now=FRIDAY) is None

    her.chat("过了", now=FRIDAY)
    assert "答辩怎么样？" in her.model.prompts[-1][-2].text
    assert ASK not in her.model.note


def test_she_asks_in_her_next_reply_once(her):
    her.chat("早", now=THURSDAY_NOON)
    assert ASK not in her.model.note
    assert '对方的安排："答辩"' in her.model.note
    her.chat("早", now=FRIDAY)
    assert ASK in her.model.note
    her.regenerate()
    assert ASK in her.model.note
    her.chat("吃了吗", now=FRIDAY)
    assert ASK not in her.model.note
    assert her.nudge(now=FRIDAY) is None


def test_she_does_not_ask_what_she_has_been_told(her):
    tell(her, "答辩过了！", lambda prompt: {"settled": [number_of("答辩", prompt)]}, now="2027-01-07T15:00")
    assert her.nudge(now=FRIDAY) is None
    her.undo()
    assert her.nudge(now=FRIDAY)


def test_a_follow_up_that_fails_is_still_due(her):
    her.model.script = [ConnectionError("down")]
    with pytest.raises(ModelError):
        her.nudge(now=FRIDAY)
    assert her.nudge(now=FRIDAY)


def test_a_plan_needs_the_users_own_time_words_and_is_noted_once(her):
    tell(her, "想去看海", {"plans": [{"text": "看海", "when": "2027-01-09"}]}, now=MONDAY)
    tell(her, "昨天看海了", {"plans": [{"text": "看海", "when": "昨天"}]}, now=MONDAY)
    tell(her, "周四要答辩了，紧张", {"plans": [{"text": "论文答辩", "when": "周四"}]}, now=MONDAY)
    tell(her, "周四还要体检", {"plans": [{"text": "体检", "when": "周四"}]}, now=MONDAY)
    assert sorted(texts(her.plans())) == ["体检", "答辩"]
