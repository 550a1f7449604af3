"""One diary's index, kept level with the database, and the routes that search it."""

import gc
import json
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
from sqlalchemy import Text, bindparam, cast, select

from heartline import words
from heartline.memory.aliases import Aliases
from heartline.memory.diary import notes_of
from heartline.memory.owner import AnyRow, Owner, mine
from heartline.memory.vectors import Vectors
from heartline.recall import Entry, Hit, Query, Ranking, Strategy
from heartline.recall.heat import Heat
from heartline.recall.query import addressed_to
from heartline.recall.records import Feel
from heartline.recall.tree import SMALLEST_DIARY, TopicTree
from heartline.stores.index import DiaryIndex, Excerpt
from heartline.stores.tables import messages

# Rows are indexed a batch at a time, so that a large diary is never in memory twice.
BATCH = 5000

# JSON comes as text: most of it is null, and SQLAlchemy would make a call for each.
_CHANGED = select(
    *messages.c["key", "turn", "role", "speaker", "text", "said_at", "summary"],
    *(cast(column, Text) for column in messages.c["happened", "deep", "emotions"]),
    *messages.c["vector", "notes_vector", "terms", "notes_terms", "terms_version", "space", "live"],
).where(mine(messages, messages.c.seq > bindparam("seen"), messages.c.searchable))


class Recollection:
    def __init__(self, owner: Owner, vectors: Vectors, aliases: Aliases, on_load: Callable[[], None]) -> None:
        self._owner = owner
        self._vectors = vectors
        self._aliases = aliases
        self._on_load = on_load
        self._lock = threading.Lock()
        self._index = DiaryIndex()
        self._built_for: tuple[int, str | None] = (0, None)
        self._seen = 0
        self._tree_due_at = SMALLEST_DIARY
        self.nbytes = 0

    def catch_up(self) -> None:
        with self._lock:
            self._current()

    def by_words(self, query: Query) -> Ranking:
        with self._lock:
            return self._current().by_words(self._as_set(query))

    def by_time(self, query: Query) -> Ranking:
        with self._lock:
            return self._current().by_time(self._as_set(query))

    def by_meaning(
        self,
        query: Query,
        vector: np.ndarray | None,
        background: np.ndarray | None,
        strategy: Strategy,
        feel: Feel,
    ) -> Ranking:
        emotions = None if vector is None or strategy == "semantic" else feel(query.text, vector)
        with self._lock:
            index = self._current()
            self._follow_settings(index)
            return index.by_meaning(
                self._as_set(query),
                vector,
                emotions=emotions,
                strategy=strategy,
                background=background,
                feel=feel,
            )

    def fuse(self, query: Query, rankings: Mapping[str, Ranking], limit: int) -> list[Hit]:
        first = self._aliases.in_text(query.text)
        with self._lock:
            return self._current().fuse(self._as_set(query), rankings, limit=limit, first=first)

    def warm(self, hits: Sequence[Hit]) -> None:
        """For chat turns only: a search changes nothing."""
        if self._owner.character.settings.heat:
            with self._lock:
                self._current().heat.warm(hit.key for hit in hits)

    def sharing_words(self, text: str, limit: int) -> list[int]:
        with self._lock:
            return self._current().sharing_words(text, limit)

    def users_latest(self, count: int) -> Excerpt:
        with self._lock:
            return self._current().users_latest(count)

    def _as_set(self, query: Query) -> Query:
        """The query for this character, whose settings say how a subject narrows a period."""
        settings, query = self._owner.character.settings, addressed_to(query, self._owner.character.name)
        if not query.periods:
            return query
        if not settings.filter_period:
            return replace(query, subject=())
        return query if settings.memory_floor is None else replace(query, floor=settings.memory_floor)

    def _current(self) -> DiaryIndex:
        version, space = self._owner.version, self._vectors.space
        if self._built_for != (version.id, space):
            self._index, self._built_for, self._seen = DiaryIndex(), (version.id, space), 0
            self._tree_due_at = SMALLEST_DIARY
            self._on_load()
        if self._seen < version.seq:
            with _without_gc(), self._owner.database.read() as connection:
                if not self._seen:
                    # PostgreSQL sends a whole diary at once, unless a cursor in a transaction reads it.
                    connection.exec_driver_sql("BEGIN")
                changed = connection.execute(
                    _CHANGED if self._seen else _CHANGED.execution_options(yield_per=BATCH),
                    {"me": version.id, "seen": self._seen},
                )
                for rows in changed.partitions(BATCH):
                    self._index.drop([row[0] for row in rows if not row[-1]])
                    self._index.put([_entry(row, space) for row in rows if row[-1]])
            self._seen, self.nbytes = version.seq, self._index.nbytes
        return self._index

    def _follow_settings(self, index: DiaryIndex) -> None:
        settings = self._owner.character.settings
        if not settings.heat:
            index.heat = Heat()
        if not settings.topic_tree:
            index.tree, self._tree_due_at = None, SMALLEST_DIARY
        elif index.embedded >= self._tree_due_at:
            # New memories join the tree as it is. Its books are drawn again when the diary has doubled.
            self._tree_due_at = 2 * index.embedded
            # Not a daemon: one that is stopped inside native code at exit can abort the process.
            threading.Thread(
                target=self._grow_tree, args=(index,), name="heartline-tree", daemon=False
            ).start()

    def _grow_tree(self, index: DiaryIndex) -> None:
        """In a thread of its own. Turns go on without the tree until it is there."""
        with self._lock:
            keys, vectors = index.vectors()
        tree = TopicTree(keys, vectors)
        with self._lock:
            index.plant(tree)


@contextmanager
def _without_gc() -> Iterator[None]:
    """Rows hold no cycles, and looking for them took two fifths of a large diary's load."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _entry(row: AnyRow, space: str | None) -> Entry:
    key, turn, role, speaker, text, said_at, summary, happened, deep, emotions, *rest = row
    vector, notes_vector, terms, notes_terms, terms_version, embedded_in, _ = rest
    notes = notes_of(summary, deep and json.loads(deep))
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
        json.loads(happened) if happened else (),
        notes,
        emotions and json.loads(emotions),
        vector,
        notes_vector,
        terms,
        notes_terms,
    )
