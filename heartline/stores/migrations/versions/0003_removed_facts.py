"""A removed fact leaves a digest, and a correction says which fact was wrong."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

# Until now a fact counted as corrected if the first to end it was the user's own.
_MARK_CORRECTIONS = """
UPDATE heartline_fact_events SET corrects = true WHERE (owner, fact, successor) IN (
    SELECT ended.owner, ended.fact, ended.successor
    FROM (
        SELECT e.owner, e.fact, min(e.successor) AS successor
        FROM heartline_fact_events e
        WHERE EXISTS (
            SELECT 1 FROM heartline_fact_events s
            LEFT JOIN heartline_turns t ON t.owner = s.owner AND t.key = s.turn
            WHERE s.owner = e.owner AND s.fact = e.successor AND NOT s.ends AND (s.turn IS NULL OR t.live)
        )
        GROUP BY e.owner, e.fact
    ) ended
    JOIN heartline_facts f ON f.owner = ended.owner AND f.key = ended.successor
    WHERE f.source = 'user'
)
"""


def upgrade() -> None:
    op.add_column("heartline_facts", sa.Column("digest", sa.Text()))
    op.add_column(
        "heartline_fact_events",
        sa.Column("corrects", sa.Boolean(), nullable=False, server_default=sa.false()),
    )
    op.execute(_MARK_CORRECTIONS)
