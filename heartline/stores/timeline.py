"""Numbered rows in the order they were said, grouped into sittings, and when their events happened."""

from collections.abc import Sequence

import numpy as np

from heartline.recall.records import Entry, Floats, Period, Rows
from heartline.stores.arrays import with_room

# A silence of this many seconds ends a sitting.
SITTING_GAP = 30 * 60
# "Last year I moved" is no answer to "what did I do on Tuesday", but "this week" may be.
VAGUEST_EVENT = 8 * 24 * 3600


class Timeline:
    def __init__(self) -> None:
        self._said_at = np.zeros(0)  # by row; NaN for a row that is not there
        self._keys = np.zeros(0, np.int64)  # by row
        self._places = np.zeros(0, np.intp)  # by row: its place in time order
        self._count = 0
        # By place.
        self._rows = np.zeros(0, np.intp)
        self._times = np.zeros(0)
        self._sittings = np.zeros(0, np.intp)
        # Row, start and end of each event. Those of a dropped row are emptied.
        self._events = np.zeros((0, 3))
        self._event_count = 0
        self._events_of: dict[int, slice] = {}

    @property
    def nbytes(self) -> int:
        return 6 * self._said_at.nbytes + self._events.nbytes + 200 * len(self._events_of)

    def put(self, rows: Rows, entries: Sequence[Entry]) -> None:
        self._put_events(rows.tolist(), [entry.happened for entry in entries])
        size = int(rows.max()) + 1
        self._said_at = with_room(self._said_at, size, np.nan)
        self._keys, self._places = with_room(self._keys, size), with_room(self._places, size)
        before = self._said_at[rows]
        self._said_at[rows] = [entry.said_at for entry in entries]
        self._keys[rows] = [entry.key for entry in entries]
        changed = before != self._said_at[rows]
        if not changed.any():
            return
        new, latest = self._sorted(rows[changed]), self.rows()[-1:]
        if np.isnan(before[changed]).all() and self._sorted(np.append(latest, new[0]))[-1] == new[0]:
            self._append(new)
        else:  # out of order, as in an import
            self._count = 0
            self._append(self._sorted(np.flatnonzero(~np.isnan(self._said_at))))

    def drop(self, rows: Sequence[int]) -> None:
        self._put_events(rows, [()] * len(rows))
        self._said_at[rows] = np.nan
        # Only what was said later moves, and an undo drops the very latest.
        first = int(self._places[rows].min())
        later = self._rows[first : self._count]
        self._count = first
        self._append(later[~np.isnan(self._said_at[later])])

    def said_at(self, rows: Rows) -> Floats:
        return self._said_at[rows]

    def rows(self) -> Rows:
        """All of them, earliest first."""
        return self._rows[: self._count]

    def sittings(self, rows: Rows) -> Rows:
        return self._sittings[self._places[rows]]

    def in_order(self, rows: Rows) -> Rows:
        """Earliest first, each once."""
        return self._rows[np.unique(self._places[rows])]

    def during(self, periods: Sequence[Period]) -> Rows:
        """The rows that were said in the periods, or tell of something that happened in them."""
        return (
            np.concatenate([self.said_in(periods), self.happened_in(periods)]) if periods else self._rows[:0]
        )

    def said_in(self, periods: Sequence[Period]) -> Rows:
        edges = np.searchsorted(self._times[: self._count], periods).tolist()
        return np.concatenate([self._rows[:0], *(self._rows[start:end] for start, end in edges)])

    def happened_in(self, periods: Sequence[Period]) -> Rows:
        rows, starts, ends = self._events[: self._event_count].T
        found = np.zeros(len(rows), bool)
        for start, end in periods:
            found |= (
                (starts < end) & (start < ends) & (ends - starts <= max(VAGUEST_EVENT, 2 * (end - start)))
            )
        return np.asarray(rows[found], np.intp)

    def neighbours(self, rows: Rows, steps: Sequence[int]) -> Rows:
        """For each step, the row that many messages on in the same sitting, or -1."""
        wanted = self._places[rows] + np.array(steps)[:, None]
        places = wanted.clip(0, self._count - 1)
        return np.where(
            (places == wanted) & (self._sittings[places] == self.sittings(rows)), self._rows[places], -1
        )

    def ongoing(self, now: float) -> int:
        """The number of the sitting that `now` is part of, or -1."""
        place = int(np.searchsorted(self._times[: self._count], now, "right")) - 1
        return int(self._sittings[place]) if place >= 0 and now - self._times[place] < SITTING_GAP else -1

    def first_sitting(self) -> Rows:
        return self._sitting(0)

    def last_sitting(self, now: float) -> Rows:
        """The latest sitting that is over, or else the one that is going on."""
        place = int(np.searchsorted(self._times[: self._count], now, "right")) - 1
        if place < 0:
            return self._rows[:0]
        return self._sitting(max(int(self._sittings[place]) - (self.ongoing(now) >= 0), 0))

    def _sitting(self, number: int) -> Rows:
        start, end = np.searchsorted(self._sittings[: self._count], [number, number + 1])
        return self._rows[start:end]

    def _append(self, rows: Rows) -> None:
        start, end = self._count, self._count + len(rows)
        latest, sitting = (self._times[start - 1], self._sittings[start - 1]) if start else (-np.inf, -1)
        self._rows, self._times = with_room(self._rows, end), with_room(self._times, end)
        self._sittings = with_room(self._sittings, end)
        self._rows[start:end], self._times[start:end] = rows, self._said_at[rows]
        self._sittings[start:end] = sitting + np.cumsum(
            np.diff(self._times[start:end], prepend=latest) >= SITTING_GAP
        )
        self._places[rows] = np.arange(start, end)
        self._count = end

    def _sorted(self, rows: Rows) -> Rows:
        """A message and its reply may share a time, and then their keys decide."""
        return rows[np.lexsort((self._keys[rows], self._said_at[rows]))]

    def _put_events(self, rows: Sequence[int], happened: Sequence[Sequence[Period]]) -> None:
        events: list[tuple[float, float, float]] = []
        for row, periods in zip(rows, happened, strict=True):
            if row in self._events_of:
                self._events[self._events_of.pop(row)] = np.nan
            if periods:
                start = self._event_count + len(events)
                self._events_of[row] = slice(start, start + len(periods))
                events += [(row, *period) for period in periods]
        if events:
            start, self._event_count = self._event_count, self._event_count + len(events)
            self._events = with_room(self._events, self._event_count)
            self._events[start : self._event_count] = events
