"""Reading threads back, and moving along them: undo, and going back to another version of a turn."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import and_, bindparam, func, select

from heartline.errors import InputError, NotFoundError
from heartline.memory.branches import TURNS, head_of, move_head, turn_named
from heartline.memory.diary import Diary
from heartline.memory.moods import Moods
from heartline.memory.owner import AnyRow, Owner, mine
from heartline.records import Thread, Turn
from heartline.stores.tables import ITS_TURN, messages, threads, turns

_IN_THREAD = and_(
    turns.c.thread == bindparam("thread"),
    turns.c.depth >= bindparam("start"),
    turns.c.depth < bindparam("end"),
)
_LINES = (
    select(turns.c.depth, *messages.c["key", "role", "text"])
    .join(messages, ITS_TURN)
    .where(mine(turns, _IN_THREAD, turns.c.live, messages.c.text != ""))
    .order_by(turns.c.depth, messages.c.key)
)


class Conversation:
    def __init__(self, owner: Owner, diary: Diary, moods: Moods) -> None:
        self._owner = owner
        self._diary = diary
        self._moods = moods

    def lines(self, thread: str, start: int, end: int) -> Sequence[AnyRow]:
        """The live messages between two depths, in order."""
        return self._owner.rows(_LINES, thread=thread, start=start, end=end)

    def lines_before(self, thread: str, depth: int) -> Sequence[AnyRow]:
        """As much history as her prompt may show."""
        return self.lines(thread, depth - self._owner.character.settings.history_length // 2, depth)

    def history(self, thread: str, limit: int | None, before: str | None) -> list[Turn]:
        head = head_of(self._owner, thread)
        end = turn_named(self._owner, before).depth if before else head.depth + 1 if head else 0
        found: list[Turn] = []
        # Forgotten turns keep their places, so one page of depths may not fill the list.
        while end > 0 and (limit is None or len(found) < limit):
            start = 0 if limit is None else max(0, end - limit)
            rows = self._owner.rows(TURNS.where(_IN_THREAD), thread=thread, start=start, end=end)
            found, end = self._describe([row for row in rows if row.live], rows) + found, start
        return found[-limit:] if limit else found

    def after(self, turn_id: str, limit: int) -> list[Turn]:
        turn, found = turn_named(self._owner, turn_id), list[Turn]()
        head = head_of(self._owner, turn.thread) if turn.thread else None
        start = turn.depth + 1
        while head and start <= head.depth and len(found) < limit:
            rows = self._owner.rows(
                TURNS.where(_IN_THREAD), thread=turn.thread, start=start, end=start + limit
            )
            found, start = found + self._describe([row for row in rows if row.live], rows), start + limit
        return found[:limit]

    def turn(self, turn_id: str) -> Turn:
        row = turn_named(self._owner, turn_id)
        beside = self._owner.rows(
            TURNS.where(_IN_THREAD), thread=row.thread, start=row.depth, end=row.depth + 1
        )
        if described := self._describe([row], beside or [row]):
            return described[0]
        raise NotFoundError(f"The turn {turn_id!r} was forgotten.")

    def last(self, thread: str) -> Turn:
        if found := self.history(thread, 1, None):
            return found[0]
        raise NotFoundError(f"Nothing has been said in the thread {thread!r}.")

    def threads(self, limit: int | None, offset: int = 0) -> list[Thread]:
        """The one last spoken in comes first."""
        # The page is cut first, so that only its own openings are looked up.
        page = (
            select(threads.c.name, *turns.c["at", "key"])
            .join(turns, and_(turns.c.owner == threads.c.owner, turns.c.key == threads.c.head))
            .where(mine(threads))
            .order_by(turns.c.at.desc(), turns.c.key.desc())
            .limit(limit)
            .offset(offset)
            .subquery()
        )
        # Subqueries and not a join, for which SQLite would read all of the owner's messages.
        first = turns.alias()
        words = (
            select(func.substr(messages.c.text, 1, 80))
            .where(mine(messages, messages.c.turn == first.c.key, messages.c.text != ""))
            .order_by(messages.c.role.desc())  # The user's first.
            .limit(1)
            .correlate(first)
            .scalar_subquery()
        )
        opening = (
            select(words)
            .select_from(first)
            .where(mine(first, first.c.thread == page.c.name, first.c.live, words.is_not(None)))
            .order_by(first.c.depth)
            .limit(1)
        )
        found = select(page.c.name, opening.scalar_subquery(), page.c.at)
        rows = self._owner.rows(found.order_by(page.c.at.desc(), page.c.key.desc()))
        return [Thread(name, text, self._owner.time(at)) for name, text, at in rows if text]

    def undo(self, thread: str) -> Turn:
        with self._owner.write() as change:
            undone = self.last(thread)  # Under the lock, or a turn that came meanwhile would go with it.
            self._moods.refold(change, move_head(change, thread, turn_named(change, undone.id).parent))
        return undone

    def switch(self, turn_id: str) -> None:
        """Back to a turn that was replaced or undone, with all that had followed it."""
        with self._owner.write() as change:
            turn = turn_named(change, turn_id)
            if turn.thread is None:
                raise InputError(f"The turn {turn_id!r} belongs to no thread.")
            if not turn.live:
                self._moods.refold(change, move_head(change, turn.thread, turn.tip))

    def _describe(self, rows: Sequence[AnyRow], beside: Sequence[AnyRow]) -> list[Turn]:
        said: dict[int, dict[str, str]] = defaultdict(dict)
        for message in self._diary.of_turns([row.key for row in beside]):
            said[message.turn][message.role] = message.text
        versions = defaultdict(list)
        for row in sorted(beside, key=lambda row: row.key):
            if row.live or "assistant" in said[row.key]:
                versions[row.parent].append(row.id)
        return [
            Turn(
                row.id,
                row.thread,
                self._owner.time(row.at),
                said[row.key].get("user"),
                said[row.key].get("assistant"),
                versions[row.parent],
            )
            for row in sorted(rows, key=lambda row: row.depth)
            if said[row.key]
        ]
