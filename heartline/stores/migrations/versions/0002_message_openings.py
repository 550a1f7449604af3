"""An index on how each message begins. Alembic cannot generate one on an expression."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_index(
        "heartline_messages_by_opening",
        "heartline_messages",
        ["owner", sa.text("substr(text, 1, 32)"), "key"],
    )
