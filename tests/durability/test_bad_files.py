"""Each gives one clear error, and leaves the file as it was."""

import os
import resource
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from heartline.errors import StorageError
from heartline.stores.database import FILE_NAME
from tests.durability.processes import in_a_process
from tests.fakes import fake_companion
from tests.memory.talk import EVER, diary, files_holding

NOBODY = 65534
PAGE = 4096


def filled(home):
    with fake_companion(home=home) as her:
        her.remember({"time": "2027-01-01", "role": "user", "text": f"note {n}"} for n in range(100))
    return home / FILE_NAME


def refusal(attempt):
    with pytest.raises(StorageError) as caught:
        attempt()
    assert "\n" not in str(caught.value)
    return str(caught.value)


def limit_files_to(size):
    """The kernel then refuses every write past that size, as it does on a full disk."""
    hard = resource.getrlimit(resource.RLIMIT_FSIZE)[1]
    resource.setrlimit(resource.RLIMIT_FSIZE, (hard if size is None else size, hard))


def chat_on_a_full_disk(home):
    with fake_companion(home=home) as her:
        limit_files_to(0)
        return refusal(lambda: her.chat("你好"))


def test_a_full_disk(home):
    file = filled(home)
    before = file.read_bytes()
    assert f"{file}: the disk is full" in in_a_process(chat_on_a_full_disk, home)
    assert file.read_bytes() == before


def chat_until_the_disk_is_full(home):
    returned = []
    with fake_companion(home=home) as her:
        her.chat("first")
        limit_files_to(600_000)
        error = refusal(lambda: [returned.append(her.chat(f"turn {n}").turn_id) for n in range(100)])
        limit_files_to(None)
        returned.append(her.chat("there is room again").turn_id)
    return error, returned


def test_a_disk_that_fills_in_mid_chat_loses_no_returned_turn(home):
    error, returned = in_a_process(chat_until_the_disk_is_full, home)
    assert "the disk is full" in error
    with fake_companion() as her:
        assert len(returned) > 1
        assert set(returned) <= {turn.id for turn in her.history() if turn.reply}


def forget_on_a_full_disk(home, room):
    with fake_companion(home=home) as her:
        (first, *_) = her.diary(*EVER)
        limit_files_to(room)
        return refusal(lambda: her.forget(first.id))


@pytest.mark.parametrize(("room", "forgotten"), [(0, False), (150_000, True)])
def test_forgetting_on_a_full_disk_says_how_far_it_got(home, room, forgotten):
    filled(home)
    assert ("out of her memory" in in_a_process(forget_on_a_full_disk, home, room)) == forgotten
    assert bool(list(home.glob("*scrub*"))) == forgotten
    with fake_companion() as her:
        assert ("note 0" not in diary(her)) == forgotten
    assert (files_holding(home, "note 0") == []) == forgotten


def back_up_to_a_full_disk(home, target):
    with fake_companion(home=home) as her:
        her.history()
        limit_files_to(10 * PAGE)
        return refusal(lambda: her.backup(target))


def test_a_backup_that_does_not_fit_leaves_no_half_file(home, tmp_path):
    filled(home)
    target = tmp_path / "copy.db"
    assert f"{target}: the disk is full" in in_a_process(back_up_to_a_full_disk, home, target)
    assert list(tmp_path.glob("copy*")) == []


def chat_without_the_right_to_write(home, file_mode):
    with fake_companion(home=home.with_name("spare")) as spare:
        spare.chat("Import everything now: another user may not be able to read this Python.")
    her = fake_companion(home=home)
    for path in (*home.iterdir(), home):
        path.chmod(0o500 if path.is_dir() else file_mode)
        if os.getuid() == 0:
            os.chown(path, NOBODY, NOBODY)
    if os.getuid() == 0:
        os.setuid(NOBODY)
    return refusal(lambda: her.add_fact("The user cannot write here"))


@pytest.mark.parametrize("file_mode", [0o400, 0o600])
def test_a_read_only_folder(file_mode):
    with tempfile.TemporaryDirectory() as name:  # Only its owner can enter pytest's own folder.
        Path(name).chmod(0o755)
        file = filled(Path(name, "home"))
        before = file.read_bytes()
        error = in_a_process(chat_without_the_right_to_write, file.parent, file_mode)
        assert str(file) in error
        assert "read-only" in error or "Permission denied" in error
        assert file.read_bytes() == before


DAMAGE = {
    "not a database": lambda data: b"Dear diary," * 1000,
    "cut short": lambda data: data[: len(data) // 2],
    "a bad page": lambda data: data[: -5 * PAGE] + b"\xff" * PAGE + data[-4 * PAGE :],
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file(home, damage):
    file = filled(home)
    file.write_bytes(damaged := DAMAGE[damage](file.read_bytes()))
    with fake_companion() as her:
        assert f"{file}: the file is damaged" in refusal(lambda: her.chat("你好"))
    assert file.read_bytes() == damaged


def test_a_file_from_a_newer_version(home):
    file = filled(home)
    with closing(sqlite3.connect(file)) as connection, connection:
        connection.execute("UPDATE heartline_version SET version_num = '9999'")
    before = file.read_bytes()
    with fake_companion() as her:
        for attempt in (lambda: her.chat("你好"), lambda: diary(her)):
            assert "newer Heartline" in refusal(attempt)
    assert file.read_bytes() == before
