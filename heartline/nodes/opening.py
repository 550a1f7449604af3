"""The first step: the user's words are stored before anything can fail."""

from heartline.graph.context import Run
from heartline.graph.state import Json, State
from heartline.inputs import MAX_MESSAGE, checked_name, checked_text
from heartline.nodes import host


def open_turn(state: State, run: Run) -> Json:
    messages = state.get("messages", [])
    message = host.users_message(messages)
    text = checked_text(str(message.text), "message", MAX_MESSAGE)
    relationship, branch = run.mind.relationship(*run.pair), run.options.branch
    if run.forked and not run.options.thread:
        branch = host.fork_of(messages, relationship.owner, run.thread, whole=not run.nested)
    message_id = message.id and checked_name(message.id, "message's id")
    turn = relationship.turns.open(text, run.thread, run.now(), message_id, branch)
    relationship.active(turn)
    return {"turn": turn}
