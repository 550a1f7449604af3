"""Bring in whatever a path holds."""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, get_args

from sqlalchemy import Executable

from heartline.characters import Character
from heartline.emotion import MoodRecord
from heartline.errors import InputError
from heartline.formats.contents import Contents, DateOrder, Fact, ReadOptions
from heartline.formats.detect import read_path
from heartline.formats.full_export import FullExport
from heartline.inputs import DEFAULT_THREAD, checked_name
from heartline.memory import remembering
from heartline.memory.branches import find_turn, head_of
from heartline.memory.diary import Diary
from heartline.memory.fact_changes import add_fact, mark_as_in_a_file
from heartline.memory.ledger import read_ledger
from heartline.memory.mind import Mind
from heartline.memory.owner import AnyRow, Owner, Reader
from heartline.memory.relationship import Relationship
from heartline.memory.wording import digest
from heartline.transfer.merge import Merge, last_felt
from heartline.transfer.placing import place
from heartline.transfer.report import IfExists, Imported
from heartline.transfer.restore import restore

Progress = Callable[[int, int], object]


def import_path(
    mind: Mind,
    current: Character,
    path: Path,
    *,
    character: str | None,
    user: str,
    dry_run: bool,
    progress: Progress | None,
    if_exists: IfExists,
    date_order: DateOrder | None,
    encoding: str | None,
) -> Imported:
    user, home = checked_name(user, "user"), mind.settings.home
    if if_exists not in get_args(IfExists) or date_order not in (None, *get_args(DateOrder)):
        raise InputError("if_exists must be refuse, keep or replace, and date_order dmy or mdy.")
    contents = read_path(path, ReadOptions(mind.zone, date_order, encoding or "utf-8"))
    placement = place(path, contents, character, current, home, if_exists)
    her = placement.character
    report = Imported(contents.kind, her.id, user, placement.outcome, placement.lore_entries)
    if not dry_run:
        placement.write(contents, home)

    if isinstance(contents, FullExport) or contents.messages or contents.facts or contents.mood:
        relationship = None if dry_run else mind.relationship(her.id, user)
        owner = relationship.owner if relationship else _onlooker(mind, her, user)
        if isinstance(contents, FullExport):
            _bring_export(contents, owner, relationship, report, progress)
        else:
            _bring_history(contents, owner, relationship, report, progress)

    remarks = contents.remarks
    report.skipped, report.skipped_count = remarks.skipped, remarks.skipped_count
    report.notes = remarks.note_lines()
    return report


class _Nobody(Owner):
    def rows(self, statement: Executable, **values: Any) -> Sequence[AnyRow]:
        return ()


def _onlooker(mind: Mind, her: Character, user: str) -> Owner:
    """For a dry run, which must not even create the database."""
    if mind.database.file and not mind.database.file.exists():
        return _Nobody(mind.database, her, user, mind.zone)
    owner = Owner(mind.database, her, user, mind.zone)
    owner.refresh()
    return owner


def _counting(progress: Progress | None, total: int) -> Callable[[int], None]:
    done = 0

    def advance(step: int) -> None:
        nonlocal done
        done += step
        if progress and total:
            progress(done, total)

    advance(0)
    return advance


def _bring_export(
    export: FullExport, owner: Owner, into: Relationship | None, report: Imported, progress: Progress | None
) -> None:
    def spoken(merge: Merge) -> int:
        return sum(bool(message.text) for message, _ in merge.messages)

    saved, merge = export.saved, Merge(owner, export.saved, owner.version.last_key)
    if into and merge:
        merge = restore(into, saved, merge, _counting(progress, spoken(merge)))
    report.messages, report.facts = spoken(merge), sum(bool(row["text"]) for row in merge.facts)
    report.aliases = len({row["word"] for row in merge.aliases})
    report.mood = any(row["mood"] for row in merge.turns)
    held = sum(bool(message.text) for turn in saved.turns for message in turn.messages)
    held += sum(bool(fact.text) for fact in saved.facts)
    report.already_there = held - report.messages - report.facts
    for old, new in merge.renamed.items():
        export.remarks.note(f"The thread {old!r} has gone another way here, so the file's is now {new!r}")
    if export.header.user != owner.user:
        export.remarks.note(
            f"This export is of the user {export.header.user!r}; --user says whose it becomes"
        )


def _bring_history(
    contents: Contents, owner: Owner, into: Relationship | None, report: Imported, progress: Progress | None
) -> None:
    said = remembering.unseen(owner, contents.messages)
    facts = _unknown(owner, owner, contents.facts)
    mood = contents.mood if contents.mood and _is_news(owner, contents.mood) else None
    report.messages, report.facts, report.mood = len(said), len(facts), mood is not None
    if into:
        thread, advance = _thread(owner, contents), _counting(progress, len(said))
        report.messages = remembering.remember(into, said, thread=thread, progress=advance)
        report.facts = _add_facts(into, facts, contents.facts) if contents.facts else 0
        if mood:
            into.turns.set_mood(mood, _mood_id(mood))
    report.already_there = len(contents.messages) + len(contents.facts) - report.messages - report.facts


def _thread(owner: Owner, contents: Contents) -> str | None:
    """A running conversation goes on in the default thread, unless another has begun there."""
    if not contents.ongoing:
        return None
    if (head := head_of(owner, DEFAULT_THREAD)) is None:
        return DEFAULT_THREAD
    last = {row.id for row in Diary(owner).of_turns([head.key])}
    return DEFAULT_THREAD if any(message.id in last for message in contents.messages) else None


def _unknown(owner: Owner, reader: Reader, facts: Sequence[Fact]) -> list[Fact]:
    """A fact that has since been ended, corrected, removed or forgotten does not come back."""
    ledger = read_ledger(owner, reader)
    known = {digest(fact.text) for fact in ledger.facts.values()} | {
        row.digest for row in ledger.rows.values()
    }
    fresh: dict[str, Fact] = {}
    for fact in facts:
        if (mark := digest(fact.text)) not in known:
            fresh.setdefault(mark, fact)
    return list(fresh.values())


def _add_facts(relationship: Relationship, facts: Sequence[Fact], in_file: Sequence[Fact]) -> int:
    owner, vectors = relationship.owner, relationship.vectors
    vector_of = dict(zip(facts, vectors.if_up([fact.text for fact in facts]), strict=True))
    with owner.write(create=True) as change:
        mark_as_in_a_file(change, relationship.facts.ledger(change), [fact.text for fact in in_file])
        fresh = _unknown(owner, change, facts)
        for fact in fresh:
            add_fact(change, fact.text, "import", fact.since, vector=vector_of[fact], space=vectors.space)
    return len(fresh)


def _is_news(owner: Owner, mood: MoodRecord) -> bool:
    """An old mood never replaces a later one."""
    felt_until = last_felt(owner)
    return (felt_until is None or felt_until < mood.at.timestamp()) and not find_turn(owner, _mood_id(mood))


def _mood_id(mood: MoodRecord) -> str:
    return f"mood-{hashlib.sha256(mood.model_dump_json(exclude={'at'}).encode()).hexdigest()[:16]}"
