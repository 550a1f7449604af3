"""The two writes of a turn: the user's message before the model is called, and her reply after."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple, NotRequired
from zoneinfo import ZoneInfo

import numpy as np
from sqlalchemy import bindparam, select, update
from typing_extensions import TypedDict

from heartline.emotion import EMOTIONS, MoodRecord, Reading
from heartline.errors import InputError
from heartline.memory import jobs
from heartline.memory.branches import head_of, move_head, set_head, turn_at, turn_named
from heartline.memory.diary import Diary, message_row, placed
from heartline.memory.fact_changes import add_event
from heartline.memory.facts import Facts
from heartline.memory.moods import Moods
from heartline.memory.origins import origin_of
from heartline.memory.owner import AnyRow, Change, Owner, Reader, mine, new_id
from heartline.memory.vectors import Vectors, pack
from heartline.stores.tables import messages, turns

# With an ORDER BY, SQLite would read all of the owner's messages by key to save itself the sort.
_SAID = select(*messages.c["key", "id", "turn", "role", "text"]).where(mine(messages))
_SAID_IN = _SAID.where(messages.c.turn == bindparam("turn"))
_NAMED = _SAID.where(messages.c.id.in_(bindparam("ids", expanding=True)))
_SET_TURN = update(turns).where(mine(turns, turns.c.key == bindparam("turn")))
_SET_MESSAGE = update(messages).where(mine(messages, messages.c.key == bindparam("message")))
_FORGOTTEN = "That message was forgotten, so it cannot be answered again."


class OpenTurn(TypedDict):
    """The turn in hand, as the graph's state holds it."""

    id: str
    key: int
    thread: str
    depth: int
    message: int
    text: str
    now: str
    zone: str | None
    seconds_away: float | None
    restore: int | None  # The head to go back to if a regenerated reply fails.
    again: NotRequired[bool]  # A host's fork asks for another reply to the same words.


class Branch(NamedTuple):
    """A place for a turn other than the head: under `parent`, or with None at the thread's start."""

    parent: int | None


@dataclass(frozen=True)
class Outcome:
    reply: str | None
    vector: np.ndarray | None
    reading: Reading
    mood: MoodRecord | None
    mood_before: MoodRecord | None
    why: dict[str, Any]


class Finished(NamedTuple):
    reply: str | None  # The one that stands in the diary.
    embedded: bool


def moment_of(turn: OpenTurn, owner: Owner) -> datetime:
    """An ISO time holds only an offset, and "yesterday" needs the zone's summer time too."""
    return datetime.fromisoformat(turn["now"]).astimezone(
        ZoneInfo(turn["zone"]) if turn["zone"] else owner.zone
    )


def messages_named(reader: Reader, ids: Sequence[str]) -> dict[str, AnyRow]:
    return {row.id: row for row in reader.rows(_NAMED, ids=ids)} if ids else {}


