"""What the `messages` of a run say, where a server or a larger agent keeps them."""

from collections.abc import Sequence

from langchain_core.messages import AIMessage, AnyMessage, HumanMessage, SystemMessage

from heartline.errors import InputError
from heartline.graph.context import Run
from heartline.graph.state import State
from heartline.memory.branches import find_turn
from heartline.memory.origins import hosted_lately, withdrawn
from heartline.memory.turns import OpenTurn, messages_named

MARK = "heartline"  # The key in a reply's response_metadata that holds its turn.
MAX_CONTEXT = 30


def marked(reply: AIMessage, turn: OpenTurn, run: Run) -> AIMessage:
    mark = {"turn_id": turn["id"], "character": run.pair[0]}
    return reply.model_copy(update={"response_metadata": reply.response_metadata | {MARK: mark}})


def turn_of(message: AnyMessage, run: Run) -> str | None:
    """The turn in which she wrote this message, if she did."""
    mark = message.response_metadata.get(MARK)
    return (
        str(mark.get("turn_id")) if isinstance(mark, dict) and mark.get("character") == run.pair[0] else None
    )


def since_her_reply(messages: Sequence[AnyMessage], run: Run) -> tuple[str | None, Sequence[AnyMessage]]:
    """The turn of her last reply, and the messages after it."""
    for place in reversed(range(len(messages))):
        if turn_id := turn_of(messages[place], run):
            return turn_id, messages[place + 1 :]
    return None, messages


def users_message(messages: Sequence[AnyMessage], run: Run, message_id: str | None = None) -> HumanMessage:
    """The one with that id, or else the last, which must come after her last reply."""
    named = (message for message in reversed(messages) if message_id and message.id == message_id)
    for message in (next(named, None), *reversed(since_her_reply(messages, run)[1])):
        if isinstance(message, HumanMessage):
            return message
    raise InputError("There is no new message from the user in `messages`.")


def resent_message(messages: Sequence[AnyMessage], run: Run) -> str | None:
    """A message that is sent again replaces its copy, so the thread still ends in her reply to it."""
    turn_id = turn_of(messages[-1], run) if messages else None
    if turn_id is None or run.nested or run.forked:
        return None
    asked, owner = (
        next((one for one in reversed(messages) if isinstance(one, HumanMessage)), None),
        run.relationship.owner,
    )
    if asked is None or asked.id is None:
        return None
    known, turn = messages_named(owner, [asked.id]).get(asked.id), find_turn(owner, turn_id)
    return asked.id if known and turn and (known.turn, known.text) == (turn.key, asked.text) else None


def awaits_reply(messages: Sequence[AnyMessage], run: Run) -> bool:
    """Whether the user has said something since her last reply, and in words."""
    asked = [one for one in since_her_reply(messages, run)[1] if isinstance(one, HumanMessage)]
    return bool(asked and asked[-1].text.strip())


def still_standing(messages: Sequence[AnyMessage], run: Run) -> list[AnyMessage]:
    """An agent's own history, less each exchange that was forgotten or taken back."""
    exchanges: list[list[AnyMessage]] = [[]]
    for message in messages:
        if isinstance(message, HumanMessage):
            exchanges.append([])
        exchanges[-1].append(message)
    # An edited message keeps its id, so her reply's mark is the better name for an exchange.
    names = [
        next(filter(None, (turn_of(one, run) for one in exchange)), exchange[0].id if exchange else None)
        for exchange in exchanges[:-1]
    ]
    gone = withdrawn(run.relationship.owner, list(filter(None, names)))
    kept = (exchange for exchange, name in zip(exchanges, [*names, None], strict=True) if name not in gone)
    return [message for exchange in kept for message in exchange]


def context_of(state: State, run: Run) -> list[tuple[str, str]]:
    """What others said since her last turn. The diary's messages come from the diary, or not at all."""
    current = users_message(state["messages"], run, state.get("message_id"))
    last_turn, later = since_her_reply(state["messages"], run)
    said = [message for message in later if message.text or message is current][-MAX_CONTEXT:]
    if all(message is current for message in said):
        return []
    owner = run.relationship.owner
    known = messages_named(owner, [one.id for one in said if one.id and one is not current])
    if last_turn is None and len(hosted_lately(owner, run.thread)) > 1:
        # This host drops her marks, so whatever came before the message may be a copy of the diary.
        place = next((place for place, message in enumerate(said) if message is current), 0)
        said = [one for one in said[:place] if isinstance(one, SystemMessage)] + said[place:]
    return [(one.type, str(one.text)) for one in said if one is not current and one.id not in known]
