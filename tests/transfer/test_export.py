import json
import stat
from datetime import datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from heartline.errors import InputError
from tests.fakes import fake_companion, states
from tests.formats.samples import moechat_folder, write

NOW = "2026-06-10T12:00"
REFLECTIONS = {
    "我住在成都": states("用户住在成都", "我住在成都"),
    "我搬到厦门了": states("用户住在厦门", "我搬到厦门了", replacing="成都"),
    "门牌是梧桐路47号": states("用户的门牌是梧桐路47号", "梧桐路47号"),
    "明天去拔牙": {
        "summary": "用户预约拔牙",
        "plans": [{"text": "用户去拔牙", "when": "明天", "quote": "明天去拔牙"}],
    },
    "这句还没整理": ConnectionError("down"),
}


def live(her):
    """A history with branches, threads, changed facts, a plan, an alias and something forgotten."""
    her.reflections.update(REFLECTIONS)
    for day, text in enumerate([*REFLECTIONS, "你真没用", "昨天和团子玩了毛线球"], 1):
        her.chat(text, now=f"2026-06-0{day}T20:00")
        her.flush()
    her.regenerate()
    her.chat("团子和成都", thread="other", now="2026-06-09T20:00")
    her.chat("撤回这句", thread="other", now="2026-06-09T20:01")
    her.undo(thread="other")
    her.flush()
    her.pin_fact(her.add_fact("用户对花生过敏", now=NOW).id)
    her.alias("老地方", her.recall("厦门", now=NOW)[0].id)
    her.forget(her.recall("梧桐路", now=NOW)[0].id)


def seen(her):
    questions = ("团子", "老地方", "6月6日我干嘛了", "预约拔牙", "梧桐路", "撤回")
    return (
        [her.recall(question, now=NOW) for question in questions],
        her.facts(history=True),
        her.plans(),
        her.mood(now=NOW),
        [her.history(thread=thread.name) for thread in her.threads()],
        [her.why(turn.id) for turn in her.history()],
        her.backlog().waiting,
    )


@pytest.fixture
def her():
    with fake_companion() as companion:
        live(companion)
        yield companion


@pytest.fixture
def copy(tmp_path):
    with fake_companion(home=tmp_path / "empty") as companion:
        yield companion


def test_export_import_export_is_identical(her, tmp_path, database_url):
    first = her.export(tmp_path / "a.jsonl").path
    assert her.plans() and "梧桐路" not in first.read_text()
    assert stat.S_IMODE(first.stat().st_mode) == 0o600
    with fake_companion(home=tmp_path / "empty", database_url=database_url) as copy:
        planned, report = copy.import_file(first, dry_run=True), copy.import_file(first)
        assert planned == report and not report.skipped and not copy.helper.prompts
        assert seen(copy) == seen(her)
        again = copy.import_file(first)
        assert (again.messages, again.facts, again.aliases, again.mood) == (0, 0, 0, False)
        assert copy.export(tmp_path / "b.jsonl").path.read_bytes() == first.read_bytes()

        for one in (her, copy):
            one.switch(one.history()[-1].versions[0])
        assert seen(copy) == seen(her)


def test_an_imported_character_travels_with_her_memory(copy, tmp_path):
    with fake_companion() as her:
        her.import_file(moechat_folder(tmp_path / "moe"), character="cheng", user="u")
        first = her.as_character("cheng").export(tmp_path / "a.jsonl", user="u").path
    assert copy.import_file(first, user="u").character_was == "created"
    second = copy.as_character("cheng").export(tmp_path / "b.jsonl", user="u").path
    assert second.read_bytes() == first.read_bytes()


def test_a_later_export_adds_what_is_new(her, copy, tmp_path):
    copy.import_file(her.export(tmp_path / "a.jsonl").path)
    her.reflections["我搬到大理了"] = states("用户住在大理", "我搬到大理了", replacing="厦门")
    her.chat("我搬到大理了", now=NOW)
    her.flush()
    assert copy.import_file(her.export(tmp_path / "b.jsonl").path).messages == 2
    assert seen(copy) == seen(her)


def test_an_older_export_undoes_no_forgetting(her, tmp_path):
    path = her.export(tmp_path / "a.jsonl").path
    her.forget(her.recall("厦门", now=NOW)[0].id)
    her.import_file(path)
    assert "厦门" not in her.export(tmp_path / "b.jsonl").path.read_text()


def test_a_thread_in_use_and_a_later_mood_are_left_alone(her, copy, tmp_path):
    copy.chat("你真好", now=NOW)
    history, mood = copy.history(), copy.mood(now=NOW)
    copy.import_file(her.export(tmp_path / "a.jsonl").path)
    assert (copy.history(), copy.mood(now=NOW)) == (history, mood)
    assert [t.id for t in copy.history(thread="default-imported-1")] == [t.id for t in her.history()]


