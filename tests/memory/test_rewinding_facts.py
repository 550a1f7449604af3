"""Facts and plans where branches, late reflections and the user's own hand meet."""

from heartline.errors import ModelError
from tests.fakes import number_of, states
from tests.memory.talk import tell, texts

CHENGDU = states("用户住在成都", "我住在成都")
XIAMEN = states("用户住在厦门", "搬到厦门", replacing="成都")


def test_regenerating_does_not_undo_a_correction(her):
    tell(her, "我住在成都", CHENGDU)
    her.correct_fact(her.facts()[0].id, "用户住在绵阳")
    her.regenerate()
    her.flush()
    assert texts(her.facts()) == ["用户住在绵阳"]


def test_a_fact_keeps_its_id_and_pin_through_a_regenerate(her):
    tell(her, "我住在成都", CHENGDU)
    pinned = her.pin_fact(her.facts()[0].id)
    her.regenerate()
    her.flush()
    assert [(fact.id, fact.pinned) for fact in her.facts()] == [(pinned.id, True)]


def test_going_back_to_a_branch_does_not_double_a_fact(her):
    undone = tell(her, "我住在成都", CHENGDU)
    her.undo()
    tell(her, "我住在成都", thread="other")
    her.switch(undone.turn_id)
    assert texts(her.facts()) == ["用户住在成都"]


def test_an_old_truth_that_was_undone_can_be_true_again(her):
    tell(her, "我住在成都", CHENGDU)
    tell(her, "我搬到厦门了", XIAMEN, thread="other")
    her.undo()
    tell(her, "我搬回成都了", states("用户住在成都", "搬回成都", replacing="厦门"))
    assert texts(her.facts()) == ["用户住在成都"]


def test_a_repeat_that_closed_a_fact_is_rewound(her):
    tell(her, "我住在成都", CHENGDU)
    tell(her, "我在厦门有个住处", states("用户住在厦门", "厦门有个住处"))
    for rewind in (lambda reply: her.undo(), lambda reply: her.forget(reply.turn_id)):
        reply = tell(her, "我搬到厦门了", XIAMEN)
        assert texts(her.facts()) == ["用户住在厦门"]
        rewind(reply)
        assert texts(her.facts()) == ["用户住在成都", "用户住在厦门"]


def test_a_correction_leaves_the_history_before_it_answerable(her):
    tell(her, "我住在成都", CHENGDU)
    tell(her, "我搬到厦门了", XIAMEN)
    her.correct_fact(her.facts()[0].id, "用户住在泉州")
    her.chat("我以前住在成都还是厦门", thread="new")
    assert '"用户住在成都"' in her.model.note
    assert '"用户住在厦门"' not in her.model.note


def test_a_fact_added_by_hand_outlives_the_turn_that_also_said_it(her):
    tell(her, "我住在成都", CHENGDU)
    her.add_fact("用户住在成都")
    her.undo()
    assert texts(her.facts()) == ["用户住在成都"]


def test_a_late_repeat_does_not_bring_back_what_has_ended_since(her):
    tell(her, "我住在成都", CHENGDU, now="2026-03-02T10:00")
    tell(her, "对，我住在成都", ModelError("down"), now="2026-04-02T10:00")
    tell(her, "我搬到厦门了", XIAMEN, now="2026-06-02T10:00")
    her.reflections["对，我住在成都"] = CHENGDU
    her.flush()
    assert (texts(her.facts()), len(her.facts(history=True))) == (["用户住在厦门"], 2)


PLAN = {"plans": [{"text": "答辩", "when": "周四"}]}
MONDAY = "2027-01-04T10:00"


def test_a_plan_said_in_two_threads_outlives_the_undo_of_one(her):
    tell(her, "周四答辩", PLAN, now=MONDAY)
    tell(her, "周四答辩", thread="other", now=MONDAY)
    her.undo()
    assert texts(her.plans()) == ["答辩"]


def test_a_plan_that_was_called_off_can_be_on_again(her):
    tell(her, "周四答辩", PLAN, now=MONDAY)
    tell(her, "答辩取消了", lambda prompt: {"settled": [number_of("答辩", prompt)]}, now=MONDAY)
    tell(her, "还是周四答辩", PLAN, now="2027-01-05T10:00")
    assert texts(plan for plan in her.plans() if plan.open) == ["答辩"]
