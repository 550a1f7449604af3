"""From a caller's options to a run of the graph. It imports LangGraph, so it is loaded on first use."""

from dataclasses import replace

from heartline.companion.options import TurnOptions
from heartline.errors import InputError
from heartline.graph.context import Context, Options
from heartline.graph.runner import Request
from heartline.inputs import DEFAULT_THREAD, DEFAULT_USER, MAX_MESSAGE, checked_name, checked_text, in_zone
from heartline.memory.branches import turn_named
from heartline.memory.mind import Mind
from heartline.memory.owner import Owner
from heartline.memory.search import strategy_for
from heartline.memory.turns import Branch


def request_for(mind: Mind, character: str, text: str, options: TurnOptions) -> Request:
    if unknown := options.keys() - TurnOptions.__annotations__.keys():
        raise TypeError(f"A turn has no option {min(unknown)!r}.")
    text, now = checked_text(text, "message", MAX_MESSAGE), options.get("now")
    user, strategy = checked_name(options.get("user", DEFAULT_USER), "user"), options.get("strategy")
    run = Options(
        thread=checked_name(options.get("thread", DEFAULT_THREAD), "thread"),
        persona=options.get("persona"),
        host=tuple(options.get("context", ())),
        earlier=tuple(options.get("earlier", ())),
        sampling=options.get("sampling", {}),
    )
    if replacing := options.get("replacing"):
        relationship = mind.relationship(character, user)
        old = relationship.conversation.turn(checked_name(replacing, "turn"))
        run = _branching(run, relationship.owner, replacing, beside=True)
        run, now = replace(run, restore_on_failure=old.message == text), now or old.at
    elif after := options.get("after"):
        run = _branching(run, mind.relationship(character, user).owner, after, beside=False)
    strategy = strategy and strategy_for(mind.world(character).character, strategy)
    context = Context(character=character, user=user, strategy=strategy, now=in_zone(now, mind.zone))
    return Request(text, options.get("message_id"), context, run)


def _branching(run: Options, owner: Owner, turn_id: str, *, beside: bool) -> Options:
    turn = turn_named(owner, checked_name(turn_id, "turn"))
    if turn.thread is None:
        raise InputError(f"The turn {turn_id!r} belongs to no thread.")
    return replace(run, thread=turn.thread, branch=Branch(turn.parent if beside else turn.key))
