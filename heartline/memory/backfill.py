"""Give vectors to what has none from the present embedder: after an outage, or a change of embedder."""

import logging
import threading
from collections.abc import Callable, Collection, Sequence

from sqlalchemy import ColumnElement, Table, bindparam, func, select, update

from heartline.errors import ModelError
from heartline.memory.diary import notes_of
from heartline.memory.owner import AnyRow, Owner, chunks, mine
from heartline.memory.vectors import Vectors, pack
from heartline.stores.tables import facts, messages

BATCH = 64
ANNOUNCED_FROM = 200

log = logging.getLogger("heartline")


def _stale(table: Table, *conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    return mine(table, table.c.space.is_distinct_from(bindparam("wanted")), *conditions)


_MESSAGES = _stale(messages, messages.c.text != "", messages.c.searchable)
_FACTS = _stale(facts, facts.c.text != "", facts.c.due_end.is_(None))
# A message that was forgotten or summarised in the meantime is left as it is.
_SET_MESSAGE = update(messages).where(
    _MESSAGES, messages.c.key == bindparam("at"), messages.c.seq == bindparam("was")
)
_SET_FACT = update(facts).where(mine(facts, facts.c.key == bindparam("at"), facts.c.text != ""))


def missing_vectors(owner: Owner, space: str | None) -> int:
    counts = (
        owner.rows(select(func.count()).where(stale), wanted=space or "") for stale in (_MESSAGES, _FACTS)
    )
    return sum(rows[0][0] for rows in counts)


class Backfill:
    def __init__(self, owner: Owner, vectors: Vectors, in_flight: Callable[[], Collection[int]]) -> None:
        self._owner = owner
        self._vectors = vectors
        self._in_flight = in_flight
        self._lock = threading.Lock()

    def run(self, stopped: Callable[[], bool]) -> None:
        """Newest first, since those are asked about most. Raises ModelError while the embedder is down."""
        with self._lock:
            if self._vectors.space is None:
                self._vectors.embed(["."])
            space = self._vectors.space
            for batch in chunks(
                self._owner.rows(select(*facts.c["owner", "key", "text"]).where(_FACTS), wanted=space), BATCH
            ):
                self._embed_facts(list(batch), space)
            stale = select(*messages.c["key", "turn"]).where(_MESSAGES).order_by(messages.c.key.desc())
            busy = set(self._in_flight())
            rows = self._owner.rows(stale, wanted=space)
            keys = [row.key for row in rows if row.turn not in busy and row.turn not in self._in_flight()]
            told = -1
            for done, part in enumerate(chunks(keys, BATCH)):
                if stopped():
                    return
                if len(keys) >= ANNOUNCED_FROM and (quarter := 4 * done * BATCH // len(keys)) > told:
                    told = quarter
                    log.warning("Embedding memories in the background: %d of %d.", done * BATCH, len(keys))
                self._embed_messages(list(part), space)

    def _embed_facts(self, rows: list[AnyRow], space: str | None) -> None:
        packed = self._packed([row.text for row in rows])
        with self._owner.write(durable=False, of=rows[0].owner) as change:
            done = [row for row in rows if row.text in packed]
            change.run_each(
                _SET_FACT, [{"at": row.key, "vector": packed[row.text], "space": space} for row in done]
            )
            change.facts_changed = True

    def _embed_messages(self, keys: list[int], space: str | None) -> None:
        found = select(*messages.c["owner", "key", "seq", "text", "summary", "deep"]).where(
            _MESSAGES, messages.c.key.in_(keys)
        )
        rows = [(row, notes_of(row.summary, row.deep)) for row in self._owner.rows(found, wanted=space)]
        texts = list(dict.fromkeys(text for row, notes in rows for text in (row.text, notes) if text))
        packed = self._packed(texts)
        if not (rows := [(row, notes) for row, notes in rows if row.text in packed]):
            return
        with self._owner.write(durable=False, of=rows[0][0].owner) as change:
            common = {"wanted": space, "space": space, "seq": change.seq}
            change.run_each(
                _SET_MESSAGE,
                [
                    common
                    | {
                        "at": row.key,
                        "was": row.seq,
                        "vector": packed[row.text],
                        "notes_vector": packed.get(notes),
                    }
                    for row, notes in rows
                ],
            )

    def _packed(self, texts: Sequence[str]) -> dict[str, bytes | None]:
        """A text that a working embedder refuses is left out, so that it holds back no other."""
        try:
            return dict(zip(texts, map(pack, self._vectors.embed(texts)), strict=True))
        except ModelError:
            self._vectors.embed(["."])
        half = len(texts) // 2
        return self._packed(texts[:half]) | self._packed(texts[half:]) if half else {}
