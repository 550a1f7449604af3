"""A message is read again when its turn is regenerated or edited, or its branch comes back."""

from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import bindparam, select

from heartline import words
from heartline.memory.fact_changes import digest, wording
from heartline.memory.ledger import Ledger
from heartline.memory.owner import Reader, mine
from heartline.memory.reflection import Subject
from heartline.stores.tables import messages, turns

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
        self.turn = next((turn for turn in reversed(same) if found[turn]), None)
        if found[subject.turn]:
            self.turn = subject.turn
        self.settled = found[self.turn] if self.turn else []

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
        ours = self._drawn(text, self._message)
        for version in self._unchanged(text, quote):
            kept = [
                key for key in sorted(version.kept) if (self._ledger.rows[key].due_end is None) == bool(quote)
            ]
            drawn = {key: self._drawn(self._ledger.rows[key].text, version.text) for key in kept}
            intact = [key for key in drawn if drawn[key] and drawn[key] <= set(words.terms(self._message))]
            if same := [key for key in intact if ours <= drawn[key] or drawn[key] <= ours]:
                return min(
                    same,
                    key=lambda key: (
                        len(ours ^ drawn[key]),
                        wording(text) != wording(self._ledger.rows[key].text),
                    ),
                )
        return None

    def disputes(self, text: str, quote: str | None) -> bool:
        """True for anything else from unchanged words, if the user rejected something that came of them."""
        disputed = any(version.disputed for version in self._unchanged(text, quote))
        return disputed and self.reworded(text, quote) is None

    def _unchanged(self, text: str, quote: str | None) -> Iterator[_Version]:
        """The versions that hold all that the text rests on."""
        for version in self._versions:
            quoted = version.text == self._message or wording(quote or "") in wording(version.text)
            if quoted and self._drawn(text, self._message) <= set(words.terms(version.text)):
                yield version

    @staticmethod
    def _drawn(text: str, message: str) -> set[str]:
        return set(words.terms(text)) & set(words.terms(message))
