"""Access keys. The file holds only their hashes, and a change to it counts from the next request."""

import hashlib
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from filelock import FileLock
from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

from heartline.errors import NotFoundError, StorageError
from heartline.files import write_whole
from heartline.inputs import checked_name

KEYS_FILE = "keys.json"
PREFIX = "hl-"

Role = Literal["user", "front-end", "owner"]


class Key(BaseModel):
    model_config = ConfigDict(frozen=True)

    id: str
    role: Role
    user: str
    made: datetime
    sha256: str


_KEYS = TypeAdapter(list[Key])


class Keys:
    def __init__(self, home: Path) -> None:
        self._path = home / KEYS_FILE
        self._read: tuple[object, dict[str, Key]] = (None, {})

    def all(self) -> list[Key]:
        return list(self._by_hash().values())

    def exist(self) -> bool:
        return bool(self._by_hash())

    def find(self, secret: str) -> Key | None:
        return self._by_hash().get(_hashed(secret))

    def add(self, role: Role, user: str) -> tuple[Key, str]:
        """The key, and its secret, which cannot be shown again."""
        id_ = secrets.token_hex(4)
        secret, made = f"{PREFIX}{id_}-{secrets.token_urlsafe(32)}", datetime.now(UTC).replace(microsecond=0)
        key = Key(id=id_, role=role, user=checked_name(user, "user"), made=made, sha256=_hashed(secret))
        with self._changing() as keys:
            keys.append(key)
        return key, secret

    def revoke(self, id_: str) -> Key:
        with self._changing() as keys:
            for key in keys:
                if key.id == id_.strip().lower():
                    keys.remove(key)
                    return key
            raise NotFoundError("There is no key with that id. 'heartline keys list' shows the ids.")

    def _by_hash(self) -> dict[str, Key]:
        try:
            status = self._path.stat()
            if (stamp := (status.st_ino, status.st_mtime_ns, status.st_size)) != self._read[0]:
                self._read = stamp, {key.sha256: key for key in _KEYS.validate_json(self._path.read_bytes())}
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except OSError as error:
            raise StorageError(f"Cannot read {KEYS_FILE} in the data folder: {error.strerror}.") from error
        except ValidationError:
            raise StorageError(
                f"{KEYS_FILE} in the data folder is damaged. Delete it, and make the keys again."
            ) from None
        return self._read[1]

    @contextmanager
    def _changing(self) -> Iterator[list[Key]]:
        self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(self._path.with_suffix(".lock"), mode=0o600):
            keys = self.all()
            yield keys
            write_whole(self._path, [_KEYS.dump_json(keys, indent=2)])


def _hashed(secret: str) -> str:
    """A secret holds 256 random bits, so it needs neither a salt nor a slow hash."""
    return hashlib.sha256(secret.encode()).hexdigest()
