import re
import shutil
import socket
import sqlite3
import stat
from contextlib import closing
from datetime import datetime, timedelta
from importlib.metadata import version

import pytest

from heartline import Companion
from heartline.models.gguf_files import TINY_MODEL, find_gguf
from heartline.settings import load_settings
from tests.endpoint import Fault, MockEndpoint
from tests.models.hub import mock_hub

KEY = "sk-very-secret-key"


@pytest.fixture
def diary(her):
    texts = ["我的银行卡密码是六个八", "周末带团子去打疫苗", "再说一遍，银行卡密码是六个八"]
    her.remember(
        {"id": f"m{day}", "time": f"2024-03-0{day}T12:00", "role": "user", "text": text}
        for day, text in enumerate(texts, 1)
    )
    return lambda: [memory.id for memory in her.diary("2024-01-01", "2025-01-01")]


def test_recall_shows_ids_dates_and_routes(heartline, diary):
    about, text = heartline("recall", "团子", "疫苗", "-n", 1).out.splitlines()[:2]
    assert about.startswith("m2  2024-03-02 12:00  字词 (bm25) #1")
    assert text == "    你：周末带团子去打疫苗"
    assert heartline("recall", "团子", "--user", "other").out == ""


def test_topics(heartline, her):
    her.remember(
        {"id": f"m{day}", "time": f"2024-03-{day}T12:00", "role": "user", "text": f"团子又去打疫苗了{day}"}
        for day in range(10, 30)
    )
    (topic, *_), out = her.topics(), heartline("topics").out
    assert out.startswith(f"{'█' * 12} {topic.words[0]}")
    assert f"{topic.count} 条消息" in out


def test_alias(heartline, her, diary):
    heartline("alias", "小针", "m2")
    assert heartline("recall", "小针").out.startswith("m2 ")
    assert heartline("alias").out.startswith("小针\nm2 ")
    assert "--remove" in heartline("alias", "小针").error
    heartline("alias", "小针", "--remove")
    assert her.aliases() == {}


def test_facts(heartline, her):
    old = heartline("facts", "add", "用户住在北京", "--user", "u").out.split()[0]
    new = heartline("facts", "--user", "u", "correct", old, "用户住在上海").out.split()[0]
    assert "置顶" in heartline("facts", "pin", new, "-u", "u").out
    assert "北京" not in heartline("facts", "-u", "u").out
    assert "北京" in heartline("facts", "history", "-u", "u").out
    assert heartline("facts", "list").out == ""
    heartline("facts", "unpin", new, "-u", "u")
    assert [(fact.text, fact.pinned) for fact in her.facts(user="u")] == [("用户住在上海", False)]
    out = heartline("facts", "remove", new, "-u", "u").out
    assert all(fact.id == old and old in out for fact in her.facts(user="u"))


def test_undo_and_redo(heartline, her):
    her.chat("你好", thread="t")
    turn_id = heartline("undo", "--thread", "t").out.split()[0]
    assert her.history(thread="t") == []
    heartline("redo", turn_id)
    assert len(her.history(thread="t")) == 1


def test_mood_plots_a_fall_where_it_happened(heartline, endpoint, her):
    flat = heartline("mood").out
    insult = {"sentiment": "negative", "intensity": 5, "target": "character", "arousal_impact": 4}
    endpoint.json_answer = {"reading": insult}
    for minute in range(20):
        her.chat("你真没用", now=datetime.now(her.zone) - timedelta(hours=12, minutes=-minute))
    her.flush()
    fallen = heartline("mood", "--days", 1).out

    def bottom(out):
        return next(line for line in out.splitlines() if line.startswith(" -1 ┤"))[5:]

    assert bottom(flat) == ""
    assert 30 < len(bottom(fallen)) - len(bottom(fallen).lstrip()) < 55
    assert "─!" in fallen


