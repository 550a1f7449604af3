"""The first tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "heartline_aliases",
        sa.Column("owner", sa.BigInteger(), nullable=False),
        sa.Column("word", sa.Text(), nullable=False),
        sa.Column("message", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("owner", "word", "message"),
    )
    op.create_table(
        "heartline_fact_events",
        sa.Column("owner", sa.BigInteger(), nullable=False),
        sa.Column("key", sa.BigInteger(), nullable=False),
        sa.Column("fact", sa.BigInteger(), nullable=False),
        sa.Column("ends", sa.Boolean(), nullable=False),
        sa.Column("turn", sa.BigInteger(), nullable=True),
        sa.Column("successor", sa.BigInteger(), nullable=True),
        sa.Column("at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("owner", "key"),
    )
    op.create_table(
        "heartline_facts",
        sa.Column("owner", sa.BigInteger(), nullable=False),
        sa.Column("key", sa.BigInteger(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("pinned", sa.Boolean(), nullable=False),
        sa.Column("due_start", sa.Double(), nullable=True),
        sa.Column("due_end", sa.Double(), nullable=True),
        sa.Column("space", sa.Text(), nullable=True),
        sa.Column("vector", sa.LargeBinary(), nullable=True),
        sa.PrimaryKeyConstraint("owner", "key"),
    )
    op.create_table(
        "heartline_jobs",
        sa.Column("owner", sa.BigInteger(), nullable=False),
        sa.Column("turn", sa.BigInteger(), nullable=False),
        sa.Column("queued_at", sa.Double(), nullable=False),
        sa.Column("due_at", sa.Double(), nullable=False),
        sa.Column("holder", sa.Text(), nullable=True),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("memory_written", sa.Boolean(), nullable=False),
        sa.Column("facts_written", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("owner", "turn"),
    )
    op.create_index("heartline_jobs_by_age", "heartline_jobs", ["queued_at"], unique=False)
    op.create_table(
        "heartline_messages",
        sa.Column("owner", sa.BigInteger(), nullable=False),
        sa.Column("key", sa.BigInteger(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("turn", sa.BigInteger(), nullable=False),
        sa.Column("seq", sa.BigInteger(), nullable=False),
        sa.Column("live", sa.Boolean(), nullable=False),
        sa.Column("searchable", sa.Boolean(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("said_at", sa.Double(), nullable=False),
        sa.Column("space", sa.Text(), nullable=True),
        sa.Column("speaker", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("happened", sa.JSON(), nullable=True),
        sa.Column("summary", sa.Text(), nullable=False),
        sa.Column("deep", sa.JSON(), nullable=True),
        sa.Column("emotions", sa.JSON(), nullable=True),
        sa.Column("terms", sa.LargeBinary(), nullable=False),
        sa.Column("notes_terms", sa.LargeBinary(), nullable=False),
        sa.Column("terms_version", sa.Integer(), nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=True),
        sa.Column("notes_vector", sa.LargeBinary(), nullable=True),
        sa.PrimaryKeyConstraint("owner", "key"),
    )
    op.create_index("heartline_messages_by_id", "heartline_messages", ["owner", "id"], unique=True)
    op.create_index("heartline_messages_by_seq", "heartline_messages", ["owner", "seq"], unique=False)
    op.create_index(
        "heartline_messages_by_time", "heartline_messages", ["owner", "live", "said_at"], unique=False
    )
    op.create_index("heartline_messages_by_turn", "heartline_messages", ["owner", "turn"], unique=False)
    op.create_index(
        "heartline_messages_unsearched",
        "heartline_messages",
        ["owner"],
        unique=False,
        sqlite_where=sa.text("NOT (heartline_messages.live AND searchable)"),
        postgresql_where=sa.text("NOT (heartline_messages.live AND searchable)"),
    )
    op.create_table(
        "heartline_owners",
        sa.Column("id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("character", sa.Text(), nullable=False),
        sa.Column("user", sa.Text(), nullable=False),
        sa.Column("last_key", sa.BigInteger(), nullable=False),
        sa.Column("seq", sa.BigInteger(), nullable=False),
        sa.Column("facts_seq", sa.BigInteger(), nullable=False),
        sa.Column("mood_seq", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("heartline_owners_by_name", "heartline_owners", ["character", "user"], unique=True)
    op.create_table(
        "heartline_threads",
        sa.Column("owner", sa.BigInteger(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("head", sa.BigInteger(), nullable=True),
        sa.Column("checkpoint", sa.JSON(), nullable=True),
        sa.PrimaryKeyConstraint("owner", "name"),
    )
    op.create_table(
        "heartline_turns",
        sa.Column("owner", sa.BigInteger(), nullable=False),
        sa.Column("key", sa.BigInteger(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("thread", sa.Text(), nullable=True),
        sa.Column("parent", sa.BigInteger(), nullable=True),
        sa.Column("depth", sa.Integer(), nullable=False),
        sa.Column("tip", sa.BigInteger(), nullable=True),
        sa.Column("live", sa.Boolean(), nullable=False),
        sa.Column("retried", sa.Boolean(), nullable=False),
        sa.Column("reflected", sa.Boolean(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("reading", sa.JSON(), nullable=True),
        sa.Column("mood_before", sa.Text(), nullable=True),
        sa.Column("mood", sa.Text(), nullable=True),
        sa.Column("why", sa.JSON(), nullable=True),
        sa.Column("origin", sa.JSON(), nullable=True),
        sa.PrimaryKeyConstraint("owner", "key"),
    )
    op.create_index(
        "heartline_moods_by_key",
        "heartline_turns",
        ["owner", "key"],
        unique=False,
        sqlite_where=sa.text("mood IS NOT NULL"),
        postgresql_where=sa.text("mood IS NOT NULL"),
    )
    op.create_index(
        "heartline_moods_by_time",
        "heartline_turns",
        ["owner", "at"],
        unique=False,
        sqlite_where=sa.text("mood IS NOT NULL"),
        postgresql_where=sa.text("mood IS NOT NULL"),
    )
    op.create_index("heartline_turns_by_id", "heartline_turns", ["owner", "id"], unique=True)
    op.create_index(
        "heartline_turns_by_thread", "heartline_turns", ["owner", "thread", "depth"], unique=False
    )
