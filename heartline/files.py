"""Reading a file within a limit, and writing one so that a failure leaves the old one."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from heartline.errors import InputError, LimitError

MAX_DOCUMENT_MB = 32


def read_bytes(path: Path, limit_mb: int = MAX_DOCUMENT_MB) -> bytes:
    try:
        if path.stat().st_size > limit_mb * 2**20:
            raise LimitError(f"{path} is larger than the limit of {limit_mb} MB.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def write_whole(path: Path, parts: Iterable[bytes], *, private: bool = True) -> None:
    """All of it appears at once, or none. A private file is readable by its owner alone."""
    with TemporaryDirectory(prefix=".draft-", dir=path.parent) as scratch:
        draft = Path(scratch, "draft")
        draft.touch(mode=0o600 if private else 0o666)
        with draft.open("wb") as file:
            file.writelines(parts)
        draft.replace(path)
