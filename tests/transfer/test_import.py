from datetime import date, datetime

import pytest

from heartline.characters import load_character
from heartline.errors import InputError, ModelError
from heartline.memory import remembering
from tests.fakes import fake_companion, states
from tests.formats.samples import CSV_LOG, TAVERN_CHAT, WORLD_INFO, ZONE, card, moechat_folder, picture, write


@pytest.fixture
def her():
    with fake_companion() as companion:
        yield companion


def long_log(path, count):
    rows = [
        {"time": 1_700_000_000 + n, "role": ("user", "assistant")[n % 2], "text": f"line {n}"}
        for n in range(count)
    ]
    return write(path, rows)


def test_a_moechat_folder_comes_in_whole(tmp_path, database_url):
    with fake_companion(database_url=database_url) as her:
        report = her.import_file(moechat_folder(tmp_path / "我的 角色"), character="cheng", user="u")
        assert (report.messages, report.facts, report.lore_entries, report.mood) == (8, 1, 2, True)
        assert not her.model.prompts and not her.helper.prompts

        cheng = her.as_character("cheng")
        assert cheng.character.name == "阿澄"
        best = cheng.recall("购置猫粮", user="u")[0]
        assert (best.text, best.said_at) == ("给团子买了冻干", datetime(2025, 7, 4, 12, tzinfo=ZONE))
        assert [(f.text, f.source) for f in cheng.facts(user="u")] == [("用户养了一只叫团子的猫", "import")]
        assert cheng.mood(user="u", now="2025-07-05T08:30").valence == pytest.approx(-0.5)
        assert cheng.recall("冻干") == her.recall("冻干", user="u") == []

        cheng.chat("听雨楼还开吗", user="u", now="2025-07-05T09:00")
        assert "路上小心。" in [message.text for message in her.model.prompts[-1]]
        assert "临河" in her.model.note


def test_extracting_facts_keeps_an_imported_summary(her, tmp_path):
    her.reflections["给团子买了冻干"] = {"summary": "另一种说法"}
    cheng = her.as_character(her.import_file(moechat_folder(tmp_path / "moe")).character)
    cheng.extract_facts()
    assert len(her.helper.prompts) == 4
    assert cheng.recall("给团子买了冻干")[0].summary == "用户购置猫粮"


def test_a_second_run_changes_nothing(her, tmp_path):
    sources = [
        moechat_folder(tmp_path / "moe"),
        write(tmp_path / "w.json", WORLD_INFO),
        write(tmp_path / "a.csv", CSV_LOG),
        write(tmp_path / "a.jsonl", TAVERN_CHAT),
    ]
    for name in ("first.jsonl", "second.jsonl"):
        reports = [her.import_file(source, character="cheng") for source in sources]
        her.as_character("cheng").export(tmp_path / name)
    assert (tmp_path / "first.jsonl").read_bytes() == (tmp_path / "second.jsonl").read_bytes()
    assert [(r.messages, r.facts, r.lore_entries, r.mood) for r in reports] == [(0, 0, 0, False)] * 4
    assert [r.already_there for r in reports] == [9, 0, 2, 3]


def test_corrections_and_forgetting_outlast_a_second_run(her, tmp_path):
    folder = moechat_folder(tmp_path / "moe")
    cheng = her.as_character(her.import_file(folder).character)
    cheng.correct_fact(cheng.facts()[0].id, "用户养了两只猫")
    cheng.forget(cheng.recall("游泳")[0].id)
    her.import_file(folder)
    assert [fact.text for fact in cheng.facts()] == ["用户养了两只猫"]
    assert cheng.recall("游泳") == []


def test_a_dry_run_tells_the_same_and_writes_nothing(her, tmp_path, home):
    folder = moechat_folder(tmp_path / "moe")
    planned = her.import_file(folder, dry_run=True)
    assert not home.exists() and not her.embeddings.texts
    assert planned == her.import_file(folder)
    assert her.import_file(folder, dry_run=True) == her.import_file(folder)


def test_time_words_count_from_the_old_message(her, tmp_path):
    report = her.import_file(write(tmp_path / "chat.jsonl", TAVERN_CHAT))
    assert (report.character, report.character_was) == ("ada-quill", "created")
    memory = her.as_character("ada-quill").recall("爬山", now="2027-01-04")[0]
    assert memory.happened[0].start.date() == date(2025, 4, 8)


def test_a_log_finds_the_character_of_that_name(her, tmp_path):
    her.import_file(write(tmp_path / "a.png", picture(chara=card())), character="ada")
    assert her.import_file(write(tmp_path / "chat.jsonl", TAVERN_CHAT)).character == "ada"
    assert her.import_file(write(tmp_path / "a.csv", CSV_LOG)).character == "xiaoman"


