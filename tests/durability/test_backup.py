import pytest

from heartline.errors import InputError
from heartline.stores.database import FILE_NAME
from tests.durability import crashes
from tests.durability.processes import CONTEXT, receive
from tests.fakes import fake_companion


def test_a_backup_made_in_mid_chat_holds_one_moment(home, tmp_path):
    ours, theirs = CONTEXT.Pipe(duplex=False)
    talker = CONTEXT.Process(target=crashes.talk, args=(home, 0, theirs))
    talker.start()
    returned, copies = [], {}
    try:
        with fake_companion() as her:
            for number in range(3):
                returned += [receive(ours) for _ in range(5)]
                (copy := tmp_path / f"copy-{number}").mkdir()
                her.backup(copy / FILE_NAME)
                copies[copy] = len(returned)
    finally:
        talker.kill()
        talker.join()
    while ours.poll():
        returned.append(ours.recv())

    for copy, finished in copies.items():
        assert (copy / FILE_NAME).stat().st_mode & 0o777 == 0o600
        assert any(_is_as_after(copy, returned[:steps]) for steps in range(finished, len(returned) + 1))


def _is_as_after(copy, returned):
    try:
        crashes.check(copy, returned)
    except AssertionError:
        return False
    return True


def test_a_backup_replaces_no_file(tmp_path):
    (target := tmp_path / "precious").write_text("mine")
    with fake_companion() as her, pytest.raises(InputError, match="exists"):
        her.backup(target)
    assert target.read_text() == "mine"