class Turns:
    def __init__(self, owner: Owner, vectors: Vectors, diary: Diary, moods: Moods, facts: Facts) -> None:
        self._owner = owner
        self._vectors = vectors
        self._diary = diary
        self._moods = moods
        self._facts = facts

    def open(
        self,
        text: str,
        thread: str,
        now: datetime,
        message_id: str | None,
        branch: Branch | None,
        origin: dict[str, str] | None = None,
    ) -> OpenTurn:
        """The same message delivered twice is one turn, unless a `branch` asks for another version."""
        row = message_row("user", text, now)
        # The reply's write is the durable one, and it carries this one to the disk too.
        with self._owner.write(create=True, durable=False) as change:
            known = messages_named(change, [message_id]).get(message_id) if message_id else None
            earlier = turn_at(change, known.turn) if known else None
            if known and earlier and earlier.thread == thread:
                if not known.text:
                    raise InputError(_FORGOTTEN)
                if known.text == text and branch is None:
                    at = self._owner.time(earlier.at)
                    return _opened(earlier.id, earlier.key, thread, earlier.depth, known.key, text, at)

            head = head_of(change, thread)
            if (
                branch is None
                and head
                and [(m.role, m.text) for m in _said(change, head.key)] == [("user", text)]
            ):
                change.run(_SET_TURN, turn=head.key, retried=True)
                branch = Branch(head.parent)
            parent = head
            if branch:
                self._moods.refold(change, move_head(change, thread, branch.parent))
                parent = turn_at(change, branch.parent)

            away = self._diary.seconds_away(change, now)
            turn_id, key, depth = self._append(change, thread, parent, now, origin)
            message = self._placed(change, row, turn_id if known or not message_id else message_id, key)
            change.add(messages, message)
            jobs.enqueue(change, key)
        return _opened(
            turn_id, key, thread, depth, message["key"], text, now, away, head.key if head else None
        )

    def reply_to(self, turn: OpenTurn) -> str | None:
        said = _said(self._owner, turn["key"])
        if not any(row.text == turn["text"] for row in said):
            raise InputError(_FORGOTTEN)
        return next((row.text for row in said if row.role == "assistant"), None)

    def reopen(self, turn: OpenTurn, text: str) -> OpenTurn:
        """A version of the turn that waits for a reply to `text`: itself, one already begun, or a new one."""
        old, again = turn_named(self._owner, turn["id"]), text == turn["text"]
        if not all(row.text for row in _said(self._owner, old.key)):
            raise InputError(_FORGOTTEN)
        for row in (old, head_of(self._owner, turn["thread"])):
            said = _said(self._owner, row.key) if row and row.live and row.parent == old.parent else ()
            if row and [(one.role, one.text) for one in said] == [("user", text)]:
                if row is old:
                    return turn
                begun: OpenTurn = {**turn, "id": row.id, "key": row.key, "message": said[0].key, "text": text}
                return {**begun, "restore": old.tip, "again": again}
        now, origin = moment_of(turn, self._owner), origin_of(self._owner, old.key)
        return self.open(text, turn["thread"], now, None, Branch(old.parent), origin) | {"again": again}

    def finish(self, turn: OpenTurn, outcome: Outcome, *, restore: bool, hold_job: bool) -> Finished:
        """Without a reply, `restore` goes back to the branch that was left."""
        key, now, space = turn["key"], moment_of(turn, self._owner), self._vectors.space
        reply = self._reply_row(outcome.reply, now) if outcome.reply else None
        with self._owner.write() as change:
            said, current = _said(change, key), turn_at(change, key)
            if not current or current.id != turn["id"] or [bool(row.text) for row in said] != [True]:
                # Forgotten meanwhile, or answered by a second delivery.
                stored = (row.text for row in said[1:] if current and current.id == turn["id"])
                return Finished(next(stored, None) or outcome.reply, embedded=True)
            follow_up = outcome.why.get("follow_up")
            if reply and follow_up in self._facts.ledger(change).plans:
                add_event(change, outcome.why["follow_up"], now, ends=True, turn=key)
            change.run(
                _SET_MESSAGE,
                message=turn["message"],
                seq=change.seq,
                vector=pack(outcome.vector),
                space=None if outcome.vector is None else space,
                emotions=[outcome.reading.emotions[name] for name in EMOTIONS],
            )
            change.run(_SET_TURN, turn=key, why=outcome.why)
            if outcome.mood:
                self._moods.store(change, key, outcome.reading, outcome.mood, outcome.mood_before)
            if reply:
                change.add(
                    messages, self._placed(change, reply, f"{turn['id']}-reply", key) | {"live": current.live}
                )
                if current.retried:
                    self._rejoin(change, current)
            elif restore and (head := head_of(change, turn["thread"])) and head.key == key:
                self._moods.refold(change, move_head(change, turn["thread"], turn["restore"]))
            if not (hold_job and reply):
                jobs.release(change, key)
        return Finished(outcome.reply, outcome.vector is not None and not (reply and reply["space"] is None))

    def speak_first(self, text: str, thread: str, now: datetime, plan: int) -> bool:
        """False if the plan was asked about while this was being written."""
        row = self._reply_row(text, now)
        with self._owner.write() as change:
            due = self._facts.ledger(change).plans.get(plan)
            if not (due and due.open):
                return False
            turn_id, key, _ = self._append(change, thread, head_of(change, thread), now)
            change.add(messages, self._placed(change, row, f"{turn_id}-reply", key))
            change.run(_SET_TURN, turn=key, why={"follow_up": plan})
            add_event(change, plan, now, ends=True, turn=key)
        return True

    def set_mood(self, record: MoodRecord, turn_id: str) -> bool:
        """Her mood goes on from an imported record. False if this one has come in before."""
        with self._owner.write(create=True) as change:
            if change.rows(select(turns.c.key).where(mine(turns, turns.c.id == turn_id))):
                return False
            key = change.next_key()
            change.add(
                turns, {"key": key, "id": turn_id, "depth": 0, "live": True, "at": record.at.timestamp()}
            )
            self._moods.store(change, key, None, record, record)
        return True

    def _reply_row(self, text: str, now: datetime) -> dict[str, Any]:
        (vector,) = self._vectors.in_time([text])
        return message_row("assistant", text, now, vector=vector, space=self._vectors.space)

    def _placed(self, change: Change, row: dict[str, Any], id_: str, turn: int) -> dict[str, Any]:
        return placed(change, row, id_, turn, searchable=self._owner.character.settings.write_memory)

    @staticmethod
    def _append(
        change: Change, thread: str, parent: AnyRow | None, now: datetime, origin: object = None
    ) -> tuple[str, int, int]:
        turn_id, key, depth = new_id(), change.next_key(), parent.depth + 1 if parent else 0
        place = {"thread": thread, "parent": parent and parent.key, "depth": depth, "live": True}
        change.add(turns, {"key": key, "id": turn_id, "at": now.timestamp(), "origin": origin, **place})
        set_head(change, thread, key)
        return turn_id, key, depth

    def _rejoin(self, change: Change, turn: AnyRow) -> None:
        """What looked like a retry was the same words sent twice at once, and both have replies."""
        if not turn.live:
            head = head_of(change, turn.thread)
            place = {"parent": head and head.key, "depth": head.depth + 1 if head else 0}
            change.run(_SET_TURN, turn=turn.key, retried=False, **place)
            self._moods.refold(change, move_head(change, turn.thread, turn.key))


def _said(reader: Reader, turn: int) -> Sequence[AnyRow]:
    return sorted(reader.rows(_SAID_IN, turn=turn), key=lambda row: row.key)


def _opened(
    id_: str,
    key: int,
    thread: str,
    depth: int,
    message: int,
    text: str,
    now: datetime,
    away: float | None = None,
    restore: int | None = None,
) -> OpenTurn:
    return OpenTurn(
        id=id_,
        key=key,
        thread=thread,
        depth=depth,
        message=message,
        text=text,
        now=now.isoformat(),
        zone=getattr(now.tzinfo, "key", None),
        seconds_away=away,
        restore=restore,
    )
