"""Private words that a user binds to memories."""

import re
from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import delete, select

from heartline import words
from heartline.errors import InputError, NotFoundError
from heartline.inputs import MAX_ALIAS, MAX_ALIASED, checked_text
from heartline.memory.owner import Owner, mine
from heartline.stores.tables import aliases, messages

_ALL = select(aliases.c.word, aliases.c.message).where(mine(aliases)).order_by(aliases.c.message)


class Aliases:
    def __init__(self, owner: Owner) -> None:
        self._owner = owner
        self._cached: tuple[object, dict[str, list[int]], re.Pattern[str] | None] = (None, {}, None)

    def all(self) -> dict[str, list[int]]:
        return self._current()[0]

    def in_text(self, text: str) -> list[int]:
        """The messages of the aliases in the text. Where two overlap, the longer wins."""
        bound, pattern = self._current()
        found = pattern.findall(words.fold(text)) if pattern else ()
        return list(dict.fromkeys(key for word in found for key in bound[word]))

    def bind(self, word: str, memory_ids: Sequence[str]) -> None:
        word = _folded(word)
        if not 0 < len(memory_ids) <= MAX_ALIASED:
            raise InputError(f"An alias is bound to between 1 and {MAX_ALIASED} memories at a time.")
        named = mine(messages, messages.c.id.in_(memory_ids), messages.c.text != "")
        with self._owner.write() as change:
            keys = {row.id: row.key for row in change.rows(select(*messages.c["id", "key"]).where(named))}
            if missing := [id_ for id_ in memory_ids if id_ not in keys]:
                raise NotFoundError(f"There is no memory {missing[0]!r}.")
            bound = {row.message for row in change.rows(_ALL.where(aliases.c.word == word))}
            change.add(aliases, *({"word": word, "message": key} for key in set(keys.values()) - bound))
            change.facts_changed = True

    def unbind(self, word: str) -> None:
        with self._owner.write() as change:
            if not change.run(delete(aliases).where(mine(aliases, aliases.c.word == _folded(word)))):
                raise NotFoundError(f"There is no alias {word!r}.")
            change.facts_changed = True

    def _current(self) -> tuple[dict[str, list[int]], re.Pattern[str] | None]:
        version = self._owner.version
        if (stamp := (version.id, version.facts_seq)) != self._cached[0]:
            bound = defaultdict(list)
            for word, message in self._owner.rows(_ALL):
                bound[word].append(message)
            choices = "|".join(map(_whole, sorted(bound, key=len, reverse=True)))
            self._cached = (stamp, dict(bound), re.compile(choices) if bound else None)
        return self._cached[1:]


def _folded(word: str) -> str:
    return words.fold(checked_text(word, "alias", MAX_ALIAS)).strip()


def _whole(word: str) -> str:
    """An English alias is no part of a longer word, while Chinese has no spaces to tell by."""
    before = "(?<![a-z0-9])" if word[0].isascii() else ""
    after = "(?![a-z0-9])" if word[-1].isascii() else ""
    return before + re.escape(word) + after