def test_a_damaged_export_gives_up_only_its_bad_lines(her, copy, tmp_path):
    lines = her.export(tmp_path / "a.jsonl").path.read_text().splitlines()
    lines[3] = lines[3][:50]
    report = copy.import_file(write(tmp_path / "b.jsonl", "\ufeff" + "\r\n\r\n".join(lines[:-1])))
    assert "line 7" in report.skipped[0] and "cut short" in report.skipped[1]
    left = len(her.history()) - 1
    assert len([copy.undo() for _ in range(left)]) == left and copy.history() == []


def test_a_newer_format_is_refused(copy, tmp_path):
    header = {"type": "heartline", "version": 2, "character": "a", "user": "u"}
    with pytest.raises(InputError, match="newer Heartline"):
        copy.import_file(write(tmp_path / "a.jsonl", [header]))


def test_the_diary_reads_as_text(her, tmp_path):
    her.chat("# 标题 <script> ![x](y)\n- 列表", now=NOW)
    text = her.export(tmp_path / "diary.md").path.read_text()
    assert "## 2026-06-02 周二\n\n**20:00 用户**: 我搬到厦门了" in text
    assert "- 用户住在厦门 (2026-06-02)" in text and "> 用户预约拔牙" in text
    assert "\\# 标题 \\<script\\> !\\[x\\](y)  \n\\- 列表" in text
    assert "撤回这句" not in text and "梧桐路" not in text


def test_a_moechat_export_comes_back(her, copy, tmp_path):
    folder = her.export(tmp_path / "小满", format="moechat").path
    assert json.loads((folder / "emotion_state.json").read_text())["character_state"] == "正常"
    copy.import_file(folder, character="back")
    back = copy.as_character("back")
    assert [(m.said_at, m.text) for m in back.diary("2026-01-01", NOW)] == [
        (m.said_at, m.text) for m in her.diary("2026-01-01", NOW)
    ]
    assert [fact.text for fact in back.facts()] == [fact.text for fact in her.facts()]


def test_nothing_is_overwritten_unasked(copy, tmp_path):
    path = write(tmp_path / "a.png", "mine")
    for target, kind in ((path, None), (tmp_path, "moechat")):
        with pytest.raises(InputError, match="already exists"):
            copy.export(target, format=kind)
    with pytest.raises(InputError, match="Cannot write"):
        copy.export(tmp_path / "missing" / "a.md")
    assert path.read_text() == "mine"
    assert copy.export(path, overwrite=True).path.read_bytes().startswith(b"\x89PNG")


texts = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), min_size=1).filter(
    str.strip
)
times = st.datetimes(datetime(1990, 1, 1), datetime(1990, 1, 1) + timedelta(days=20_000))
messages = st.fixed_dictionaries(
    {"time": times, "role": st.sampled_from(["user", "assistant"]), "text": texts}
)


@pytest.mark.parametrize("zone", ["Asia/Shanghai", "America/Los_Angeles"])
@pytest.mark.parametrize(
    ("text", "years"),
    [
        ("两千年前的人吃什么", []),
        ("二世纪的事", []),
        ("2025年前 and 2025 years ago", [2025]),
        ("Who lived here in 1850?", []),
        ("It has stood since 1850", [1899]),
        ("我7973年后去拔牙", []),
    ],
)
def test_talk_of_distant_times_is_kept_and_exported(tmp_path, zone, text, years):
    plan = {"plans": [{"text": text, "when": text, "quote": text}]}
    with fake_companion(home=tmp_path / "a", timezone=zone, reflections={text: plan}) as her:
        her.remember([{"time": "1900-01-01T00:00", "role": "user", "text": "a spreadsheet's first day"}])
        reply = her.chat(text, now=NOW)
        her.flush()
        assert [span.start.year for span in her.why(reply.turn_id).spans] == years
        diary, plans = her.diary("1900-01-01", "2100-01-01"), her.plans()
        file = her.export(tmp_path / "a.jsonl").path
    with fake_companion(home=tmp_path / "b", timezone=zone) as copy:
        copy.import_file(file)
        assert len(diary) == 3 and copy.diary("1900-01-01", "2100-01-01") == diary
        assert copy.plans() == plans


@settings(max_examples=10)
@given(st.lists(messages, max_size=6))
def test_any_messages_survive_the_round_trip(tmp_path_factory, said):
    folder = tmp_path_factory.mktemp("trip")
    with fake_companion(home=folder / "a") as her, fake_companion(home=folder / "b") as copy:
        her.remember(said)
        first = her.export(folder / "a.jsonl").path
        copy.import_file(first)
        assert copy.export(folder / "b.jsonl").path.read_bytes() == first.read_bytes()
        assert copy.diary("1980-01-01", "2100-01-01") == her.diary("1980-01-01", "2100-01-01")
