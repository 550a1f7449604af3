"""Connections and transactions, on one SQLite file or on PostgreSQL."""

import json
import logging
import secrets
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from pathlib import Path

from filelock import FileLock
from sqlalchemy import URL, Connection, Engine, create_engine, event, exc, false, make_url

from heartline.errors import InputError, StorageError
from heartline.stores import migrations, tables

FILE_NAME = "heartline.db"
BUSY_SECONDS = 60
CHECKED_UP_TO = 64 * 2**20  # A larger file would take too long to read through at each start.
_MIGRATION_LOCK = 0x4865617274
_DAMAGED = "the file is damaged, so put a backup in its place"
_UNSCRUBBED = "What was forgotten is out of her memory, but may stay in the file until the next start."
_CAUSES = {
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_IOERR: "the disk is full or failing",
    sqlite3.SQLITE_READONLY: "the file or its folder is read-only",
}

log = logging.getLogger("heartline")


class Database:
    """Opens, and migrates if need be, on first use."""

    def __init__(self, home: Path, url: str | None = None) -> None:
        self.url = _parse(url) if url else URL.create("sqlite", database=str(home / FILE_NAME))
        self.file = Path(self.url.database or "") if self.url.drivername == "sqlite" else None
        self._engine: Engine | None = None
        self._checked = False
        self._opening = threading.Lock()
        # SQLite's own lock is polled, so this process's writers queue here instead.
        self._writer: AbstractContextManager[object] = threading.Lock() if self.file else nullcontext()

    def __str__(self) -> str:
        return str(self.file or self.url.set(drivername="postgresql", query={}))

    @contextmanager
    def read(self) -> Iterator[Connection]:
        with self._explained(), self._open().connect() as connection:
            yield connection

    @contextmanager
    def write(self, *, durable: bool = True) -> Iterator[Connection]:
        """One transaction. It always survives a crash, and if `durable` a power cut too."""
        with self._writer, self.read() as connection:
            if self.file:
                self._check(self.file, connection)
                connection.exec_driver_sql(f"PRAGMA synchronous={'FULL' if durable else 'NORMAL'}")
            connection.exec_driver_sql("BEGIN IMMEDIATE" if self.file else "BEGIN")
            yield connection
            connection.commit()

    @contextmanager
    def scrubbed(self) -> Iterator[None]:
        """What is deleted in this block leaves no copy in the SQLite file or its log.

        An empty file marks the work, so that the next start finishes it after a crash or a full disk.
        """
        if not self.file:
            yield
            return
        self._open()
        mark = self.file.with_name(f"{self.file.name}-scrub-{secrets.token_hex(4)}")
        try:
            mark.touch(mode=0o600)
        except OSError as error:
            raise StorageError(f"Cannot write beside {self}: {error.strerror}.") from error
        try:
            yield
        except Exception:
            mark.unlink(missing_ok=True)
            raise
        with self._writer, self.read() as connection:
            self._scrub(connection, [mark])

    def verify(self) -> None:
        """Raise unless it takes a write and, if it is a file, every page is sound."""
        with self.write() as connection:
            connection.execute(tables.jobs.delete().where(false()))
        if self.file:
            with self.read() as connection:
                if connection.exec_driver_sql("PRAGMA quick_check(1)").scalar() != "ok":
                    raise StorageError(f"The database {self} is damaged. Restore it from a backup.")

    def backup(self, target: Path) -> None:
        if not self.file:
            raise InputError("This memory is in PostgreSQL: back it up with pg_dump.")
        with self.read() as connection:
            try:
                target.touch(mode=0o600, exist_ok=False)
            except OSError as error:
                raise InputError(f"Cannot write the backup {target}: {error.strerror}.") from error
            try:
                connection.exec_driver_sql("VACUUM INTO ?", (str(target),))
            except BaseException as error:
                target.unlink()
                if isinstance(error, exc.DBAPIError):
                    raise StorageError(f"Cannot copy {self} to {target}: {_cause(error)}.") from error
                raise

    def close(self) -> None:
        with self._opening:
            if self._engine:
                self._engine.dispose()
            self._engine = None

    def _check(self, file: Path, connection: Connection) -> None:
        """Before the first write, since writing to a damaged file makes it harder to rescue."""
        due = not self._checked and file.stat().st_size <= CHECKED_UP_TO
        if due and connection.exec_driver_sql("PRAGMA quick_check(1)").scalar() != "ok":
            raise StorageError(f"Cannot use the database {self}: {_DAMAGED}.")
        self._checked = True

    def _scrub(self, connection: Connection, marks: list[Path]) -> None:
        # secure_delete misses the copies that a page split leaves in a page's unused middle.
        try:
            connection.exec_driver_sql("VACUUM")
        except exc.DBAPIError as error:
            raise StorageError(f"Cannot rewrite {self}: {_cause(error)}. {_UNSCRUBBED}") from error
        deadline = time.monotonic() + BUSY_SECONDS
        # SQLite waits for readers and writers, but not for another process's checkpoint.
        while connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one()[0]:
            if time.monotonic() > deadline:
                raise StorageError(f"Another program is reading {self}. {_UNSCRUBBED}")
            time.sleep(0.01)
        for mark in marks:
            mark.unlink(missing_ok=True)

    def _finish_scrubbing(self, file: Path, connection: Connection) -> None:
        if marks := [path for path in file.parent.iterdir() if path.name.startswith(f"{file.name}-scrub-")]:
            try:
                with self._explained():
                    self._scrub(connection, marks)
            except StorageError as error:
                log.warning("%s", error)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except exc.DBAPIError as error:
            raise StorageError(f"Cannot use the database {self}: {_cause(error)}.") from error
        except exc.TimeoutError as error:
            raise StorageError(f"Cannot use the database {self}: every connection is busy.") from error

    def _open(self) -> Engine:
        with self._opening:
            if self._engine is None:
                try:
                    self._engine = self._open_file(self.file) if self.file else self._open_postgres()
                except OSError as error:
                    raise StorageError(f"Cannot open {self}: {error.strerror or error}.") from error
            return self._engine

    def _create_engine(self, **options: object) -> Engine:
        return create_engine(
            self.url,
            isolation_level="AUTOCOMMIT",  # Reads need no transaction; `write` begins its own.
            hide_parameters=True,
            json_serializer=partial(json.dumps, ensure_ascii=False, separators=(",", ":")),
            **options,
        )

    def _open_file(self, file: Path) -> Engine:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        engine = self._create_engine(connect_args={"timeout": BUSY_SECONDS}, max_overflow=-1)
        event.listen(engine, "connect", _prepare_sqlite)
        with FileLock(file.with_suffix(".lock"), mode=0o600):
            # Closing any handle on the file would drop the locks that SQLite holds in this process.
            if not file.exists():
                file.touch(mode=0o600)
            with engine.connect() as connection:
                outdated = migrations.is_outdated(connection, str(self))
                connection.exec_driver_sql("PRAGMA journal_mode=WAL")
                if outdated:
                    connection.exec_driver_sql("BEGIN IMMEDIATE")
                    migrations.upgrade(connection)
                    connection.commit()
                self._finish_scrubbing(file, connection)
        return engine

    def _open_postgres(self) -> Engine:
        try:
            engine = self._create_engine(
                pool_pre_ping=True, pool_size=10, connect_args={"connect_timeout": 10}
            )
        except ImportError as error:
            raise InputError('PostgreSQL needs the "postgres" extra: pip install ".[postgres]".') from error
        with engine.connect() as connection:
            if migrations.is_outdated(connection, str(self)):
                connection.exec_driver_sql("BEGIN")
                connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
                migrations.upgrade(connection)
                connection.commit()
        return engine


def _cause(error: exc.DBAPIError) -> str:
    code = getattr(error.orig, "sqlite_errorcode", 0) & 0xFF
    return _CAUSES.get(code) or str(error.orig).strip().partition("\n")[0]


def _parse(text: str) -> URL:
    try:
        url = make_url(text)
    except (exc.ArgumentError, ValueError):
        raise InputError("The database URL should look like postgresql://user:password@host/name.") from None
    backend = url.get_backend_name()
    if backend in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if backend == "sqlite" and url.database not in (None, "", ":memory:"):
        return url.set(drivername="sqlite")
    raise InputError("The database URL must name a PostgreSQL database or a SQLite file.")


def _prepare_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.execute("PRAGMA secure_delete=ON")
    connection.execute("PRAGMA journal_size_limit=4194304")
