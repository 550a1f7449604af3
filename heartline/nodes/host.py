"""What the `messages` of a run say, where a server or a larger agent keeps them."""

from collections.abc import Sequence

from langchain_core.messages import AIMessage, AnyMessage, HumanMessage

from heartline.errors import InputError
from heartline.memory.branches import find_turn, turn_at
from heartline.memory.owner import Owner
from heartline.memory.turns import Branch, messages_named

MARK = "heartline"  # The key in a reply's response_metadata that holds its turn.
MAX_CONTEXT = 30


def users_message(messages: Sequence[AnyMessage]) -> HumanMessage:
    for message in _since_her_reply(messages)[1][::-1]:
        if isinstance(message, HumanMessage):
            return message
    raise InputError("There is no new message from the user in `messages`.")


def context_of(messages: Sequence[AnyMessage], owner: Owner) -> list[tuple[str, str]]:
    """What others said since her last reply. The diary's own messages come from the diary, or not at all."""
    current = users_message(messages)
    others = [one for one in _since_her_reply(messages)[1] if one is not current and one.text][-MAX_CONTEXT:]
    known = messages_named(owner, [one.id for one in others if one.id])
    return [(one.type, str(one.text)) for one in others if one.id not in known]


def fork_of(messages: Sequence[AnyMessage], owner: Owner, thread: str, *, whole: bool) -> Branch | None:
    """Where these messages leave off in the diary. `whole` says that no host can have trimmed them."""
    last_turn, later = _since_her_reply(messages)
    ids = [one.id for one in later[-MAX_CONTEXT:] if isinstance(one, HumanMessage) and one.id]
    known = messages_named(owner, ids)
    turns = [turn_at(owner, known[id_].turn) if id_ in known else None for id_ in ids]
    if turns and turns[-1] and turns[-1].thread == thread:
        return Branch(turns[-1].parent)
    for turn in (*reversed(turns), find_turn(owner, last_turn) if last_turn else None):
        if turn and turn.thread == thread:
            return Branch(turn.key)
    return Branch(None) if whole and len(messages) == 1 else None


def _since_her_reply(messages: Sequence[AnyMessage]) -> tuple[str | None, Sequence[AnyMessage]]:
    for place in range(len(messages) - 1, -1, -1):
        message = messages[place]
        if isinstance(message, AIMessage) and isinstance(mark := message.response_metadata.get(MARK), dict):
            return str(mark.get("turn_id")), messages[place + 1 :]
    return None, messages
