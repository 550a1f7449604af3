import stat

import pytest

from heartline.files import write_whole


def test_a_file_is_replaced_whole_and_is_private(tmp_path):
    (path := tmp_path / "secret").write_bytes(b"old")
    write_whole(path, [b"n", b"ew"])
    assert path.read_bytes() == b"new"
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_a_write_that_fails_leaves_the_old_file_and_no_draft(tmp_path):
    def parts():
        yield b"half"
        raise OSError("the disk is full")

    (folder := tmp_path / "folder").mkdir()
    (path := folder / "secret").write_bytes(b"old")
    with pytest.raises(OSError, match="full"):
        write_whole(path, parts())
    assert [(file, file.read_bytes()) for file in folder.iterdir()] == [(path, b"old")]
