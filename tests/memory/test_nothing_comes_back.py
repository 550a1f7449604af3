"""What has ended, or was corrected, removed or forgotten, stays so."""

import pytest

from heartline.errors import ModelError, NotFoundError
from heartline.integrations import memory_tools
from tests.fakes import number_of, states
from tests.formats.samples import moechat_folder
from tests.memory.talk import diary, files_holding, tell, texts

CHENGDU = states("用户住在成都", "我住在成都")
XIAMEN = states("用户住在厦门", "搬到厦门", replacing="成都")
CAT = "用户养了一只叫团子的猫"
MONDAY = "2027-01-04T10:00"


def found(*facts):
    return {"facts": [{"text": text, "quote": quote} for text, quote in facts]}


@pytest.fixture(params=["remove_fact", "forget"])
def drop(request):
    return lambda her, fact: getattr(her, request.param)(fact.id)


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_branch_that_comes_back_yields_to_what_changed_meanwhile(her, by_hand):
    tell(her, "我住在成都", CHENGDU)
    undone = tell(her, "我搬到厦门了", XIAMEN)
    her.undo()
    if by_hand:
        her.correct_fact(her.facts()[0].id, "用户住在北京")
    else:
        tell(her, "我搬到北京了", states("用户住在北京", "搬到北京", replacing="成都"), thread="other")
    her.switch(undone.turn_id)
    assert texts(her.facts()) == ["用户住在北京"]
    her.flush()
    assert texts(her.facts(history=True)) == ["用户住在成都", "用户住在厦门", "用户住在北京"]
    assert texts(her.facts()) == ["用户住在北京"]


def test_a_branch_that_comes_back_yields_to_a_later_repeat(her):
    tell(her, "我住在成都", CHENGDU)
    undone = tell(her, "我搬到厦门了", XIAMEN)
    her.undo()
    tell(her, "我住在成都", thread="other")
    her.switch(undone.turn_id)
    assert texts(her.facts()) == ["用户住在成都"]
    her.undo(thread="other")
    assert texts(her.facts()) == ["用户住在厦门"]


def test_a_branch_is_read_again_against_facts_that_were_learnt_without_it(her):
    undone = tell(her, "我住在成都", states("用户住在成都", "我住在成都", replacing="北京"))
    her.undo()
    tell(her, "我住在北京", states("用户住在北京", "我住在北京", replacing="成都"), thread="other")
    assert "成都" not in her.helper.prompt
    her.switch(undone.turn_id)
    her.flush()
    assert (texts(her.facts()), len(her.facts(history=True))) == (["用户住在北京"], 2)


def test_going_back_with_nothing_learnt_meanwhile_calls_no_model(her):
    her.add_fact("用户是护士")
    first = tell(her, "我住在成都", CHENGDU)
    her.regenerate()
    her.flush()
    her.switch(first.turn_id)
    assert her.backlog().waiting == 0


def test_the_other_half_of_a_fact_that_was_split_goes_its_own_way(her):
    tell(her, "我和妈妈住在成都", states("用户和妈妈住在成都", "和妈妈住在成都"))

    def split(prompt):
        old = {"replaces": [number_of("成都", prompt)]}
        return {
            "facts": [one | old for one in found(("用户住在厦门", "厦门"), ("用户独居", "独居"))["facts"]]
        }

    tell(her, "我到厦门独居了", split)
    undone = tell(her, "我和朋友合租了", states("用户和朋友合租", "合租", replacing="独居"))
    her.undo()
    tell(her, "我搬到北京了", states("用户住在北京", "搬到北京", replacing="厦门"), thread="other")
    her.switch(undone.turn_id)
    her.flush()
    assert texts(her.facts()) == ["用户和朋友合租", "用户住在北京"]


def test_regenerating_an_old_turn_does_not_bring_back_what_ended_in_the_same_second(her):
    tell(her, "我住在成都", states("用户住在成都", "我住在成都", replacing="厦门"), now=MONDAY)
    tell(her, "我搬到厦门了", XIAMEN, thread="other", now=MONDAY)
    her.regenerate()
    her.flush()
    assert (texts(her.facts()), len(her.facts(history=True))) == (["用户住在厦门"], 2)


