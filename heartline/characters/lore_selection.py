"""Which world-book entries belong in this turn's prompt."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence

from heartline.characters.character import Character
from heartline.characters.lore import LoreEntry
from heartline.characters.lore_keys import KeyMatcher
from heartline.characters.macros import expand, hidden_keys
from heartline.language import estimate_tokens

MAX_RECURSION = 8
DEFAULT_BUDGET = 2000


def fixed_lore(character: Character) -> list[LoreEntry]:
    """The entries that are always on. They are part of the persona, and have first call on the budget."""
    if not character.settings.lore:
        return []
    always = [entry for entry in character.lore if entry.unconditional]
    return sorted(_Budget(character).admit(always), key=_placement)


def select_lore(
    character: Character,
    recent: Sequence[str],
    similarities: Sequence[float] | None,
    seed: str,
    budget: int = DEFAULT_BUDGET,
) -> list[str]:
    """`recent` ends in the user's new message, and `similarities` align with `character.lore`.

    The same seed gives the same chances. `budget` caps the tokens returned, over all books.
    """
    if not character.settings.lore:
        return []
    scan = _Scan(character, recent)
    allowance = _Budget(character)
    fixed = allowance.admit(entry for entry in character.lore if entry.unconditional)
    allowance.total = budget
    scan.add_lore(fixed)

    near = _nearest(character, similarities)
    waiting = {index: entry for index, entry in enumerate(character.lore) if not entry.unconditional}
    chosen: list[LoreEntry] = []
    for step in range(MAX_RECURSION + 1):
        fired = [index for index, entry in waiting.items() if scan.fires(entry, index in near, step > 0)]
        chance = random.Random(f"{seed}/{step}")
        lucky = [entry for entry in map(waiting.pop, fired) if chance.random() * 100 < entry.probability]
        admitted = allowance.admit(_one_per_group(lucky, chosen, chance))
        chosen += admitted
        if not scan.add_lore(admitted) and (step or not scan.lore):
            break
    texts = (
        expand(entry.written, character.short_name, character.user_name, seed)
        for entry in sorted(chosen, key=_placement)
    )
    return [text for text in dict.fromkeys(texts) if text]


def _placement(entry: LoreEntry) -> tuple[bool, float]:
    return entry.position == "after", entry.order


def _nearest(character: Character, similarities: Sequence[float] | None) -> set[int]:
    if similarities is None:
        return set()
    close = [
        index
        for index, (entry, similarity) in enumerate(zip(character.lore, similarities, strict=True))
        if entry.meaning and not entry.constant and similarity >= character.settings.lore_floor
    ]
    return set(sorted(close, key=lambda index: -similarities[index])[: character.settings.lore_top_k])


class _Scan:
    """The text that keys are looked for in: recent messages and, in recursion, the lore chosen so far."""

    def __init__(self, character: Character, recent: Sequence[str]) -> None:
        self.lore = ""
        self._books = character.books
        self._matcher = KeyMatcher()
        self._texts: dict[tuple[int, bool], str] = {}
        # SillyTavern's layout, newest first, on which its authors' patterns rely.
        names = character.user_name, character.short_name
        self._messages = [f"\x01{names[age % 2]}: {text}" for age, text in enumerate(reversed(recent))]

    def add_lore(self, entries: Sequence[LoreEntry]) -> bool:
        sources = [e for e in entries if self._books[e.book].recursive and not e.prevent_recursion]
        self.lore += "".join(f"\n{text}" for e in sources for text in (e.content, *hidden_keys(e.written)))
        self._texts.clear()
        return bool(sources)

    def fires(self, entry: LoreEntry, near: bool, recursing: bool) -> bool:
        if recursing and (entry.exclude_recursion or not self._books[entry.book].recursive):
            return False
        if entry.only_by_recursion and not recursing:
            return False
        if entry.constant:
            return True
        if (scope := (entry.depth, recursing)) not in self._texts:
            self._texts[scope] = "\n".join(self._messages[: entry.depth]) + (self.lore if recursing else "")

        def occurs(key: str) -> bool:
            return self._matcher.occurs(
                key, self._texts[scope], case_sensitive=entry.case_sensitive, whole_words=entry.whole_words
            )

        if not (near or any(map(occurs, entry.keys))) or any(map(occurs, entry.exclude_keys)):
            return False
        if not entry.secondary_keys:
            return True
        found = (all if entry.logic.endswith("all") else any)(map(occurs, entry.secondary_keys))
        return found == entry.logic.startswith("and")


def _groups(entry: LoreEntry) -> set[str]:
    return {name.strip() for name in entry.group.split(",")} - {""}


def _one_per_group(
    entries: Sequence[LoreEntry], earlier: Sequence[LoreEntry], chance: random.Random
) -> list[LoreEntry]:
    def draw(entry: LoreEntry) -> tuple[bool, float]:
        if entry.group_override:
            return True, entry.order
        # The largest of these is a draw by weight.
        return False, chance.random() ** (1 / entry.group_weight) if entry.group_weight else 0

    taken = {group for entry in earlier for group in _groups(entry)}
    winners = [entry for entry in entries if not entry.group]
    for entry in sorted((entry for entry in entries if entry.group), key=draw, reverse=True):
        if not _groups(entry) & taken:
            taken |= _groups(entry)
            winners.append(entry)
    return winners


class _Budget:
    def __init__(self, character: Character) -> None:
        self.total = float("inf")
        self._books = character.books
        self._spent: dict[str, int] = defaultdict(int)

    def admit(self, entries: Iterable[LoreEntry]) -> list[LoreEntry]:
        """Constant entries first, then by priority, or by order where there is none."""
        admitted = []
        for entry in sorted(entries, key=lambda e: (not e.constant, -_priority(e), -e.order)):
            cost, limit = estimate_tokens(entry.content), self._books[entry.book].token_budget
            if cost <= self.total and (not limit or self._spent[entry.book] + cost <= limit):
                self._spent[entry.book] += cost
                self.total -= cost
                admitted.append(entry)
        return admitted


def _priority(entry: LoreEntry) -> float:
    return entry.order if entry.priority is None else entry.priority
