"""Copy a SQLite home to PostgreSQL: all of it or none, as it was at one moment."""

from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, select

from heartline.errors import InputError
from heartline.stores.database import Database
from heartline.stores.tables import OWNED, jobs, messages, owners

BATCH = 500


class Copied(NamedTuple):
    pairs: int  # Of a character and a user.
    messages: int
    skipped: int  # Pairs that an earlier copy brought.


def copy_home(home: Path, in_use: Database, url: str) -> Copied:
    """The file is the source even if the settings already name the new database."""
    with (
        closing(Database(home, str(in_use.url) if in_use.file else None)) as source,
        closing(Database(home, url)) as target,
    ):
        return _copy(source, target)


def _copy(source: Database, target: Database) -> Copied:
    if source.file is None or not source.file.is_file():
        raise InputError(f"There is no SQLite memory at {source} to copy.")
    if target.file:
        raise InputError("The target must be PostgreSQL, such as postgresql://user:password@host/name.")
    with source.read() as reading, target.write() as writing:
        reading.exec_driver_sql("BEGIN")
        everyone = reading.execute(select(owners)).all()
        fresh = [owner for owner in everyone if _is_new(owner, writing)]
        spoken = 0
        for owner in fresh:
            writing.execute(owners.insert(), owner._asdict())
            for table in OWNED:
                rows = reading.execute(select(table).where(table.c.owner == owner.id)).mappings()
                for batch in rows.partitions(BATCH):
                    # A job's holder is a process that works on the file.
                    freed = {"holder": None, "due_at": 0} if table is jobs else {}
                    writing.execute(table.insert(), [{**row, **freed} for row in batch])
                    spoken += sum(bool(row["text"]) for row in batch) if table is messages else 0
        reading.rollback()
        # Until it has seen the new rows, the planner would scan a whole diary on each turn.
        writing.exec_driver_sql(f"ANALYZE {', '.join(table.name for table in OWNED)}")
    return Copied(len(fresh), spoken, len(everyone) - len(fresh))


def _is_new(owner: Row[*tuple[Any, ...]], target: Connection) -> bool:
    same_name = select(owners).where(owners.c.character == owner.character, owners.c.user == owner.user)
    there = target.execute(same_name).first()
    if there and (there.id, there.seq) != (owner.id, owner.seq):
        raise InputError(
            f"The target already holds a different memory of {owner.user!r} with {owner.character}, so "
            "nothing was copied. To merge the two, use export and import."
        )
    return there is None