@pytest.mark.parametrize("worded", ["用户住在成都", "用户家在成都市"])
@pytest.mark.parametrize("again", ["我住在成都，是护士", "我住在成都，是护士呀"])
@pytest.mark.parametrize("correction", [[], ["用户住在绵阳"]])
def test_a_rejected_fact_does_not_come_back_with_its_turn(her, worded, again, correction):
    first = tell(her, "我住在成都，是护士", found(("用户住在成都", "我住在成都"), ("用户是护士", "是护士")))
    if correction:
        her.correct_fact(her.facts()[0].id, *correction)
    else:
        her.remove_fact(her.facts()[0].id)
    tell(her, again, found((worded, "我住在成都"), ("用户是护士", "是护士")), replacing=first.turn_id)
    assert sorted(texts(her.facts())) == [*correction, "用户是护士"]


@pytest.mark.parametrize("remove", [False, True])
def test_an_edit_that_only_takes_out_a_not_changes_the_fact(her, remove):
    first = tell(her, "I don't like tea", states("The user dislikes tea", "don't like tea"))
    if remove:
        her.remove_fact(her.facts()[0].id)
    tell(her, "I like tea", states("The user likes tea", "like tea"), replacing=first.turn_id)
    assert texts(her.facts()) == ["The user likes tea"]


def test_a_removed_fact_leaves_room_for_new_words(her):
    first = tell(her, "我住在成都", CHENGDU)
    her.remove_fact(her.facts()[0].id)
    both = found(("用户住在成都", "我住在成都"), ("用户是护士", "是护士"))
    tell(her, "我住在成都，是护士", both, replacing=first.turn_id)
    assert texts(her.facts()) == ["用户是护士"]
    tell(her, "我住在成都")
    assert texts(her.facts()) == ["用户是护士", "用户住在成都"]


@pytest.mark.parametrize("again", ["周四答辩", "周四答辩呀"])
def test_a_removed_plan_does_not_come_back_with_its_turn(her, again):
    first = tell(her, "周四答辩", {"plans": [{"text": "答辩", "when": "周四"}]}, now=MONDAY)
    her.remove_fact(her.plans()[0].id)
    tell(her, again, {"plans": [{"text": "参加答辩", "when": "周四"}]}, replacing=first.turn_id)
    assert her.plans() == []


def test_a_plan_that_was_asked_about_stays_asked_through_a_regenerate(her):
    tell(her, "周四答辩", {"plans": [{"text": "答辩", "when": "周四"}]}, now=MONDAY)
    assert her.nudge(thread="other", now="2027-01-08T10:00")
    her.regenerate()
    her.flush()
    assert [plan.open for plan in her.plans()] == [False]


def test_a_removed_fact_does_not_come_back_from_a_turn_that_waited(her):
    tell(her, "对，我住在成都", ModelError("down"))
    tell(her, "我住在成都", CHENGDU)
    her.remove_fact(her.facts()[0].id)
    her.reflections["对，我住在成都"] = CHENGDU
    her.flush()
    assert (her.facts(), her.backlog().waiting) == ([], 0)


def test_a_fact_added_by_hand_is_not_doubled_by_a_branch_nor_replaced_by_its_copy(her):
    undone = tell(her, "我住在成都", CHENGDU)
    her.undo()
    added = her.add_fact("用户住在成都")
    her.switch(undone.turn_id)
    assert her.facts() == [added]
    her.remove_fact(added.id)
    her.flush()
    assert her.facts(history=True) == []


def test_a_models_tool_does_not_save_what_was_corrected(her):
    her.correct_fact(her.add_fact("用户住在成都").id, "用户住在绵阳")
    save = next(tool for tool in memory_tools(her) if tool.name == "save_fact")
    assert "corrected" in save.invoke({"fact": "用户住在成都"})
    assert texts(her.facts()) == ["用户住在绵阳"]


def test_an_imported_fact_stays_gone_through_imports_and_extraction(her, drop, tmp_path, home):
    folder = moechat_folder(tmp_path / "moe")
    cheng = her.as_character(her.import_file(folder).character)
    drop(cheng, cheng.facts()[0])
    assert her.import_file(folder).facts == 0
    her.reflections["给团子买了冻干"] = states(CAT, "团子")
    cheng.extract_facts()
    assert cheng.facts(history=True) == []
    cheng.forget(period=("2025-07-04", "2025-07-05"))
    report = her.import_file(folder)
    assert (report.messages, report.facts, files_holding(home, "团子")) == (0, 0, [])


