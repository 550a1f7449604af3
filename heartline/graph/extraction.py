"""Reflection on old turns, when a user asks for it. It makes no call beyond those that they were told of."""

from collections.abc import Callable

from heartline.errors import ModelError
from heartline.graph.reflection import Reflector
from heartline.memory.mind import Mind

FAILURES_IN_A_ROW = 5


def extract(mind: Mind, character: str, owner: int, progress: Callable[[], object] | None) -> None:
    """One attempt at each of one owner's jobs. A model that keeps failing ends it early."""
    queue, reflector, failures = mind.queue, Reflector(mind), 0
    queue.free_orphans()
    waiting = [job for job in queue.waiting([character], retry_now=True) if job.owner == owner]
    # Turns that failed before go last, so that a few which always fail cannot block the rest.
    for job in sorted(waiting, key=lambda job: job.attempts):
        reflector.attempt(job)
        if not mind.models.can_reflect:
            raise ModelError("The small fallback model cannot extract facts. Set a more capable model.")
        failures = failures + 1 if queue.failing else 0
        if failures == FAILURES_IN_A_ROW:
            cause = queue.backlog(owner).last_error
            raise ModelError(f"Stopped after {failures} failures in a row; the rest is kept. {cause}")
        if progress:
            progress()
