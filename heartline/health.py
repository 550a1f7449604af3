"""What is in use, and whether it works: each part is really tried."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime

from heartline.errors import HeartlineError
from heartline.memory.backfill import missing_vectors
from heartline.memory.mind import Mind
from heartline.records import Check

_SCHEMA = {
    "type": "object",
    "properties": {"ok": {"type": "boolean"}},
    "required": ["ok"],
    "additionalProperties": False,
}


class _Answered(Exception):
    """The first word is proof enough."""


def check(mind: Mind, character: str, user: str) -> list[Check]:
    """Local models are downloaded if need be. Nothing that the user has said is sent."""
    her = mind.world(character).character
    database = _tried("database", lambda: str(mind.database), mind.database.verify)
    embedder = _embedder(mind)
    checks = [
        Check("character", "ok", f"{her.name} in {her.folder}"),
        Check("time zone", "ok", f"{mind.zone}, where it is {datetime.now(mind.zone):%Y-%m-%d %H:%M}"),
        database,
        embedder,
        _tried("chat model", lambda: mind.models.describe()["model"], lambda: _reply(mind)),
        _tried("helper model", lambda: mind.models.describe()["helper"], lambda: _answer_in_json(mind)),
    ]
    if database.state == "ok":
        checks.append(_reflection(mind))
        if embedder.state == "ok":
            checks.append(_vectors(mind, character, user))
    return checks


def _tried(name: str, in_use: Callable[[], str], attempt: Callable[[], str | None]) -> Check:
    """`attempt` may return a warning. What is in use is asked afterwards, as loading can change it."""
    try:
        warning = attempt()
    except HeartlineError as error:
        return Check(name, "broken", in_use(), str(error))
    return Check(name, "warning" if warning else "ok", in_use(), warning)


def _embedder(mind: Mind) -> Check:
    embedder = mind.vectors.embedder

    def embed() -> None:
        embedder.embed(["hello"])

    return _tried("embedder", lambda: embedder.name + (" (local)" if embedder.local else ""), embed)


def _reply(mind: Mind) -> None:
    from langchain_core.messages import HumanMessage

    def stop(_: str) -> None:
        raise _Answered

    with suppress(_Answered):
        mind.models.reply([HumanMessage("Say hello.")], stop)


def _answer_in_json(mind: Mind) -> str | None:
    from langchain_core.messages import HumanMessage

    if not mind.models.can_reflect:
        return "It is too small to note facts or summaries, so turns wait for a better model."
    mind.models.ask_json([HumanMessage('Answer {"ok": true}.')], _SCHEMA)
    return None


def _reflection(mind: Mind) -> Check:
    backlog = mind.queue.backlog()
    summary = f"{backlog.waiting:,} waiting, {backlog.failed:,} of them after a failure"
    if backlog.failed:
        return Check("reflection", "warning", summary, f"The last error: {backlog.last_error}")
    return Check("reflection", "warning" if backlog.waiting else "ok", f"{backlog.waiting:,} waiting")


def _vectors(mind: Mind, character: str, user: str) -> Check:
    missing = missing_vectors(mind.relationship(character, user).owner, mind.vectors.find_space())
    problem = "Until they are made, those memories are found by words and dates only." if missing else None
    return Check("vectors", "warning" if missing else "ok", f"{missing:,} missing", problem)
