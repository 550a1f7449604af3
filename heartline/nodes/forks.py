"""Whether a run that names a checkpoint has left the end of its thread, and where it goes on from."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from langchain_core.messages import AnyMessage, HumanMessage

from heartline.graph.context import Run
from heartline.memory.branches import find_turn, turn_at
from heartline.memory.origins import hosted_since
from heartline.memory.owner import AnyRow
from heartline.memory.turns import Branch, messages_named
from heartline.nodes import host


class Fork(NamedTuple):
    branch: Branch | None = None  # None: the thread's head, wherever undo or a nudge has left it.
    at: datetime | None = None  # The time of the turn that is replaced.
    again: bool = False  # Its words are the same.


def fork_of(messages: Sequence[AnyMessage], message: HumanMessage, run: Run) -> Fork:
    owner = run.relationship.owner
    known = messages_named(owner, [message.id]).get(message.id) if message.id else None
    replaced = turn_at(owner, known.turn) if known else None
    if known and replaced and replaced.thread == run.thread:
        return Fork(Branch(replaced.parent), owner.time(replaced.at), known.text == message.text)

    previous, later = _left_off(messages, run)
    if previous:
        followers = (turn for turn in later if turn.origin.get("after") == previous.id)
    else:
        # With no reply of hers in sight, the host may have trimmed its history. Checkpoint ids rise.
        followers = (turn for turn in later if turn.origin.get("checkpoint", "") >= run.named_checkpoint)
    if replaced := next(followers, None):
        return Fork(Branch(replaced.parent), owner.time(replaced.at))
    return Fork(Branch(previous.key)) if previous and later else Fork()


def previous_turn(messages: Sequence[AnyMessage], run: Run) -> str | None:
    """The id of the last turn that these messages hold before the new one."""
    last_reply, later = host.since_her_reply(messages, run)
    if sum(isinstance(message, HumanMessage) for message in later) == 1:
        return last_reply
    previous = _left_off(messages, run)[0]
    return previous.id if previous else None


def _left_off(messages: Sequence[AnyMessage], run: Run) -> tuple[AnyRow | None, Sequence[AnyRow]]:
    """That turn, which has no reply if it failed, and the turns that the host has opened since."""
    owner, (last_reply, unanswered) = run.relationship.owner, host.since_her_reply(messages, run)
    previous = find_turn(owner, last_reply) if last_reply else None
    if previous and previous.thread != run.thread:
        previous = None
    later = hosted_since(owner, run.thread, previous.key if previous else 0)
    held = {message.id for message in unanswered} - {host.users_message(messages, run).id}
    for place in reversed(range(len(later))):
        if later[place].origin["message"] in held:
            return later[place], later[place + 1 :]
    return previous, later