@pytest.mark.parametrize(
    ("arguments", "typed", "left"),
    [
        (["m1"], "n\n", ["m1", "m2", "m3"]),
        (["m1"], "", ["m1", "m2", "m3"]),
        (["m1"], "y\n", ["m2", "m3"]),
        (["m1"], "Y\r\nyes\r\n", ["m2"]),
        (["m1", "--yes"], "", ["m2", "m3"]),
        (["m1", "--yes", "--repeats"], "", ["m2"]),
        (["--period", "from 2024-03-01 to 2024-03-02", "-y"], "", ["m3"]),
        (["--period", "2024年3月1日", "-y"], "", ["m2", "m3"]),
    ],
)
def test_forget_shows_what_will_go_and_asks(heartline, diary, arguments, typed, left):
    result = heartline("forget", *arguments, typed=typed)
    assert "我的银行卡密码是六个八" in result.out
    assert diary() == left
    assert (result.status == 0) == ("再说一遍" in result.out) == ("m1" not in left)


@pytest.mark.parametrize(
    "when", ["before 2024-03-02", "2024-03-01..2024-03-03", "03/02/2024", "最近", "2024年3月2日的团子", ""]
)
def test_forget_does_not_guess_at_a_period(heartline, diary, when):
    assert heartline("forget", "--period", when, "--yes").error
    assert len(diary()) == 3


def test_forget_a_whole_user(heartline, her, diary, home):
    her.add_fact("别人的事", user="other")
    assert "3 条消息" in heartline("forget", "--everything", typed="y\n").out
    assert (diary(), len(her.facts(user="other"))) == ([], 1)
    assert not any("六个八".encode() in file.read_bytes() for file in home.iterdir())


def test_a_new_character_is_listed_and_talks(heartline, endpoint, home):
    assert "heartline chat --character 'Mary Ann'" in heartline("new", "Mary Ann").out
    heartline("new", "阿梨")
    listed = {tuple(line.split()[-2:]) for line in heartline("characters").out.splitlines()}
    assert ("zh", str(home / "characters" / "阿梨")) in listed
    assert heartline("chat", "-c", home / "characters" / "Mary Ann", typed="Hello there").status == 0
    assert "You are Mary Ann" in endpoint.chats[-1].prompt
    assert "already" in heartline("new", "阿梨").error


def test_backup(heartline, diary, tmp_path):
    assert heartline("backup", tmp_path / "copy" / "heartline.db").error
    heartline("backup", tmp_path / "heartline.db")
    with Companion(home=tmp_path) as copy:
        assert len(copy.diary("2024-01-01", "2025-01-01")) == 3
    assert "exists" in heartline("backup", tmp_path / "heartline.db").error


def test_connect_saves_a_key_that_is_never_shown(heartline, endpoint, home, monkeypatch):
    endpoint.key = KEY
    assert "HEARTLINE_BASE_URL" in heartline("connect", endpoint.url, "big", typed=KEY).err
    monkeypatch.delenv("HEARTLINE_BASE_URL")
    monkeypatch.delenv("HEARTLINE_MODEL")
    saved, checked = heartline("connect", endpoint.url, "big", typed=f"{KEY}\r\n"), heartline("doctor")
    assert checked.status == 0
    assert f"big at {endpoint.url}" in checked.out
    assert KEY not in str((saved, checked))
    assert stat.S_IMODE((home / "settings.yaml").stat().st_mode) == 0o600
    heartline("connect", endpoint.url, "small", "--for", "helper")
    heartline("disconnect")
    assert KEY not in (home / "settings.yaml").read_text()
    assert (load_settings().base_url, load_settings().helper_model) == (None, "small")


def test_doctor_finds_the_backlog_and_catch_up_clears_it(heartline, endpoint, diary, monkeypatch):
    endpoint.faults["json"] = Fault(400, "no JSON today")
    heartline("chat", typed="你好")
    with MockEndpoint() as other_embedder:
        monkeypatch.setenv("HEARTLINE_EMBEDDING_BASE_URL", other_embedder.url)
        ill = heartline("doctor")
        assert ill.error == "Not working: helper model.\n"
        assert "Asia/Shanghai" in ill.out
        assert "1 waiting" in ill.out
        assert "The last error: " in ill.out
        assert "5 missing" in ill.out
        stuck = heartline("catch-up")
        assert (stuck.status, stuck.out) == (1, "Turns reflected on: 0\nVectors made: 5\n")
        assert "no JSON today" in stuck.err
        del endpoint.faults["json"]
        assert heartline("catch-up").out == "Turns reflected on: 1\nVectors made: 0\n"
        assert {line.split()[0] for line in heartline("doctor").out.splitlines()} == {"ok"}


