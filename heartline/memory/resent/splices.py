"""Carries into a thread what the user changed in the app without asking for a reply.

Nothing is overwritten: a turn that is edited or deleted leaves the live branch, and keeps its words.
"""

from collections.abc import Sequence
from difflib import SequenceMatcher

from sqlalchemy import select, update

from heartline.inputs import MAX_REMEMBERED, checked_text
from heartline.memory import jobs
from heartline.memory.branches import head_of, set_head, set_live, turn_at
from heartline.memory.diary import message_row, placed
from heartline.memory.owner import Change, mine, new_id
from heartline.memory.relationship import Relationship
from heartline.memory.resent.anchor import WINDOW
from heartline.memory.resent.transcript import Sent, Stored, as_lines, message_id
from heartline.stores.tables import messages, turns


def differences(path: Sequence[Stored], sent: Sequence[Sent]) -> list[tuple[Stored, Sent | None]]:
    """The stored turns that the app now holds in other words, or with None no longer holds."""
    sent = sent[-len(path) - WINDOW :]
    theirs = [turn.message for turn in sent]
    ours = [(turn.message or "").strip() if not turn.forgotten else turn.key for turn in path]
    found: list[tuple[Stored, Sent | None]] = []
    shared = min(len(ours), len(theirs))
    if ours[-shared:] != theirs[-shared:]:
        for kind, start, end, first, last in SequenceMatcher(None, ours, theirs, False).get_opcodes():
            block, other = path[start:end], sent[first:last]
            if any(not turn.reply or turn.message in theirs for turn in block):
                continue  # Forgotten, never answered, or kept beside a second try.
            if kind == "replace" and (len(block) == len(other) or start == 0):
                pairs = zip(reversed(block), reversed(other), strict=False)
                found += [(own, new) for own, new in pairs if new.message and own.answers(new.reply)]
            # An app may keep a chat's first turn while it trims those after it.
            elif kind == "delete" and first > 1 and last < len(sent):
                found += [(own, None) for own in block]
    last_own, last_sent = path[-1], sent[-1]
    if (
        ours[-1] == theirs[-1]
        and last_own.reply
        and last_sent.reply
        and not last_own.answers(last_sent.reply)
    ):
        found.append((last_own, last_sent))
    return found


def revise(relationship: Relationship, changes: Sequence[tuple[Stored, Sent | None]]) -> None:
    with relationship.owner.write() as change:
        touched = []
        for old, new in changes:
            row, head = turn_at(change, old.key), head_of(change, old.thread)
            if not (row and row.live and head):
                continue  # Another request has been here first.
            successor = row.parent
            if new:
                successor = _add(relationship, change, new, old.thread, row.parent, row.depth, row.at)
                if old.says(new.message):
                    _keep_feeling(change, old.key, successor)
                touched.append(successor)
            below = mine(turns, turns.c.thread == old.thread, turns.c.depth > row.depth)
            change.run(update(turns).where(below, turns.c.parent == old.key), parent=successor)
            set_live(change, [old.key], live=False)
            if head.key == old.key:
                set_head(change, old.thread, successor)
            touched.append(old.key)
        relationship.moods.refold(change, touched)
    relationship.want_vectors()


def append(
    relationship: Relationship, thread: str, sent: Sequence[Sent], after: int | None, at: float
) -> None:
    """Turns that the app holds past `after`, the thread's head. They move no mood."""
    with relationship.owner.write(create=True) as change:
        head = head_of(change, thread)
        if (head and head.key) != after:
            return
        for depth, turn in enumerate(sent, head.depth + 1 if head else 0):
            after = _add(relationship, change, turn, thread, after, depth, at)
        set_head(change, thread, after)
    relationship.want_vectors()


def _add(
    relationship: Relationship,
    change: Change,
    sent: Sent,
    thread: str,
    parent: int | None,
    depth: int,
    at: float,
) -> int:
    owner, key, turn_id = relationship.owner, change.next_key(), new_id()
    place = {"thread": thread, "parent": parent, "depth": depth, "live": True}
    change.add(turns, {"key": key, "id": turn_id, "at": at, **place})
    for role, text in as_lines([sent]):
        row = message_row(role, checked_text(text, "message", MAX_REMEMBERED), owner.time(at))
        id_ = message_id(text) if role == "user" else f"{turn_id}-reply"
        change.add(messages, placed(change, row, id_, key, searchable=owner.character.settings.write_memory))
    jobs.enqueue(change, key)
    jobs.release(change, key)
    return key


def _keep_feeling(change: Change, old: int, new: int) -> None:
    felt = select(*turns.c["reading", "mood_before", "mood", "why"]).where(mine(turns, turns.c.key == old))
    change.run(update(turns).where(mine(turns, turns.c.key == new)), **change.rows(felt)[0]._asdict())
