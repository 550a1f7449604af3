"""One (character, user) pair: the rows that are theirs, and the counters that say what changed."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, tzinfo
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import (
    ColumnElement,
    Connection,
    Executable,
    FromClause,
    Row,
    Table,
    and_,
    bindparam,
    select,
    update,
)
from sqlalchemy.dialects import postgresql, sqlite

from heartline.characters import Character
from heartline.stores.database import Database
from heartline.stores.tables import owners

T = TypeVar("T")
AnyRow = Row[*tuple[Any, ...]]


def mine(table: FromClause, *conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    """Limits a statement to the owner that runs it, through `Owner.rows` or `Change.run`."""
    return and_(table.c.owner == bindparam("me"), *conditions)


def chunks(values: Sequence[T], size: int = 500) -> Iterator[Sequence[T]]:
    return (values[start : start + size] for start in range(0, len(values), size))


def new_id() -> str:
    return secrets.token_hex(8)


class Version(NamedTuple):
    id: int = 0  # 0 until the first write.
    last_key: int = 0
    seq: int = 0
    facts_seq: int = 0
    mood_seq: int = 0


_VERSION = select(*(owners.c[name] for name in Version._fields)).where(
    owners.c.character == bindparam("character"), owners.c.user == bindparam("user")
)
_LOCK = _VERSION.with_for_update()
_RAISE = update(owners).where(owners.c.id == bindparam("me"))


@dataclass
class Change:
    """One write, which holds the owner's lock."""

    connection: Connection
    before: Version
    last_key: int
    facts_changed: bool = False
    mood_changed: bool = False

    @property
    def seq(self) -> int:
        return self.before.seq + 1

    def next_key(self) -> int:
        self.last_key += 1
        return self.last_key

    def run(self, statement: Executable, **values: Any) -> int:
        return self.connection.execute(statement, {"me": self.before.id, **values}).rowcount

    def run_each(self, statement: Executable, rows: Sequence[dict[str, Any]]) -> None:
        if rows:
            self.connection.execute(statement, [{"me": self.before.id, **row} for row in rows])

    def rows(self, statement: Executable, **values: Any) -> Sequence[AnyRow]:
        return self.connection.execute(statement, {"me": self.before.id, **values}).all()

    def add(self, table: Table, *rows: dict[str, Any]) -> None:
        if rows:
            self.connection.execute(table.insert(), [{"owner": self.before.id, **row} for row in rows])

    def after(self) -> Version:
        return Version(
            self.before.id,
            self.last_key,
            self.seq,
            self.seq if self.facts_changed else self.before.facts_seq,
            self.seq if self.mood_changed else self.before.mood_seq,
        )


class Owner:
    """Caches compare themselves with `version`, which `refresh` and each write bring up to date."""

    def __init__(self, database: Database, character: Character, user: str, zone: tzinfo) -> None:
        self.database = database
        self.character = character
        self.user = user
        self.zone = zone
        self.version = Version()
        self._name = {"character": character.id, "user": user}

    def refresh(self) -> None:
        with self.database.read() as connection:
            self._saw(Version(*connection.execute(_VERSION, self._name).first() or ()))

    def rows(self, statement: Executable, **values: Any) -> Sequence[AnyRow]:
        with self.database.read() as connection:
            return connection.execute(statement, {"me": self.version.id, **values}).all()

    @contextmanager
    def write(self, *, create: bool = False, durable: bool = True, of: int | None = None) -> Iterator[Change]:
        """Without `create`, an owner who was erased stays erased, and the change finds no rows.

        `of` is the id under which some keys were read. A user who comes back after being erased has
        a new id and uses the same keys again, so for them too the change finds no rows.
        """
        with self.database.write(durable=durable) as connection:
            row = connection.execute(_LOCK, self._name).first()
            if row is None and create:
                insert = sqlite.insert if self.database.file else postgresql.insert
                fresh = Version(id=secrets.randbits(62) + 1)._asdict() | self._name
                connection.execute(insert(owners).on_conflict_do_nothing(), fresh)
                row = connection.execute(_LOCK, self._name).one()
            present = Version(*row or ())
            before = present if of in (None, present.id) else Version()
            change = Change(connection, before, before.last_key)
            yield change
            counters = change.after()._asdict()
            del counters["id"]
            exists = change.run(_RAISE, **counters)
        self._saw(change.after() if exists else Version() if before.id else present)

    def time(self, seconds: float) -> datetime:
        return datetime.fromtimestamp(seconds, self.zone)

    def _saw(self, version: Version) -> None:
        if version.id != self.version.id or version.seq > self.version.seq:
            self.version = version


Reader = Owner | Change