def test_a_fact_that_she_knew_before_the_import_stays_gone_too(her, drop, tmp_path):
    folder = moechat_folder(tmp_path / "moe")
    tell(her, "我的猫叫团子", states(CAT, "团子"))
    assert her.import_file(folder, character="xiaoman", if_exists="keep").facts == 0
    drop(her, her.facts()[0])
    her.import_file(folder, character="xiaoman", if_exists="keep")
    assert her.facts(history=True) == []


def test_removal_travels_with_an_export(her, drop, tmp_path):
    folder = moechat_folder(tmp_path / "moe")
    cheng = her.as_character(her.import_file(folder).character)
    drop(cheng, cheng.facts()[0])
    exported = cheng.export(tmp_path / "a.jsonl")
    assert (exported.facts, CAT in exported.path.read_text()) == (0, False)
    assert [her.import_file(path, user="copy").facts for path in (exported.path, folder)] == [0, 0]

    her.import_file(folder, user="elsewhere")
    her.import_file(cheng.export(tmp_path / "b.jsonl", user="elsewhere").path)
    assert cheng.facts(history=True) == []


def test_an_older_export_brings_back_no_fact(her, drop, tmp_path):
    tell(her, "我住在成都", CHENGDU)
    her.add_fact("用户是护士")
    path = her.export(tmp_path / "a.jsonl").path
    for fact in her.facts():
        drop(her, fact)
    her.import_file(path)
    assert her.facts(history=True) == []


def test_an_older_export_does_not_let_a_forgotten_turn_end_a_fact(her, tmp_path):
    tell(her, "我住在成都", CHENGDU)
    tell(her, "我在厦门有个住处", states("用户住在厦门", "厦门有个住处"))
    move = tell(her, "我搬到厦门了", XIAMEN)
    path = her.export(tmp_path / "a.jsonl").path
    her.forget(move.turn_id)
    her.import_file(path)
    assert texts(her.facts()) == ["用户住在成都", "用户住在厦门"]


def test_dropping_a_correction_makes_nothing_current(her, drop):
    tell(her, "我住在成都", CHENGDU)
    tell(her, "我搬到厦门了", XIAMEN)
    first = her.correct_fact(her.facts()[0].id, "用户住在泉州")
    second = her.correct_fact(first.id, "用户住在漳州")
    assert texts(her.forget(second.id, dry_run=True).facts) == [
        "用户住在厦门",
        "用户住在泉州",
        "用户住在漳州",
    ]
    drop(her, second)
    her.regenerate()
    her.flush()
    assert (her.facts(), texts(her.facts(history=True))) == ([], ["用户住在成都"])
    assert diary(her, "user") == ["我住在成都", "我搬到厦门了"]
    with pytest.raises(NotFoundError):
        drop(her, second)
    tell(her, "我住在成都")
    assert texts(her.facts()) == ["用户住在成都"]


def test_a_forgotten_correction_leaves_neither_words_nor_digest(her, home, tmp_path):
    wrong = her.add_fact("用户家在梧桐路41号", now="2026-03-01")
    her.correct_fact(wrong.id, "用户家在梧桐路47号", now="2026-04-01")
    her.forget(period=("2026-04-01", "2026-04-02"))
    assert (her.facts(history=True), files_holding(home, "梧桐路")) == ([], [])
    assert "digest" not in her.export(tmp_path / "a.jsonl").path.read_text()


def test_forgetting_a_message_takes_the_digest_of_its_removed_fact(her, tmp_path):
    reply = tell(her, "我住在成都", CHENGDU)
    her.remove_fact(her.facts()[0].id)
    assert "digest" in her.export(tmp_path / "a.jsonl").path.read_text()
    her.forget(reply.turn_id)
    assert "digest" not in her.export(tmp_path / "b.jsonl").path.read_text()


@pytest.mark.parametrize(("place", "left"), [(0, "用户住在厦门"), (1, "用户住在成都")])
def test_dropping_either_side_of_a_change_leaves_the_other_current(her, drop, place, left):
    tell(her, "我住在成都", CHENGDU)
    tell(her, "我搬到厦门了", XIAMEN)
    drop(her, her.facts(history=True)[place])
    assert texts(her.facts()) == texts(her.facts(history=True)) == [left]
