"""One diary's index, kept level with the database, and the routes that search it."""

import threading
from collections.abc import Callable, Mapping, Sequence

import numpy as np
from sqlalchemy import bindparam, select

from heartline import words
from heartline.memory.aliases import Aliases
from heartline.memory.diary import notes_of
from heartline.memory.owner import AnyRow, Owner, mine
from heartline.memory.vectors import Vectors
from heartline.recall import Entry, Hit, Query, Ranking, Strategy
from heartline.stores.index import DiaryIndex
from heartline.stores.tables import messages

_CHANGED = select(
    *messages.c[
        "key", "turn", "role", "speaker", "text", "said_at", "happened", "summary", "deep", "emotions"
    ],
    *messages.c["vector", "notes_vector", "terms", "notes_terms", "terms_version", "space", "live"],
).where(mine(messages, messages.c.seq > bindparam("seen"), messages.c.searchable))


class Recollection:
    def __init__(self, owner: Owner, vectors: Vectors, aliases: Aliases, on_load: Callable[[], None]) -> None:
        self._owner = owner
        self._vectors = vectors
        self._aliases = aliases
        self._on_load = on_load
        self._lock = threading.Lock()
        self._index = DiaryIndex(owner.zone)
        self._built_for: tuple[int, str | None] = (0, None)
        self._seen = 0
        self.nbytes = 0

    def by_words(self, query: Query) -> Ranking:
        with self._lock:
            return self._current().by_words(query)

    def by_time(self, query: Query) -> Ranking:
        with self._lock:
            return self._current().by_time(query)

    def by_meaning(
        self, query: Query, vector: np.ndarray | None, strategy: Strategy, emotions: Sequence[float] | None
    ) -> Ranking:
        with self._lock:
            return self._current().by_meaning(query, vector, emotions=emotions, strategy=strategy)

    def fuse(self, query: Query, rankings: Mapping[str, Ranking], limit: int) -> list[Hit]:
        first = self._aliases.in_text(query.text)
        with self._lock:
            return self._current().fuse(query, rankings, limit=limit, first=first)

    def _current(self) -> DiaryIndex:
        version, space = self._owner.version, self._vectors.space
        if self._built_for != (version.id, space):
            self._index, self._built_for, self._seen = DiaryIndex(self._owner.zone), (version.id, space), 0
            self._on_load()
        if self._seen < version.seq:
            rows = sorted(self._owner.rows(_CHANGED, seen=self._seen), key=lambda row: row[0])
            self._index.drop([row[0] for row in rows if not row[-1]])
            self._index.put([_entry(row, space) for row in rows if row[-1]])
            self._seen, self.nbytes = version.seq, self._index.nbytes
        return self._index


def _entry(row: AnyRow, space: str | None) -> Entry:
    key, turn, role, speaker, text, said_at, happened, summary, deep, emotions, *rest = row
    vector, notes_vector, terms, notes_terms, terms_version, embedded_in, _ = rest
    notes = notes_of(summary, deep)
    if embedded_in != space or space is None:
        vector = notes_vector = None
    if terms_version != words.VERSION:
        terms, notes_terms = words.pack(text), words.pack(notes)
    return Entry(
        key,
        str(turn),
        role,
        speaker,
        text,
        said_at,
        happened or (),
        notes,
        emotions,
        vector,
        notes_vector,
        terms,
        notes_terms,
    )
