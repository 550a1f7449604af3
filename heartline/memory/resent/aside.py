"""The part of an app's own errand that may go to the model."""

from collections.abc import Sequence

from heartline.memory.owner import Owner
from heartline.memory.resent.lookups import Lookups


def without_forgotten(owner: Owner, lines: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    """Once anything has been forgotten, only the history that the diary still holds, and the request."""
    lookups = Lookups(owner)
    if not lookups.any_forgotten():
        return list(lines)
    answered = max((place + 1 for place, (role, _) in enumerate(lines) if role == "assistant"), default=0)
    history = lines[: max(answered, len(lines) - 1)]
    known = lookups.known(text for role, text in history if role != "system")
    return [line for line in history if line[0] == "system" or line[1] in known] + list(lines[len(history) :])
