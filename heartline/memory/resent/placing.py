"""Where an app's new message belongs: a new turn, another try, an edit, or a new chat. In doubt, keep."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from heartline.errors import InputError
from heartline.inputs import PROBE
from heartline.memory.owner import new_id
from heartline.memory.relationship import Relationship
from heartline.memory.resent import splices
from heartline.memory.resent.anchor import MAX_REWIND, WINDOW, Anchor, find_anchor, is_asked_again
from heartline.memory.resent.lookups import Lookups
from heartline.memory.resent.transcript import THREAD_PREFIX, Sent, Stored, as_lines, as_turns
from heartline.records import Role

MAX_EARLIER = 40


@dataclass(frozen=True)
class Place:
    thread: str
    replacing: str | None = None
    after: str | None = None
    earlier: list[tuple[Role, str]] = field(default_factory=list)  # From before the thread's first turn.


def place(
    relationship: Relationship, lines: Sequence[tuple[Role, str]], message: str, now: float, chat: str | None
) -> Place:
    """`chat` is the app's own id for the conversation, where it sends one."""
    lookups, everything = Lookups(relationship.owner), as_turns(lines)
    sent, thread = [turn for turn in everything if turn.message], chat and f"{THREAD_PREFIX}{chat}"
    anchor = find_anchor(lookups, sent, message, now, thread)
    if anchor is None and [turn.message for turn in sent] == [PROBE] and not lookups.any_forgotten():
        thread = thread or f"{THREAD_PREFIX}{new_id()}"
        splices.append(relationship, thread, sent, None, now)
        return Place(thread)
    if anchor is None:
        return _without_anchor(lookups, everything, message, now, thread)
    if _catch_up(relationship, lookups, anchor, sent, now):
        anchor = find_anchor(lookups, sent, message, now, anchor.turn.thread) or anchor

    if not anchor.is_head:
        _refuse_forgotten([*anchor.beyond, *filter(None, [anchor.head])], message)
    earlier = _earlier(lookups, _before_the_thread(anchor, everything))
    if not anchor.is_head and anchor.head and is_asked_again(anchor.head, message, now):
        return _again(anchor.head, earlier)
    if len(anchor.sent) == len(sent) and _rewinds(anchor, message):
        return Place(anchor.turn.thread, after=anchor.turn.id, earlier=earlier)
    return Place(anchor.turn.thread, earlier=earlier)


def _without_anchor(
    lookups: Lookups, everything: list[Sent], message: str, now: float, thread: str | None
) -> Place:
    head, earlier = lookups.head(thread) if thread else lookups.latest(), _earlier(lookups, everything)
    opens = not any(turn.message for turn in everything)
    if head and head.from_an_app and (head.depth == 0 or not opens):
        _refuse_forgotten([head], message)
        if (thread or head.depth == 0) and is_asked_again(head, message, now):
            return _again(head, earlier)
    # Only the app's own id can tell an edit of a chat's first message from a new chat.
    if thread and head and opens and head.depth < MAX_REWIND:
        for first in lookups.live(thread, 0, 0):
            _refuse_forgotten([first], message)
            if first.message and not first.says(message):
                return Place(thread, replacing=first.id, earlier=earlier)
    return Place(thread or f"{THREAD_PREFIX}{new_id()}", earlier=earlier)


def _again(head: Stored, earlier: list[tuple[Role, str]]) -> Place:
    """A turn with no reply needs no word: the same message on it is taken as a retry."""
    return Place(head.thread, replacing=head.id if head.reply else None, earlier=earlier)


def _rewinds(anchor: Anchor, message: str) -> bool:
    if anchor.is_head or not anchor.may_rewind:
        return False
    if not anchor.turn.live:
        return True  # The app has gone back to an older swipe, or to the branch before an edit.
    # The same words at an older turn may be a copy of the chat, and some apps drop a turn that failed.
    return any(turn.reply for turn in anchor.beyond) and not anchor.beyond[0].says(message)


def _catch_up(
    relationship: Relationship, lookups: Lookups, anchor: Anchor, sent: Sequence[Sent], now: float
) -> bool:
    """Whether the thread had to change to agree with the app."""
    if not (anchor.sure and anchor.turn.live):
        return False
    unseen = sent[len(anchor.sent) :]
    path = [*anchor.path, *(turn for turn in anchor.beyond if unseen and turn.message is not None)]
    changes = splices.differences(path, sent)
    # Her reply is taken as edited only at the head, where a swipe cannot be what changed it.
    if changes := [
        (old, new) for old, new in changes if anchor.is_head or not (new and old.says(new.message))
    ]:
        splices.revise(relationship, changes)
        return True
    if unseen and anchor.is_head and not lookups.any_forgotten():
        splices.append(relationship, anchor.turn.thread, unseen, anchor.turn.key, now)
        return True
    return False


def _before_the_thread(anchor: Anchor, everything: list[Sent]) -> list[Sent]:
    first = anchor.path[0]
    if first.parent is None:
        for index in range(max(0, len(everything) - 2 * WINDOW), len(everything)):
            if first.says(everything[index].message):
                return everything[:index]
    return []


def _earlier(lookups: Lookups, sent: Sequence[Sent]) -> list[tuple[Role, str]]:
    """Nothing shows that words which the diary lacks are not forgotten ones, unless none are."""
    return [] if not sent or lookups.any_forgotten() else as_lines(sent[-MAX_EARLIER:])


def _refuse_forgotten(turns: Sequence[Stored], message: str) -> None:
    if any(turn.forgotten and turn.says(message) for turn in turns):
        raise InputError("That message was forgotten, so it cannot be answered again. Write it anew.")
