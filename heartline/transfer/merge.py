"""Work out which parts of a full export are new to an owner, and the rows that they become."""

import time
from collections import defaultdict
from itertools import count
from typing import Any

from sqlalchemy import func, select

from heartline.formats.full_export import Saved, SavedEvent, SavedFact, SavedMessage, SavedTurn
from heartline.memory.owner import AnyRow, Reader, mine
from heartline.memory.wording import digest
from heartline.stores.tables import aliases, fact_events, facts, messages, turns
from heartline.transfer.snapshot import relinked

Row = dict[str, Any]

_TURNS = select(*turns.c["key", "id", "thread", "depth", "live"]).where(mine(turns))
_MESSAGES = select(*messages.c["key", "id", "turn"], (messages.c.text == "").label("forgotten"))
_FACTS = select(*facts.c["key", "id", "text", "digest", "due_end"]).where(mine(facts))
_EVENTS = select(*fact_events.c["fact", "ends", "turn", "successor", "at", "corrects"]).where(
    mine(fact_events)
)
_LAST_FELT = select(func.max(turns.c.at)).where(mine(turns, turns.c.mood.is_not(None), turns.c.live))


def last_felt(reader: Reader) -> float | None:
    return next((at for (at,) in reader.rows(_LAST_FELT)), None)


