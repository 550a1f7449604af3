"""Gives each message of a diary a row number, and keeps what the ranking rules ask about it."""

from collections.abc import Iterable, Sequence

import numpy as np

from heartline import words
from heartline.recall.records import Entry, Floats, Mask, Rows
from heartline.stores.arrays import with_room

# In place of the eight emotions, which are never below 1.
UNREAD = (0.0,) * 8


class Catalog:
    """Rows are never reused, so the arrays may be longer than the diary."""

    def __init__(self) -> None:
        self.row_of: dict[int, int] = {}
        self.size = 0
        self.keys: Rows = np.zeros(0, np.int64)
        self.speakers: Rows = np.zeros(0, np.int32)
        self.by_user: Mask = np.zeros(0, bool)
        self.names_a_time: Mask = np.zeros(0, bool)
        self.emotions: Floats = np.zeros((0, len(UNREAD)), np.float32)
        self.texts: dict[int, str] = {}
        self._notes: dict[int, str] = {}
        self.names: dict[frozenset[str], int] = {}  # the words of each speaker's name
        self._characters = 0

    @property
    def nbytes(self) -> int:
        return 2 * self._characters + 300 * self.size

    def put(self, entries: Sequence[Entry]) -> list[int]:
        new = [entry.key for entry in entries if entry.key not in self.row_of]
        self.row_of.update(zip(new, range(self.size, self.size + len(new)), strict=True))
        self.size += len(new)
        self.keys, self.speakers, self.by_user, self.names_a_time, self.emotions = (
            with_room(column, self.size)
            for column in (self.keys, self.speakers, self.by_user, self.names_a_time, self.emotions)
        )
        rows = [self.row_of[entry.key] for entry in entries]
        speakers = {name: self._speaker(name) for name in {entry.speaker for entry in entries}}
        places = np.array(rows)
        self.keys[places] = [entry.key for entry in entries]
        self.speakers[places] = [speakers[entry.speaker] for entry in entries]
        self.by_user[places] = [entry.role == "user" for entry in entries]
        self.names_a_time[places] = [bool(entry.happened) for entry in entries]
        self.emotions[places] = [entry.emotions or UNREAD for entry in entries]
        self.texts.update(zip(rows, (entry.text for entry in entries), strict=True))
        self._notes.update(zip(rows, (entry.notes for entry in entries), strict=True))
        self._characters += sum(len(entry.text) + len(entry.notes) for entry in entries)
        return rows

    def drop(self, keys: Iterable[int]) -> list[int]:
        rows = [self.row_of.pop(key) for key in keys if key in self.row_of]
        for row in rows:
            del self.texts[row], self._notes[row]
        return rows

    def searched_text(self, row: int) -> str:
        return f"{self.texts[row]}\n{self._notes[row]}"

    def rows(self, keys: Iterable[int]) -> Rows:
        return np.array([self.row_of[key] for key in keys if key in self.row_of], np.intp)

    def mask(self, rows: Rows) -> Mask:
        mask = np.zeros(self.size, bool)
        mask[rows] = True
        return mask

    def _speaker(self, name: str) -> int:
        return self.names.setdefault(frozenset(words.split(name)), len(self.names))
