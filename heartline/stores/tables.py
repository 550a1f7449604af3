"""The SQL tables. Every row belongs to one owner, which is a (character, user) pair.

Times are seconds since the epoch. A `key` is a number that rises within its owner; an `id` is the
name that callers see. Names carry a prefix, because a server's engine may share the database.
"""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    and_,
    false,
    func,
    literal_column,
    text,
)

metadata = MetaData()
_JSON = JSON(none_as_null=True)
_FELT = text("mood IS NOT NULL")
UNSEARCHED = text("NOT (heartline_messages.live AND searchable)")
OPENING_LENGTH = 32


def _owned(name: str, *columns: Column[Any] | Index) -> Table:
    return Table(f"heartline_{name}", metadata, Column("owner", BigInteger, primary_key=True), *columns)


owners = Table(
    "heartline_owners",
    metadata,
    # Random, so that another process's cache cannot mistake a new owner for an erased one.
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("character", Text, nullable=False),
    Column("user", Text, nullable=False),
    Column("last_key", BigInteger, nullable=False),
    # Raised by every write. The next two hold its value when facts or mood last changed.
    Column("seq", BigInteger, nullable=False),
    Column("facts_seq", BigInteger, nullable=False),
    Column("mood_seq", BigInteger, nullable=False),
    Index("heartline_owners_by_name", "character", "user", unique=True),
)

threads = _owned(
    "threads",
    Column("name", Text, primary_key=True),
    Column("head", BigInteger),
    Column("checkpoint", _JSON),
)

turns = _owned(
    "turns",
    Column("key", BigInteger, primary_key=True),
    Column("id", Text, nullable=False),
    Column("thread", Text),  # None for remembered messages that belong to no conversation.
    Column("parent", BigInteger),
    Column("depth", Integer, nullable=False),
    Column("tip", BigInteger),  # The thread's head when this turn's branch was left.
    Column("live", Boolean, nullable=False),
    Column("retried", Boolean, nullable=False, default=False),  # Sent again before it had a reply.
    Column("reflected", Boolean, nullable=False, default=False),
    Column("at", Double, nullable=False),
    Column("reading", _JSON),
    Column("mood_before", Text),  # Set by hand or by an import: the fold goes on from here.
    Column("mood", Text),
    Column("why", _JSON),  # Keys only: it holds no words of other turns.
    Column("origin", _JSON),  # Ids only: the host's run and the trace in which it was said.
    Index("heartline_turns_by_id", "owner", "id", unique=True),
    Index("heartline_turns_by_thread", "owner", "thread", "depth"),
    Index("heartline_moods_by_key", "owner", "key", sqlite_where=_FELT, postgresql_where=_FELT),
    Index("heartline_moods_by_time", "owner", "at", sqlite_where=_FELT, postgresql_where=_FELT),
)

# A forgotten message keeps its row with empty text: other processes see the change, and the id
# cannot come back through a second import.
messages = _owned(
    "messages",
    Column("key", BigInteger, primary_key=True),
    Column("id", Text, nullable=False),
    Column("turn", BigInteger, nullable=False),
    Column("seq", BigInteger, nullable=False),
    Column("live", Boolean, nullable=False),
    Column("searchable", Boolean, nullable=False),  # False: kept for the thread's history alone.
    Column("role", Text, nullable=False),
    Column("said_at", Double, nullable=False),
    Column("space", Text),  # The embedder and width of both vectors.
    Column("speaker", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("happened", _JSON),
    Column("summary", Text, nullable=False),
    Column("deep", _JSON),
    Column("emotions", _JSON),
    Column("terms", LargeBinary, nullable=False),
    Column("notes_terms", LargeBinary, nullable=False),
    Column("terms_version", Integer, nullable=False),
    Column("vector", LargeBinary),
    Column("notes_vector", LargeBinary),
    Index("heartline_messages_by_id", "owner", "id", unique=True),
    Index("heartline_messages_by_turn", "owner", "turn"),
    Index("heartline_messages_by_seq", "owner", "seq"),
    Index("heartline_messages_by_time", "owner", "live", "said_at"),
    Index("heartline_messages_unsearched", "owner", sqlite_where=UNSEARCHED, postgresql_where=UNSEARCHED),
)
ITS_TURN = and_(turns.c.owner == messages.c.owner, turns.c.key == messages.c.turn)

# Finds a message from a chat app's copy of it. With bound numbers, no query would use the index.
OPENING = func.substr(messages.c.text, literal_column("1"), literal_column(str(OPENING_LENGTH)))
Index("heartline_messages_by_opening", messages.c.owner, OPENING, messages.c.key)

# A plan is a fact with a due span. One that was removed or forgotten keeps its row with empty text.
facts = _owned(
    "facts",
    Column("key", BigInteger, primary_key=True),
    Column("id", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("source", Text, nullable=False),
    Column("pinned", Boolean, nullable=False, default=False),
    Column("due_start", Double),
    Column("due_end", Double),
    Column("space", Text),
    Column("vector", LargeBinary),
    Column("digest", Text),  # Of its wording, by which it is known again once the text is gone.
)

# A fact is stated and ended by events, and an event counts only while its turn is live.
fact_events = _owned(
    "fact_events",
    Column("key", BigInteger, primary_key=True),
    Column("fact", BigInteger, nullable=False),
    Column("ends", Boolean, nullable=False),
    Column("turn", BigInteger),  # None: by the user's own hand, an import, or a successor.
    Column("successor", BigInteger),  # The fact that ends this one, for as long as it is stated.
    Column("at", Double, nullable=False),
    Column("corrects", Boolean, nullable=False, server_default=false()),  # The user said it was wrong.
)

aliases = _owned(
    "aliases",
    Column("word", Text, primary_key=True),
    Column("message", BigInteger, primary_key=True),
)

# Turns that wait for reflection. Each half of the result is written once, with its flag.
jobs = _owned(
    "jobs",
    Column("turn", BigInteger, primary_key=True),
    Column("queued_at", Double, nullable=False),
    Column("due_at", Double, nullable=False),  # While there is a holder, the end of its lease.
    Column("holder", Text),
    Column("attempts", Integer, nullable=False, default=0),
    Column("error", Text),
    Column("memory_written", Boolean, nullable=False, default=False),
    Column("facts_written", Boolean, nullable=False, default=False),
    Index("heartline_jobs_by_age", "queued_at"),
)

OWNED = (threads, turns, messages, facts, fact_events, aliases, jobs)
