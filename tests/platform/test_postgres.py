import shutil

import pytest

from benchmarks.workers import trial
from heartline.errors import InputError, StorageError
from tests import postgres
from tests.conftest import require
from tests.fakes import fake_companion, states
from tests.platform.servers import aegra

NOW = "2027-03-01T20:00"
QUICK_TAKEOVER = {
    "LEASE_DURATION_SECONDS": "7",
    "HEARTBEAT_INTERVAL_SECONDS": "1",
    "REAPER_INTERVAL_SECONDS": "1",
    "STUCK_PENDING_THRESHOLD_SECONDS": "5",
}


def everything(her):
    return [
        (
            her.history(user=user),
            her.facts(user=user),
            her.mood(user=user, now=NOW),
            her.recall("团子", user=user, now=NOW),
        )
        for user in ("ana", "bob")
    ]


def test_one_command_copies_a_home(postgres_url, python):
    with fake_companion(reflections={"我的猫叫团子": states("用户的猫叫团子", "猫叫团子")}) as her:
        for user, text in (
            ("ana", "我的猫叫团子"),
            ("ana", "你真没用"),
            ("bob", "团子好吃"),
            ("bob", "忘掉这句"),
        ):
            last = her.chat(text, user=user, now=NOW)
        her.regenerate(user="ana")
        her.forget(last.turn_id, user="bob")
        her.flush()
        command = "from heartline.cli import main; main()"
        printed = python("-c", command, "copy-to-postgres", postgres_url, HEARTLINE_DATABASE_URL=postgres_url)
        assert "8 messages of 2" in printed
        assert her.copy_to(postgres_url) == (0, 0, 2)
        before = everything(her)
    with fake_companion(database_url=postgres_url) as moved:
        assert everything(moved) == before
        moved.chat("团子呢", user="ana", now=NOW)
        assert len(moved.history(user="ana")) == 3


def test_a_copy_never_overwrites(postgres_url):
    with fake_companion() as her, fake_companion(database_url=postgres_url) as there:
        her.chat("你好", user="ana")
        her.chat("你好", user="bob")
        there.chat("我先来的", user="bob")
        with pytest.raises(InputError, match="different memory of 'bob'"):
            her.copy_to(postgres_url)
        assert there.history(user="ana") == []


def test_a_copy_needs_a_file_and_postgresql(home, tmp_path):
    with fake_companion() as her:
        with pytest.raises(InputError, match="no SQLite memory"):
            her.copy_to("postgresql://127.0.0.1/unused")
        assert not home.exists()
        her.chat("你好")
        for url in (f"sqlite:///{tmp_path}/other.db", ""):
            with pytest.raises(InputError, match="must be PostgreSQL"):
                her.copy_to(url)


@pytest.mark.parametrize("mode", ["fast", "immediate"])
def test_a_restart_costs_only_the_turn_in_flight(mode):
    require(postgres.binaries(), "PostgreSQL's binaries")
    with postgres.Postgres() as server, fake_companion(database_url=server.url) as her:
        her.chat("我的猫叫团子")
        usual, her.model.answer = her.model.answer, lambda messages: server.stop(mode) or "来不及了"
        with pytest.raises(StorageError, match=r"^Cannot use the database postgresql://postgres:\*\*\*@"):
            her.chat("团子在睡觉")
        server.start()
        her.model.answer = usual
        her.chat("团子在睡觉")
        assert [(turn.message, bool(turn.reply)) for turn in her.history()] == [
            ("我的猫叫团子", True),
            ("团子在睡觉", True),
        ]


def test_two_workers_lose_and_double_nothing_when_one_is_killed(tmp_path):
    require(
        aegra() and shutil.which("redis-server") and postgres.binaries(),
        "Aegra (TEST_AEGRA), Redis and PostgreSQL",
    )
    found = trial(
        tmp_path, users=12, at_once=6, fault="kill", delay=0.1, environment=QUICK_TAKEOVER, patience=15
    )
    assert found["turns"] == 36
    assert [found[name] for name in ("lost", "doubled", "leaked", "not_recalled")] == [0, 0, 0, 0]