def test_an_interrupted_import_goes_on(her, tmp_path, monkeypatch):
    monkeypatch.setattr(remembering, "BATCH", 5)
    log, seen = long_log(tmp_path / "a.jsonl", 30), []

    def interrupt(done, total):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        her.import_file(log, progress=interrupt)
    report = her.import_file(log, progress=lambda *step: seen.append(step))
    assert (report.messages, report.already_there, seen) == (20, 10, [(0, 20), (10, 20), (20, 20)])
    assert [memory.text for memory in her.diary("2023-01-01", None)] == [f"line {n}" for n in range(30)]


def test_it_is_searchable_with_the_embedder_down(her, tmp_path):
    her.embeddings.down = True
    her.import_file(write(tmp_path / "a.csv", CSV_LOG))
    assert her.recall("爬山")[0].text == "前天去爬山了, 很累"


def test_an_overlong_or_unstorable_message_does_not_stop_the_rest(her, tmp_path):
    rows = [{"time": "2025-01-01", "role": "user", "text": text} for text in ("x" * 200_001, "a\0b")]
    report = her.import_file(write(tmp_path / "a.jsonl", rows))
    assert report.messages == 1 and "line 1: the text has 200,001" in report.skipped[0]


def test_a_character_is_never_silently_overwritten(her, tmp_path, home):
    her.import_file(write(tmp_path / "a.json", card()))
    changed = write(tmp_path / "b.json", card(first_mes="New."))
    for character in (None, "wren"):
        with pytest.raises(InputError, match="already a character"):
            her.import_file(changed, character=character)
    assert her.import_file(changed, if_exists="keep").character_was == "unchanged"
    assert load_character("ada-quill", home).greeting == "Come in, User."
    assert her.import_file(changed, if_exists="replace").character_was == "replaced"
    assert load_character("ada-quill", home).greeting == "New."
    assert load_character(home / "replaced" / "ada-quill-1", home).greeting == "Come in, User."


def test_a_lorebook_joins_a_bundled_character(her, tmp_path, home):
    her.import_file(write(tmp_path / "门派.json", WORLD_INFO))
    her.chat("我想去青岚宗看看，带上浆糊")
    assert all(text in her.model.note for text in ("掌门是白鹤", "白鹤怕水", "十三斤"))
    assert her.character.folder == home / "characters" / "xiaoman"
    with pytest.raises(InputError, match="another world book"):
        her.import_file(write(tmp_path / "门派.yaml", "青岚宗: 已解散。"))


@pytest.mark.parametrize("fields", [{"description": {"a": 1}}, {"name": "x" * 101}])
def test_a_card_that_could_not_be_loaded_leaves_nothing(her, tmp_path, home, fields):
    with pytest.raises(InputError, match=r"a\.json"):
        her.import_file(write(tmp_path / "a.json", card(**fields)))
    assert not home.exists()


def test_names_never_become_paths(her, tmp_path, home):
    path = write(tmp_path / "a.json", card(name="../../x"))
    with pytest.raises(InputError, match="cannot be used as a name"):
        her.import_file(path, character="../x")
    assert her.import_file(path).character == "x"
    assert (home / "characters" / "x").is_dir()


def test_extracting_facts_is_counted_and_resumable(tmp_path):
    def interrupt():
        raise KeyboardInterrupt

    with fake_companion() as her:
        her.import_file(long_log(tmp_path / "a.jsonl", 6))
        her.import_file(long_log(tmp_path / "a.jsonl", 6), user="other")
        her.queue_unread(user="other")
        assert her.queue_unread(dry_run=True) == 3
        with pytest.raises(KeyboardInterrupt):
            her.extract_facts(progress=interrupt)
    assert len(her.helper.prompts) == 1
    with fake_companion(reflections={"line 4": states("The user wrote line 4.", "line 4")}) as her:
        assert her.queue_unread(dry_run=True) == 2
        her.extract_facts()
        assert [fact.text for fact in her.facts()] == ["The user wrote line 4."]
        assert (len(her.helper.prompts), her.queue_unread(dry_run=True)) == (2, 0)


def test_extraction_gives_up_on_a_dead_model_and_is_not_blocked_by_bad_turns(her, tmp_path):
    her.import_file(long_log(tmp_path / "a.jsonl", 16))
    her.reflections.update({f"line {n}": ConnectionError("refused") for n in range(0, 10, 2)})
    with pytest.raises(ModelError, match="5 failures in a row"):
        her.extract_facts()
    assert her.queue_unread(dry_run=True) == 8
    with pytest.raises(ModelError):
        her.extract_facts()
    assert her.queue_unread(dry_run=True) == 5
