"""The first step: the user's words are stored before anything can fail."""

import threading
from functools import wraps

from heartline.graph.context import Run, Step
from heartline.graph.state import Json, State
from heartline.graph.tracing import label_trace, trace_of
from heartline.inputs import MAX_MESSAGE, checked_name, checked_text
from heartline.memory.origins import hosted_lately
from heartline.nodes import host
from heartline.nodes.forks import Fork, fork_of, previous_turn

_REOPENING = threading.Lock()  # Parallel steps of a fork must agree on one new version.


def open_turn(state: State, run: Run) -> Json:
    messages, relationship = state.get("messages", []), run.mind.relationship(*run.pair)
    server_run = None if run.nested else run.config.get("configurable", {}).get("run_id")
    begun_with = _begun_with(str(server_run), run) if server_run and run.options.hosted else None
    begun_with = begun_with or host.resent_message(messages, run)
    message = host.users_message(messages, run, begun_with)
    text = checked_text(str(message.text), "message", MAX_MESSAGE)
    message_id = message.id and checked_name(message.id, "message's id")
    fork = fork_of(messages, message, run) if run.forked and not begun_with else Fork(run.options.branch)
    origin: Json = trace_of(run)
    if run.options.hosted:
        origin |= {
            "message": message_id,
            "after": None if begun_with else previous_turn(messages, run),
            "run": server_run,
            "checkpoint": run.config.get("configurable", {}).get("checkpoint_map", {}).get(""),
        }
    origin = {name: str(value) for name, value in origin.items() if value}
    turn = relationship.turns.open(
        text, run.thread, run.now(fork.at), message_id, fork.branch, origin or None
    )
    if fork.again:
        turn["again"] = True
    active = relationship.active(turn)
    active.embed = run.options.embedding or active.embed
    label_trace(run, turn["id"])
    return {"turn": turn, "message_id": message_id}


def resumed(state: State, run: Run) -> State:
    """A host can begin at any step: on another worker, in a fork, or with the message edited."""
    if not run.options.hosted:
        return state
    turn, relationship = state["turn"], run.relationship
    if run.forked or turn["key"] > relationship.owner.version.last_key:
        relationship.owner.refresh()
    text = str(host.users_message(state["messages"], run, state.get("message_id")).text)
    if text == turn["text"] and not run.forked:
        return state
    with _REOPENING:
        return state | {"turn": relationship.turns.reopen(turn, checked_text(text, "message", MAX_MESSAGE))}


def resumable(step: Step) -> Step:
    @wraps(step)
    def resuming(state: State, run: Run) -> Json:
        return step(resumed(state, run), run)

    return resuming


def _begun_with(server_run: str, run: Run) -> str | None:
    """After a worker's death a server may apply a run's input again, under a new message id."""
    turns = hosted_lately(run.relationship.owner, run.thread)
    return next((turn.origin["message"] for turn in turns if turn.origin.get("run") == server_run), None)
