"""A message is read again when its turn is regenerated or edited, or its branch comes back."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import bindparam, select

from heartline import words
from heartline.memory.ledger import Ledger
from heartline.memory.owner import Reader, mine
from heartline.memory.reflection import Subject
from heartline.memory.wording import digest, wording
from heartline.stores.tables import messages, turns

_CLAUSE_END = re.compile(r"[,.;:!?，。；：！？\n]")
_THIS = turns.alias()
_IN_ITS_PLACE = (
    select(turns.c.key)
    .where(mine(_THIS, _THIS.c.key == bindparam("turn")))
    .where(mine(turns, turns.c.thread == _THIS.c.thread, turns.c.depth == _THIS.c.depth))
    .where(turns.c.parent.is_not_distinct_from(_THIS.c.parent))
)
_VERSIONS = select(*messages.c["turn", "text"]).where(
    mine(messages, messages.c.turn.in_(_IN_ITS_PLACE), messages.c.role == "user")
)


class _Version(NamedTuple):
    text: str
    kept: set[int]
    disputed: bool  # The user has removed or corrected something that came of it.


class EarlierReadings:
    """What came of a turn's versions. A model words things anew each time, so wording alone cannot tell."""

    def __init__(self, reader: Reader, ledger: Ledger, subject: Subject) -> None:
        self._ledger = ledger
        self._message = subject.text
        texts = {row.turn: row.text for row in reader.rows(_VERSIONS, turn=subject.turn)}
        texts[subject.turn] = subject.text
        found = {turn: ledger.stated_in(turn) for turn in sorted(texts)}
        same = [turn for turn in found if texts[turn] == subject.text]
        self.first_turn = same[0]
        # The same words mean the same facts and plans, with all that the user has done to them since.
        self.turn = next((turn for turn in (subject.turn, *reversed(same)) if found[turn]), None)

        stated = {key for keys in found.values() for key in keys}
        unwanted = {key for key in stated if key in ledger.corrected or not ledger.rows[key].text}
        self._versions = [
            _Version(texts[turn], set(keys) - unwanted, disputed=not unwanted.isdisjoint(keys))
            for turn, keys in reversed(found.items())
        ]
        since = {one.fact for one in ledger.endings if not one.successor and one.key > self.first_turn}
        self._removed = {
            ledger.rows[key].digest: key for key in sorted(stated | since) if not ledger.rows[key].text
        }

    def removed(self, text: str) -> int | None:
        """The fact of this wording that the user has removed since the message was first said."""
        return self._removed.get(digest(text))

    def reworded(self, text: str, quote: str | None) -> int | None:
        """The fact or plan that an earlier version drew from the same words. A plan has no quote."""
        ours, said = _drawn(text, self._message), set(words.terms(self._message))
        for version in self._unchanged(text, quote):
            distances: dict[int, tuple[int, bool]] = {}
            for row in (self._ledger.rows[key] for key in sorted(version.kept)):
                theirs, same_kind = _drawn(row.text, version.text), (row.due_end is None) == bool(quote)
                if same_kind and theirs and theirs <= said and (ours <= theirs or theirs <= ours):
                    distances[row.key] = (len(ours ^ theirs), wording(text) != wording(row.text))
            if distances:
                return min(distances, key=distances.__getitem__)
        return None

    def disputes(self, text: str, quote: str | None) -> bool:
        """True for anything else from unchanged words, if the user rejected something that came of them."""
        disputed = any(version.disputed for version in self._unchanged(text, quote))
        return disputed and self.reworded(text, quote) is None

    def _unchanged(self, text: str, quote: str | None) -> Iterator[_Version]:
        """The versions that hold all that the text rests on."""
        for version in self._versions:
            if version.text == self._message:
                yield version
            elif _drawn(text, self._message) <= set(words.terms(version.text)):
                lead_in = _lead_in(quote or "", version.text)
                if lead_in is not None and lead_in == _lead_in(quote or "", self._message):
                    yield version


def _drawn(text: str, message: str) -> set[str]:
    return set(words.terms(text)) & set(words.terms(message))


def _lead_in(quote: str, message: str) -> str | None:
    """What stands before the quote in its clause, where a "not" or a "used to" would be."""
    clauses = [wording(clause) for clause in _CLAUSE_END.split(message)]
    at = "".join(clauses).find(wording(quote))
    for clause in clauses if at >= 0 else ():
        if at < len(clause):
            return clause[:at]
        at -= len(clause)
    return None
