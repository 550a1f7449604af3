"""Alembic migrations. Add a file to versions/ and its revision to REVISIONS; never edit an old one."""

import threading
from pathlib import Path

from sqlalchemy import Connection, inspect

from heartline.errors import StorageError

# Listed here so that opening a current database does not pay for importing Alembic.
REVISIONS = ("0001", "0002", "0003")
VERSION_TABLE = "heartline_version"
_running = threading.Lock()  # Alembic keeps its context in a global.


def is_outdated(connection: Connection, name: str) -> bool:
    if not inspect(connection).has_table(VERSION_TABLE):
        return True
    revision = connection.exec_driver_sql(f"SELECT version_num FROM {VERSION_TABLE}").scalar()
    if revision not in REVISIONS:
        raise StorageError(
            f"{name} was written by a newer Heartline (format {revision}): upgrade to open it."
        )
    return bool(revision != REVISIONS[-1])


def upgrade(connection: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    with _running:
        command.upgrade(config, "head")
