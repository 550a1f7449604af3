"""All that one character keeps about one user. Nothing here is shared with another pair."""

from collections.abc import Callable
from functools import partial

from heartline.memory.active import ActiveTurn
from heartline.memory.aliases import Aliases
from heartline.memory.backfill import Backfill
from heartline.memory.conversation import Conversation
from heartline.memory.diary import Diary
from heartline.memory.fact_changes import FactEditor
from heartline.memory.facts import Facts
from heartline.memory.moods import Moods
from heartline.memory.owner import Owner, Version
from heartline.memory.recollection import Recollection
from heartline.memory.turns import OpenTurn, Turns
from heartline.memory.vectors import Vectors

MAX_ACTIVE = 64  # A run that is cancelled between steps never says that it has ended.
FIXED_BYTES = 256 * 1024


class Relationship:
    def __init__(
        self,
        owner: Owner,
        vectors: Vectors,
        started_at: Version,
        want_vectors: Callable[["Relationship"], None],
    ) -> None:
        self.owner = owner
        self.vectors = vectors
        self.want_vectors = partial(want_vectors, self)
        self.diary = Diary(owner)
        self.moods = Moods(owner, started_at)
        self.facts = Facts(owner, vectors)
        self.fact_editor = FactEditor(owner, self.facts, vectors)
        self.aliases = Aliases(owner)
        self.turns = Turns(owner, vectors, self.diary, self.moods, self.facts)
        self.conversation = Conversation(owner, self.diary, self.moods)
        self.recollection = Recollection(owner, vectors, self.aliases, self.want_vectors)
        self._active: dict[str, ActiveTurn] = {}
        self.backfill = Backfill(
            owner, vectors, lambda: [one.turn["key"] for one in list(self._active.values())]
        )

    @property
    def nbytes(self) -> int:
        return FIXED_BYTES + self.recollection.nbytes + self.facts.nbytes

    def catch_up(self) -> None:
        """Bring the caches level with the database now, and not at their next use."""
        self.moods.records()
        self.facts.ledger()
        if self.vectors.space and self.owner.character.settings.recall_memory:
            self.recollection.catch_up()

    def active(self, turn: OpenTurn) -> ActiveTurn:
        for stale in list(self._active)[:-MAX_ACTIVE]:
            self._active.pop(stale, None)
        return self._active.get(turn["id"]) or self._active.setdefault(
            turn["id"], ActiveTurn(turn, self.owner, self.vectors, self.conversation)
        )

    def end(self, turn: OpenTurn) -> None:
        self._active.pop(turn["id"], None)
