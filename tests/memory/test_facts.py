import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from heartline.errors import InputError, ModelError, NotFoundError
from tests.fakes import fake_companion, number_of, states
from tests.memory.talk import tell, texts

CHENGDU = states("用户住在成都", "我住在成都")
XIAMEN = states("用户住在厦门", "搬到厦门", replacing="成都")


def test_a_new_fact_closes_the_old_one_which_stays_answerable(her):
    tell(her, "我住在成都", CHENGDU, now="2026-03-02T10:00")
    tell(her, "我搬到厦门了", XIAMEN, now="2026-06-02T10:00")

    assert texts(her.facts()) == ["用户住在厦门"]
    old, new = her.facts(history=True)
    assert (old.since.month, old.until, new.until) == (3, new.since, None)
    reply = her.chat("我以前住哪", thread="later", now="2026-09-01T10:00")
    assert "我住在成都" in texts(reply.recalled)
    assert '"用户住在成都"（2026-03-02 到 2026-06-02' in her.model.note


def test_a_repeat_adds_nothing_and_a_reversal_leaves_one_fact(her):
    tell(her, "我爱喝豆浆", states("用户爱喝豆浆", "我爱喝豆浆"))
    tell(her, "我爱喝豆浆", states("用户爱喝豆浆。", "我爱喝豆浆"))
    reworded = {"text": "用户很喜欢豆浆", "quote": "豆浆真好喝"}
    tell(her, "豆浆真好喝", lambda prompt: {"facts": [reworded | {"repeats": number_of("豆浆", prompt)}]})
    assert texts(her.facts(history=True)) == ["用户爱喝豆浆"]

    tell(her, "我现在不喝豆浆了", states("用户不再喝豆浆", "不喝豆浆了", replacing="豆浆"))
    assert texts(her.facts()) == ["用户不再喝豆浆"]


def test_a_fact_that_replaces_itself_stays(her):
    tell(her, "我住在成都", CHENGDU)
    tell(her, "我还是住在成都", states("用户住在成都", "住在成都", replacing="成都"))
    assert texts(her.facts()) == ["用户住在成都"]


def test_a_fact_must_point_to_the_users_words(her):
    her.model.answer = lambda messages: "我今天去看了我的蜜蜂。你的仓鼠呢？"
    tell(her, "我养了一只仓鼠", states("用户养了一只仓鼠", "养了一只仓鼠"))
    junk = [
        {"text": "用户养蜜蜂", "quote": "我的蜜蜂"},
        {"text": "用户养蜜蜂", "quote": "天气不错"},
        {"text": "用户有仓鼠"},
    ]
    for _ in range(5):
        tell(her, "天气不错", {"facts": junk})
    assert texts(her.facts(history=True)) == ["用户养了一只仓鼠"]


def test_a_date_that_the_model_made_up_is_not_stored(her):
    found = {
        "summary": "2023年5月1日，用户去爬山",
        "facts": [{"text": "用户昨天开始爱爬山", "quote": "爬山"}],
    }
    tell(her, "去爬山了，好开心", found)
    (memory,) = [memory for memory in her.recall("爬山") if memory.role == "user"]
    assert (memory.summary, memory.happened) == ("用户去爬山", [])
    assert texts(her.facts()) == ["用户开始爱爬山"]


def test_among_two_thousand_facts_the_related_one_is_shown_and_closed():
    with fake_companion() as her:
        for start in range(0, 2000, 20):
            things = [f"item{number}" for number in range(start, start + 20)]
            owned = [{"text": f"The user owns {thing}", "quote": thing} for thing in things]
            tell(her, " ".join(things), {"facts": owned})
            if start == 1000:
                tell(her, "我住在成都", CHENGDU)
        tell(her, "我搬到厦门住了", states("用户住在厦门", "搬到厦门", replacing="成都"))

        assert her.helper.prompt.count('. "') <= 30
        assert len(her.facts()) == 2001
        assert [text for text in texts(her.facts()) if "住" in text] == ["用户住在厦门"]


def test_a_late_reflection_does_not_bring_back_an_older_truth(her):
    tell(her, "我住在成都", ModelError("down"), now="2026-03-02T10:00")
    tell(her, "我搬到厦门了", states("用户住在厦门", "搬到厦门"), now="2026-06-02T10:00")
    her.reflections["我住在成都"] = states("用户住在成都", "我住在成都", replacing="厦门")
    her.flush()
    assert texts(her.facts()) == ["用户住在厦门"]
    assert len(her.facts(history=True)) == 2


def test_a_model_never_undoes_a_correction(her):
    tell(her, "我住在成都", CHENGDU)
    her.correct_fact(her.facts()[0].id, "用户住在绵阳")
    tell(her, "我说过我住在成都", states("用户住在成都", "住在成都"))
    tell(her, "成都附近吧", states("用户住在成都附近", "成都附近", replacing="绵阳"))

    assert [(fact.text, fact.source) for fact in her.facts()] == [("用户住在绵阳", "user")]
    her.chat("我住在哪", thread="new")
    assert '"用户住在成都"' not in her.model.note


def test_facts_are_added_pinned_and_removed_by_hand(her):
    for number in range(20):
        her.add_fact(f"The user owns item{number}")
    middle = her.facts()[8]
    assert her.add_fact("the user owns ITEM8.") == middle
    her.chat("good evening")
    assert "item8" not in her.model.note

    assert her.pin_fact(middle.id).pinned
    her.chat("good evening again")
    assert "item8" in her.model.note
    her.remove_fact(middle.id)
    assert len(her.facts(history=True)) == 19
    with pytest.raises(NotFoundError):
        her.pin_fact(middle.id)
    with pytest.raises(InputError, match="empty"):
        her.add_fact(" ")


def test_removing_a_correction_does_not_bring_back_what_it_corrected(her):
    tell(her, "我住在成都", CHENGDU)
    her.remove_fact(her.correct_fact(her.facts()[0].id, "用户住在绵阳").id)
    assert her.facts(history=True) == []


def test_removing_a_wrong_fact_restores_the_one_that_it_closed(her):
    tell(her, "我住在成都", CHENGDU)
    tell(her, "我想搬到厦门", XIAMEN)
    her.remove_fact(her.facts()[0].id)
    assert texts(her.facts()) == ["用户住在成都"]


def test_forgetting_the_middle_of_three_leaves_one_current(her):
    tell(her, "我住在成都", CHENGDU)
    middle = tell(her, "我搬到厦门了", XIAMEN)
    tell(her, "我搬到北京了", states("用户住在北京", "搬到北京", replacing="厦门"))
    her.forget(middle.turn_id)
    assert texts(her.facts()) == ["用户住在北京"]


KEYS = [
    "reading",
    "summary",
    "facts",
    "plans",
    "settled",
    "deep",
    "text",
    "quote",
    "replaces",
    "when",
    "motive",
]
JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.sampled_from(["猫", "明天", "\0", "\ud800", ""]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=5),
)


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.dictionaries(st.sampled_from(KEYS), JSON))
def test_no_json_from_a_model_breaks_reflection(her, answer):
    tell(her, "明天带猫去打针", answer)
    assert her.backlog().waiting == 0


def test_reflection_keeps_a_summary_that_was_imported(her):
    her.remember([{"time": "2027-01-01", "role": "user", "text": "我住在成都", "summary": "说起住处"}])
    her.reflections["我住在成都"] = {"summary": "用户谈到成都"}
    her.queue_unread()
    her.flush()
    assert (her.backlog().waiting, her.recall("成都")[0].summary) == (0, "说起住处")
