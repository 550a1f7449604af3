"""The few reads that matching needs. Each goes through an index, whatever the diary's size."""

from collections.abc import Iterable

from sqlalchemy import Executable, and_, bindparam, select

from heartline.memory.owner import Owner, chunks, mine
from heartline.memory.resent.transcript import Stored
from heartline.stores.tables import OPENING, OPENING_LENGTH, messages, threads, turns

CANDIDATES = 6

_SAID, _REPLY, _HEAD = messages.alias(), messages.alias(), turns.alias()
_TURNS = (
    select(*turns.c["key", "id", "thread", "parent", "depth", "live", "at"], _HEAD.c.depth)
    .add_columns(_SAID.c.id, _SAID.c.text, _REPLY.c.text)
    .outerjoin_from(turns, threads, and_(threads.c.owner == turns.c.owner, threads.c.name == turns.c.thread))
    .outerjoin(_HEAD, and_(_HEAD.c.owner == turns.c.owner, _HEAD.c.key == threads.c.head))
    .where(mine(turns))
)
for _half, _role in (_SAID, "user"), (_REPLY, "assistant"):
    _TURNS = _TURNS.outerjoin(
        _half, and_(_half.c.owner == turns.c.owner, _half.c.turn == turns.c.key, _half.c.role == _role)
    )

_BEGINNING = select(messages.c.turn).where(mine(messages, bindparam("opening") == OPENING))
_HOLDING = _TURNS.where(turns.c.key.in_(_BEGINNING.order_by(messages.c.key.desc()).limit(CANDIDATES)))
_ANY = _BEGINNING.limit(1)
_BY_KEY = _TURNS.where(turns.c.key == bindparam("key"))
_LATEST = _TURNS.where(turns.c.live).order_by(turns.c.key.desc()).limit(1)
_LIVE = _TURNS.where(
    turns.c.thread == bindparam("thread"),
    turns.c.depth.between(bindparam("start"), bindparam("end")),
    turns.c.live,
)
_LAST = (
    _TURNS.where(turns.c.thread == bindparam("thread"), turns.c.live).order_by(turns.c.depth.desc()).limit(1)
)
_TEXTS = select(messages.c.text).where(mine(messages, OPENING.in_(bindparam("openings", expanding=True))))


class Lookups:
    def __init__(self, owner: Owner) -> None:
        self._owner = owner

    def holding(self, text: str) -> list[Stored]:
        """The latest turns with a message that begins as this one does, newest first."""
        return sorted(self._turns(_HOLDING, opening=text[:OPENING_LENGTH]), reverse=True)

    def turn(self, key: int) -> Stored | None:
        return next(iter(self._turns(_BY_KEY, key=key)), None)

    def latest(self) -> Stored | None:
        return next(iter(self._turns(_LATEST)), None)

    def head(self, thread: str) -> Stored | None:
        return next(iter(self._turns(_LAST, thread=thread)), None)

    def live(self, thread: str, start: int, end: int) -> list[Stored]:
        """From one depth to another, both included."""
        return sorted(self._turns(_LIVE, thread=thread, start=start, end=end), key=lambda turn: turn.depth)

    def any_forgotten(self) -> bool:
        return bool(self._owner.rows(_ANY, opening=""))

    def known(self, texts: Iterable[str]) -> set[str]:
        """Those that the diary holds, word for word."""
        texts = set(texts)
        openings = sorted({text[:OPENING_LENGTH] for text in texts})
        rows = (row for part in chunks(openings) for row in self._owner.rows(_TEXTS, openings=part))
        return texts & {row.text for row in rows}

    def _turns(self, statement: Executable, **values: object) -> list[Stored]:
        return [Stored(*row) for row in self._owner.rows(statement, **values) if row.thread is not None]
