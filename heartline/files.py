"""Writing a file so that a failure leaves the old one."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory


def write_whole(path: Path, parts: Iterable[bytes], *, private: bool = True) -> None:
    """All of it appears at once, or none. A private file is readable by its owner alone."""
    with TemporaryDirectory(prefix=".draft-", dir=path.parent) as scratch:
        draft = Path(scratch, "draft")
        draft.touch(mode=0o600 if private else 0o666)
        with draft.open("wb") as file:
            file.writelines(parts)
        draft.replace(path)
