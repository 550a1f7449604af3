"""How memories, facts and plans are shown, in the chat and by the other commands."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, time, timedelta
from typing import TYPE_CHECKING

from heartline.cli.labels import Labels
from heartline.cli.options import opened
from heartline.cli.output import one_line, say, tell

if TYPE_CHECKING:
    from heartline.companion import Companion
    from heartline.records import Fact, Memory, Plan

LONGEST_QUOTE = 300


class View:
    """One user's side of a companion. A `numbered` view lists entries by number, to save typing ids."""

    def __init__(self, her: Companion, user: str, *, numbered: bool = False) -> None:
        self.her = her
        self.user = user
        self.name = one_line(her.character.name)
        self.labels = Labels(her.character.language)
        self.numbered = numbered
        self.listed: list[str] = []

    def heading(self, label: str, **values: object) -> None:
        say(one_line(self.labels(label, **values)), "bold")

    def empty(self, label: str) -> None:
        tell(self.labels(label))

    def memories(self, memories: Sequence[Memory], *, notes: bool = False) -> None:
        labels = self.labels
        for memory in memories:
            routes = (f"{labels(f'route_{route}')} #{rank}" for route, rank in memory.why.items())
            speaker = memory.speaker or (labels("you") if memory.role == "user" else self.name)
            about = f"{memory.said_at:%Y-%m-%d %H:%M}  {labels.listed(*routes)}"
            self._entry(memory.id, about, f"{speaker}{labels('colon')}{memory.text}")
            if notes:
                self.notes(memory)

    def notes(self, memory: Memory) -> None:
        happened = self.labels.listed(*(period(span.start, span.end) for span in memory.happened))
        deep = {f"deep_{part}": text for part, text in vars(memory.deep).items()} if memory.deep else {}
        for label, text in {"happened": happened, "summary": memory.summary, **deep}.items():
            if text:
                say(f"    {self.labels.pair(label, quoted(text))}", "dim")

    def facts(self, facts: Sequence[Fact]) -> None:
        labels = self.labels
        for fact in facts:
            marks = labels.listed(
                labels(f"source_{fact.source}"),
                labels("pinned") if fact.pinned else "",
                labels("until", day=fact.until.date()) if fact.until else "",
            )
            self._entry(fact.id, f"{fact.since:%Y-%m-%d}  {marks}", fact.text)

    def plans(self, plans: Sequence[Plan]) -> None:
        for plan in plans:
            state = self.labels("plan_open" if plan.open else "plan_closed")
            self._entry(plan.id, f"{period(plan.start, plan.end)}  {state}", plan.text)

    def aliases(self) -> None:
        aliases = self.her.aliases(user=self.user)
        for word, memories in aliases.items():
            say(one_line(word), "bold")
            self.memories(memories)
        if not aliases:
            self.empty("no_aliases")

    def bind(self, word: str, memory_ids: Sequence[str]) -> None:
        self.her.alias(word, *memory_ids, user=self.user)
        bound = {one.id: one for ones in self.her.aliases(user=self.user).values() for one in ones}
        self.heading("bound", word=word)
        self.memories([bound[id_] for id_ in dict.fromkeys(memory_ids) if id_ in bound])

    def _entry(self, id_: str, about: str, text: str) -> None:
        self.listed.append(id_)
        say(f"{f'{len(self.listed):>2}.' if self.numbered else one_line(id_) + ' '} {about}".rstrip(), "dim")
        say(f"    {quoted(text)}")


@contextmanager
def viewing(character: str | None, user: str) -> Iterator[View]:
    with opened(character) as her:
        yield View(her, user)


def quoted(text: str) -> str:
    """On one line, so that it cannot pass for another entry."""
    text = one_line(text)
    return text if len(text) <= LONGEST_QUOTE else f"{text[:LONGEST_QUOTE]}…"


def period(start: datetime, end: datetime) -> str:
    if start.time() == end.time() == time():
        first, last = start.date(), (end - timedelta(days=1)).date()
        return str(first) if first == last else f"{first} – {last}"
    return f"{start:%Y-%m-%d %H:%M} – {end:{'%H:%M' if start.date() == end.date() else '%Y-%m-%d %H:%M'}}"
