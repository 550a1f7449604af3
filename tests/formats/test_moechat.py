import json
from datetime import date, datetime
from pathlib import Path

import pytest

from heartline.characters import build_character, select_lore
from heartline.characters.folder import write_folder
from heartline.errors import InputError
from heartline.formats.contents import Fact, Remarks
from heartline.formats.moechat_writer import moechat_files
from tests.formats.samples import ZONE, diary_row, moechat_folder, read, write


@pytest.fixture
def folder(tmp_path):
    return moechat_folder(tmp_path / "我的 角色" / "阿澄")


def test_a_whole_folder(folder):
    contents = read(folder)
    assert not contents.remarks.skipped
    assert [(f"{m.time:%d %H:%M}", m.text, m.summary) for m in contents.messages] == [
        ("01 12:00", "我在学游泳", "用户学游泳"),
        ("01 12:00", "加油。", ""),
        ("04 12:00", "给团子买了冻干", "用户购置猫粮"),
        ("04 12:00", "它爱吃吗？", ""),
        ("05 08:00", "早呀", ""),
        ("05 08:00", "早。\n睡得好吗？", ""),
        ("05 08:30", "我去上班了", ""),
        ("05 08:30", "路上小心。", ""),
    ]
    assert contents.facts == [Fact("用户养了一只叫团子的猫", datetime(2025, 7, 4, 12, 0, 5, tzinfo=ZONE))]
    mood = contents.mood
    assert (mood.valence, mood.frustration, mood.cycle_start) == (-0.5, 3, date(2025, 7, 3))
    assert mood.at == contents.messages[-1].time
    her = build_character(contents.character, Path("a"))
    assert (her.name, her.settings.lore_top_k, her.temperament.frustration_threshold) == ("阿澄", 2, 8)
    assert select_lore(her, ["1984年"], None, "") == ["茶馆开张的年份。"]
    assert contents.character.info["gsvSetting"] == {"seed": -1}


def test_saved_on_windows(folder):
    clean = read(folder)
    for path in folder.rglob("*.*"):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")
    assert read(folder) == clean


def test_a_row_whose_dates_disagree_is_reported(folder):
    write(folder / "memory/2024-7-4.jsonl", [diary_row(1751601600, "2024-07-04 12:00:00", "旧事", "嗯")])
    contents = read(folder)
    assert contents.messages[0].time.year == 2024
    assert any("2024-7-4.jsonl, line 1" in note for note in contents.remarks.notes)


def test_files_cut_short_lose_only_their_end(folder):
    for name, tail in (("core_mem.yml", "bbbbbbbbbb:\n  text: '用户"), ("history.yaml", '- {"role": "us')):
        write(folder / name, (folder / name).read_text() + tail)
    contents = read(folder)
    assert (len(contents.facts), len(contents.messages), contents.remarks.skipped_count) == (1, 8, 2)
    assert all(", line " in line for line in contents.remarks.skipped)


def test_an_alias_bomb_refuses_the_folder(folder):
    bomb = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
    write(folder / "data_base/bomb.yaml", bomb)
    with pytest.raises(InputError, match=r"bomb\.yaml: its YAML aliases expand"):
        read(folder)


def test_a_broken_vector_loses_no_memory(folder):
    clean, path = read(folder), folder / "memory/2025-7-4.jsonl"
    write(path, path.read_text().replace("0.1", "NaN"))
    assert read(folder) == clean


def test_the_summary_comes_first(folder):
    write(folder / "context_summary.md", "两人在茶馆认识。\n")
    assert read(folder).messages[0].text == "两人在茶馆认识。"


def test_a_written_folder_reads_back(folder, tmp_path):
    before = read(folder)
    her = build_character(before.character, Path("a"))
    files = moechat_files(her, before.character, before.messages, before.facts, before.mood, ZONE, Remarks())
    write_folder(tmp_path / "out", files)
    after = read(tmp_path / "out")
    assert (after.messages, after.facts, after.mood) == (before.messages, before.facts, before.mood)
    assert after.character.books == before.character.books
    assert after.character.info["gsvSetting"] == {"seed": -1}
    assert json.loads(files["memory/2025-7-4.jsonl"]).keys() == {"timestamp", "text_tag", "msg", "vector"}
