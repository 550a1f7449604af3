"""Her one mood towards a user: a fold over the readings of the live turns, stored with each turn."""

import zlib
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from pydantic import ValidationError
from sqlalchemy import bindparam, select, update

from heartline.emotion import RECORDS_NEEDED, Mood, MoodRecord, Reading, feel, mood_at
from heartline.errors import InputError
from heartline.memory.owner import Change, Owner, Version, mine
from heartline.records import MoodPoint
from heartline.stores.tables import turns

_FELT = mine(turns, turns.c.mood.is_not(None), turns.c.live, turns.c.key > bindparam("floor"))
_LATEST = select(turns.c.mood).where(_FELT).order_by(turns.c.key.desc()).limit(RECORDS_NEEDED)
_BEFORE = _LATEST.where(turns.c.key < bindparam("key")).limit(1)
_FROM = (
    select(*turns.c["key", "at", "reading", "mood_before", "mood"])
    .where(_FELT)
    .order_by(turns.c.key)
    .limit(200)
)
_TIMED = select(*turns.c["id", "thread", "at", "mood"]).where(_FELT)
_UP_TO = _TIMED.where(turns.c.at <= bindparam("now")).order_by(turns.c.at.desc(), turns.c.key.desc())
_SET = update(turns).where(mine(turns, turns.c.key == bindparam("turn")))


def _checksum(record: MoodRecord) -> int:
    return zlib.crc32(record.model_dump_json().encode())


class Moods:
    def __init__(self, owner: Owner, started_at: Version) -> None:
        self._owner = owner
        self._started_at = started_at
        self._cached: tuple[object, dict[str, MoodRecord], list[MoodRecord]] = (None, {}, [])

    @property
    def _floor(self) -> int:
        """A character who does not keep her mood starts each process at rest."""
        erased_since = self._owner.version.id != self._started_at.id
        return 0 if self._owner.character.settings.keep_mood or erased_since else self._started_at.last_key

    def records(self) -> list[MoodRecord]:
        """The latest, oldest first."""
        version = self._owner.version
        stamp, (cached_at, parsed, records) = (version.id, version.mood_seq, self._floor), self._cached
        if stamp != cached_at:
            texts = [text for (text,) in reversed(self._owner.rows(_LATEST, floor=self._floor))]
            records = [parsed.get(text) or MoodRecord.model_validate_json(text) for text in texts]
            self._cached = (stamp, dict(zip(texts, records, strict=True)), records)
        return records

    def at(self, now: datetime) -> Mood:
        character = self._owner.character
        records = self.records() if character.settings.mood else []
        if records and records[-1].at > now:
            rows = self._owner.rows(_UP_TO.limit(RECORDS_NEEDED), floor=self._floor, now=now.timestamp())
            records = [MoodRecord.model_validate_json(row.mood) for row in reversed(rows)]
        return mood_at(records, now, character.temperament)

    def around(self, turn: int, at: datetime) -> tuple[Mood, Mood]:
        """Just before a turn's message, and just after it."""
        earlier = self._owner.rows(_LATEST.where(turns.c.key < turn), floor=self._floor)
        own = self._owner.rows(
            select(turns.c.mood).where(mine(turns, turns.c.key == turn, turns.c.mood.is_not(None)))
        )
        before, after = (
            [MoodRecord.model_validate_json(text) for (text,) in rows] for rows in (earlier[::-1], own)
        )
        temperament = self._owner.character.temperament
        return mood_at(before, at, temperament), mood_at(before + after, at, temperament)

    def series(self, times: Sequence[datetime]) -> list[MoodPoint]:
        """Her mood at each of the times, which are in order."""
        points: list[MoodPoint] = []
        latest, last, records = _UP_TO.limit(1), None, []
        # Backwards, with one look-up for each stretch, so a crowded period costs no more than a quiet one.
        for time in reversed(times):
            if not points or (last and last.at > time.timestamp()):
                last = next(iter(self._owner.rows(latest, floor=self._floor, now=time.timestamp())), None)
                records = [MoodRecord.model_validate_json(last.mood)] if last else []
            mood = mood_at(records, time, self._owner.character.temperament)
            turn_id, thread = (last.id, last.thread) if last else (None, None)
            points.append(
                MoodPoint(time, mood.valence, mood.arousal, mood.state, turn_id, thread, mood.behaviour)
            )
        return points[::-1]

    def as_state(self) -> dict[str, Any]:
        """The graph's `emotion_state`: the last record, and the sequence number that it is true at."""
        stamp, records = self._stamp(), self.records()
        if not records:
            return stamp
        return records[-1].model_dump(mode="json") | stamp | {"check": _checksum(records[-1])}

    def edited(
        self, state: Mapping[str, Any] | None, now: datetime, *, forked: bool = False
    ) -> MoodRecord | None:
        """The record in an `emotion_state` that is current or `forked` from, if it was changed by hand."""
        stamp = {"owner": self._stamp()["owner"]} if forked else self._stamp()
        if not state or any(state.get(name, value) != value for name, value in stamp.items()):
            return None
        stored = self.as_state()
        if all(stored.get(name) == value for name, value in state.items()):
            return None
        try:
            record = MoodRecord.model_validate(stored | {"at": now} | dict(state))
        except ValidationError as error:
            first = error.errors()[0]
            raise InputError(f"emotion_state.{first['loc'][0]} is wrong: {first['msg']}.") from None
        untouched = state.get("check") == _checksum(record) or state.keys() <= self._stamp().keys()
        return None if untouched else record

    def store(
        self, change: Change, turn: int, reading: Reading | None, mood: MoodRecord, before: MoodRecord | None
    ) -> None:
        """`mood` stands unless the fold, which sees turns that ran at the same time, finds otherwise."""
        change.run(
            _SET,
            turn=turn,
            reading=reading and reading.model_dump(),
            mood=mood.model_dump_json(),
            mood_before=before and before.model_dump_json(),
        )
        self.refold(change, [turn])

    def revise(self, change: Change, turn: int, reading: Reading) -> None:
        change.run(_SET, turn=turn, reading=reading.model_dump())
        self.refold(change, [turn])

    def refold(self, change: Change, changed: Sequence[int]) -> None:
        """Fold on from the first changed turn, until the change has faded to nothing."""
        if not changed:
            return
        change.mood_changed = True
        key, last_changed, temperament = min(changed), max(changed), self._owner.character.temperament
        before = change.rows(_BEFORE, floor=self._floor, key=key)
        record = MoodRecord.model_validate_json(before[0].mood) if before else None
        while rows := change.rows(_FROM, floor=max(self._floor, key - 1)):
            for row in rows:
                if row.mood_before:
                    record = MoodRecord.model_validate_json(row.mood_before)
                if row.reading:
                    record = feel(record, Reading(**row.reading), self._owner.time(row.at), temperament)
                text = record and record.model_dump_json()
                if text != row.mood:
                    change.run(_SET, turn=row.key, mood=text)
                elif row.key > last_changed:
                    return
            key = rows[-1].key + 1

    def _stamp(self) -> dict[str, Any]:
        version = self._owner.version
        return {"owner": f"{version.id:x}/{self._floor}", "seq": version.mood_seq}
