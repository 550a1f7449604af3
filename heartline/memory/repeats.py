"""What would still hold the words after a forgetting, for the user to choose from."""

from collections.abc import Iterator
from itertools import islice

from heartline.memory.diary import MEMORIES, notes_of
from heartline.memory.ledger import read_ledger
from heartline.memory.owner import chunks
from heartline.memory.relationship import Relationship
from heartline.memory.wording import wording
from heartline.records import Fact, Forgotten, Memory, Plan
from heartline.stores.tables import UNSEARCHED, messages, turns

CANDIDATES = 50
SHARED_BYTES = 12  # Four Han characters, or two or three English words.

_UNSEARCHED = MEMORIES.where(UNSEARCHED, messages.c.text != "")


def repeats(relationship: Relationship, gone: Forgotten) -> list[Memory]:
    """Other messages that share a run of words with what is to be forgotten, or whose facts do."""
    diary, owner = relationship.diary, relationship.owner
    texts = [one.text for one in gone.memories if one.role == "user"] or [one.text for one in gone.memories]
    texts += [fact.text for fact in gone.facts] + [plan.text for plan in gone.plans]
    texts = texts[:CANDIDATES]
    runs = {run for text in texts for run in _runs(text)}
    lengths = set(map(len, runs))

    def shares_a_run(text: str) -> bool:
        said = wording(text)
        return any(said[at : at + length] in runs for length in lengths for at in range(len(said)))

    keys = [key for text in texts for key in relationship.recollection.sharing_words(text, CANDIDATES)]
    seen = diary.memories({key: {} for key in keys})
    # No search finds a rejected reply, so nobody could name it later.
    seen |= {row.key: diary.memory(row) for row in owner.rows(_UNSEARCHED)}
    found = {
        key: memory
        for key, memory in seen.items()
        if shares_a_run(memory.text)
        or shares_a_run(notes_of(memory.summary, vars(memory.deep) if memory.deep else None))
    }
    ledger = read_ledger(owner, owner, all_branches=True)
    derived: list[Fact | Plan] = [*ledger.facts.values(), *ledger.plans.values()]
    for part in chunks([one.turn_id for one in derived if one.turn_id and shares_a_run(one.text)]):
        sources = MEMORIES.where(turns.c.id.in_(part), messages.c.role == "user", messages.c.text != "")
        found |= {row.key: diary.memory(row) for row in owner.rows(sources)}
    going = {memory.id for memory in gone.memories}
    return [found[key] for key in sorted(found) if found[key].id not in going]


def _runs(text: str) -> Iterator[str]:
    """Each shortest stretch of the text that is long enough to tell by, or all of a shorter text."""
    said = wording(text)
    least = min(SHARED_BYTES, len(said.encode()))
    for start in range(len(said)):
        stretches = (said[start : start + length] for length in range(1, SHARED_BYTES + 1))
        yield from islice((run for run in stretches if len(run.encode()) >= least), 1)