def test_doctor_finds_a_damaged_page(heartline, her, diary, home):
    her.close()
    with closing(sqlite3.connect(home / "heartline.db")) as database:
        ((page, size),) = database.execute(
            "SELECT rootpage, page_size FROM sqlite_master, pragma_page_size WHERE name LIKE '%aliases'"
        )
    with (home / "heartline.db").open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)
    assert heartline("doctor").error == "Not working: database.\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["chat", "--character", "nobody"], "no character 'nobody'"),
        (["chat", "--user", ""], "user is empty"),
        (["chat", "--loud"], "--loud"),
        (["recall", " "], "empty"),
        (["recall", "长" * 20_001], "too long"),
        (["recall", "x", "--limit", "many"], "--limit"),
        (["mood", "--days", "nan"], "days"),
        (["new", "../x"], "cannot be used"),
        (["forget"], "--period"),
        (["forget", "m9"], "no memory or fact 'm9'"),
        (["facts", "pin", "f"], "'f'"),
        (["undo"], "Nothing has been said"),
        (["connect", "example", "big"], "http://"),
    ],
    ids=range(13),
)
def test_a_bad_argument_gets_one_line(heartline, arguments, cause):
    assert cause in heartline(*arguments).error


@pytest.mark.parametrize("name", ["settings.yaml", "characters/xiaoman/info.yaml"])
def test_broken_yaml(heartline, home, name):
    (home / name).parent.mkdir(parents=True)
    (home / name).write_text("name: [unclosed\n")
    assert str(home / name) in heartline("chat", typed="你好").error


def test_a_data_folder_that_cannot_be_written(heartline, home):
    home.write_text("a file in the folder's place")
    for arguments in ["chat"], ["recall", "x"], ["new", "Ann"], ["facts", "add", "x"]:
        assert str(home) in heartline(*arguments, typed="你好").error
    assert heartline("doctor").error == "Not working: database.\n"


def test_a_wrong_key(heartline, endpoint, monkeypatch):
    endpoint.key = "another"
    monkeypatch.setenv("HEARTLINE_API_KEY", KEY)
    chatted, checked = heartline("chat", typed="你好"), heartline("doctor")
    assert "refused the API key" in chatted.error
    assert checked.error == "Not working: chat model, helper model.\n"
    assert KEY not in str((chatted, checked))


def test_an_unreachable_endpoint(heartline, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HEARTLINE_BASE_URL", f"http://127.0.0.1:{deaf.getsockname()[1]}/v1")
        assert re.match("连不上模型.*Cannot reach", heartline("chat", typed="你好").error)


def test_a_refused_download(heartline, monkeypatch):
    for name in "BASE_URL", "MODEL", "EMBEDDING_BASE_URL", "EMBEDDING_MODEL":
        monkeypatch.delenv(f"HEARTLINE_{name}")
    with mock_hub(monkeypatch, {}):
        assert re.match("模型下载不了.*Cannot download", heartline("chat", typed="你好").error)


@pytest.mark.real_models
def test_the_stand_in_is_announced_in_chinese(heartline, monkeypatch, tmp_path):
    for name in "BASE_URL", "MODEL", "CACHE":
        monkeypatch.delenv(f"HEARTLINE_{name}")
    tiny = find_gguf(TINY_MODEL, load_settings().cache).parent
    shutil.copytree(tiny, tmp_path / "cache" / "chat" / tiny.name)
    monkeypatch.setenv("HEARTLINE_CACHE", str(tmp_path / "cache"))
    with mock_hub(monkeypatch, {}):
        assert re.search("^默认模型下载不了.*SmolLM2", heartline("chat").err, re.MULTILINE)


def test_a_number_that_is_no_greeting_makes_another_thread(heartline, her):
    her.chat("这个还没修好", thread="bug#123")
    assert heartline("undo", "--thread", "bug").status == 1
    assert len(her.history(thread="bug#123")) == 1


def test_version(heartline):
    assert heartline("--version").out == f"heartline {version('heartline')}\n"