class Merge:
    """It only ever adds: what is stored stays as it is, and what was forgotten stays forgotten."""

    def __init__(self, reader: Reader, saved: Saved, last_key: int) -> None:
        self.turns: list[Row] = []
        self.messages: list[tuple[SavedMessage, Row]] = []
        self.jobs: list[Row] = []
        self.facts: list[Row] = []
        self.events: list[Row] = []
        self.aliases: list[Row] = []
        self.heads: dict[str, Row] = {}
        self.renamed: dict[str, str] = {}
        self.last_key = last_key

        stored = reader.rows(_MESSAGES.where(mine(messages)))
        self._stored_turns = {row.key: row for row in reader.rows(_TURNS)}
        self._turn_keys = {row.id: key for key, row in self._stored_turns.items()}
        self._keys = {row.id: row.key for row in stored}  # of messages and facts
        self._forgotten = {key for row in stored if row.forgotten for key in (row.key, row.turn)}

        fresh = self._fresh_turns(saved.turns, {row.id: row.turn for row in stored})
        self._add_facts(reader, saved.facts)
        self._add_turns(fresh, saved.turns, last_felt(reader))
        bound = {
            tuple(row) for row in reader.rows(select(*aliases.c["word", "message"]).where(mine(aliases)))
        }
        wanted = {(one.word, self._keys.get(id_)) for one in saved.aliases for id_ in one.messages}
        self.aliases = [
            {"word": word, "message": key}
            for word, key in wanted - bound
            if key and key not in self._forgotten
        ]

    def __bool__(self) -> bool:
        return bool(self.turns or self.facts or self.events or self.aliases)

    def _next_key(self) -> int:
        self.last_key += 1
        return self.last_key

    def _fresh_turns(self, saved: list[SavedTurn], turn_of: dict[str, int]) -> list[SavedTurn]:
        fresh = []
        for turn in saved:
            if turn.id in self._turn_keys:
                continue
            # The same log, imported in two places, has the same message ids under other turn ids.
            if known := next((turn_of[one.id] for one in turn.messages if one.id in turn_of), None):
                self._turn_keys[turn.id] = known
                continue
            key = self._turn_keys[turn.id] = self._next_key()
            fresh.append(turn)
            for message in {message.id: message for message in turn.messages}.values():
                turn_of[message.id], self._keys[message.id] = key, self._next_key()
                place = {"key": self._keys[message.id], "id": message.id, "turn": key}
                flags = {"live": turn.live and bool(message.text), "searchable": message.searchable}
                self.messages.append((message, place | flags))
        return fresh

    def _add_turns(self, fresh: list[SavedTurn], saved: list[SavedTurn], felt_until: float | None) -> None:
        self._rename_threads(fresh, saved)
        places = {key: (row.thread, row.depth) for key, row in self._stored_turns.items()}
        for turn in fresh:
            places[self._turn_keys[turn.id]] = (self.renamed.get(turn.thread or "", turn.thread), turn.depth)
        for turn in fresh:
            key = self._turn_keys[turn.id]
            thread, depth = places[key]
            parent, tip = (self._turn_keys.get(id_ or "", 0) for id_ in (turn.parent, turn.tip))
            head = self.heads.get(thread or "")
            # A damaged line leaves a gap, which is closed. Depths must rise, so no file can make a loop.
            if parent not in places or places[parent][0] != thread or places[parent][1] >= depth:
                parent = head["key"] if head and turn.parent and head["depth"] < depth else 0
            # The mood is folded in the order of storing, so an older one must not follow a newer.
            felt = felt_until is None or turn.time.timestamp() > felt_until
            row = {
                "key": key,
                "id": turn.id,
                "at": turn.time.timestamp(),
                "thread": thread,
                "depth": depth,
                "parent": parent or None,
                "tip": None if turn.live else tip if tip and places[tip][0] == thread else key,
                "live": turn.live,
                "retried": turn.retried,
                "reflected": turn.reflected,
                "origin": turn.origin,
                "reading": turn.reading and turn.reading.model_dump(),
                "mood_before": turn.mood_before.model_dump_json() if turn.mood_before and felt else None,
                "mood": turn.mood.model_dump_json() if turn.mood and felt else None,
                "why": turn.why and relinked(turn.why.model_dump(), self._keys),
            }
            self.turns.append(row)
            if thread and turn.live and (not head or depth > head["depth"]):
                self.heads[thread] = row
            if turn.waiting:
                written = {f"{half}_written": half not in turn.waiting for half in ("memory", "facts")}
                self.jobs.append({"turn": key, "queued_at": time.time(), "due_at": 0} | written)

    def _rename_threads(self, fresh: list[SavedTurn], saved: list[SavedTurn]) -> None:
        """A thread that has gone another way here keeps its name, and the file's gets a new one."""
        live_here: dict[str, list[AnyRow]] = defaultdict(list)
        for row in self._stored_turns.values():
            if row.live and row.thread:
                live_here[row.thread].append(row)
        heads = {name: max(rows, key=lambda row: row.depth).key for name, rows in live_here.items()}
        firsts: dict[str, SavedTurn] = {}
        for turn in fresh:
            if turn.live and turn.thread:
                firsts.setdefault(turn.thread, turn)
        taken = {row.thread for row in self._stored_turns.values()} | {turn.thread for turn in saved}
        for name, first in firsts.items():
            if name in heads and self._turn_keys.get(first.parent or "") != heads[name]:
                names = (f"{name[:200]}-imported-{number}" for number in count(1))
                self.renamed[name] = next(other for other in names if other not in taken)

    def _add_facts(self, reader: Reader, saved: list[SavedFact]) -> None:
        stored, in_file = reader.rows(_FACTS), {fact.id for fact in saved}
        self._keys |= {row.id: row.key for row in stored}
        others = [row for row in stored if row.id not in in_file]
        worded = {digest(row.text): row.key for row in others if row.text and not row.due_end}
        or_removed = {row.digest: row.key for row in others if row.digest} | worded
        for fact in saved:
            origin = next((event for event in fact.events if not event.ends), None)
            forgotten = origin and self._turn_keys.get(origin.turn or "") in self._forgotten
            if fact.id in self._keys or (fact.text and forgotten):
                continue
            # The same folder, imported in two places, gives the same facts under other ids.
            twins = or_removed if fact.source == "import" else worded
            if fact.text and not fact.due and (twin := twins.get(digest(fact.text))):
                self._keys[fact.id] = twin
                continue
            self._keys[fact.id] = self._next_key()
            start, end = (time.timestamp() for time in fact.due) if fact.due else (None, None)
            row = fact.model_dump(include={"id", "text", "digest", "source", "pinned"})
            self.facts.append(row | {"key": self._keys[fact.id], "due_start": start, "due_end": end})

        known = {tuple(row) for row in reader.rows(_EVENTS)}
        for fact in saved:
            for event in fact.events if fact.id in self._keys else ():
                row = self._event(self._keys[fact.id], event)
                if row and tuple(row.values()) not in known:
                    self.events.append(row | {"key": self._next_key()})

    def _event(self, fact: int, event: SavedEvent) -> Row:
        turn, successor = self._turn_keys.get(event.turn or ""), self._keys.get(event.successor or "")
        # A plan that was asked about stays asked.
        if (event.successor and not successor) or (turn in self._forgotten and (successor or not event.ends)):
            return {}
        return {
            "fact": fact,
            "ends": event.ends,
            "turn": turn,
            "successor": successor,
            "at": event.time.timestamp(),
            "corrects": event.corrects,
        }
