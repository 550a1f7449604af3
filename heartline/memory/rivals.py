"""The facts that cannot hold beside a given one, whichever branches are live, now or later."""

from collections import defaultdict
from collections.abc import Collection

from heartline.memory.ledger import Ledger


def rivals_of(ledger: Ledger, fact: int, contradicted: Collection[int], thread: str | None) -> list[int]:
    """Beside those that are known to be `contradicted`: what they ended, and what else ended that.

    These are not current, so no model was shown them, but an undo, a switch or a forgetting can make
    them so. `thread` is where the fact is being stated.
    """
    earlier: dict[int, set[int]] = defaultdict(set)
    later: dict[int, set[int]] = defaultdict(set)
    for event in ledger.endings:
        if event.successor:
            earlier[event.successor].add(event.fact)
            later[event.fact].add(event.successor)
    known = {fact, *contradicted}
    before = {other for key in known for other in earlier[key]}
    beside = {other for key in known | before for other in later[key]}
    said_with = {one.turn for key in known for one in ledger.statements.get(key, ())} - {None}

    def of_another_matter(key: int) -> bool:
        """One fact can be replaced by two, such as a home and a flatmate, which then go their own ways."""
        together = any(one.turn in said_with for one in ledger.statements.get(key, ()))
        return together or any(map(ledger.is_current, (earlier[key] | later[key]) - known))

    def may_return(key: int) -> bool:
        """Not from a branch of the same thread, which is only live while this one is not."""
        said = ledger.statements.get(key, ())
        return not ledger.is_current(key) and any(one.live or one.thread != thread for one in said)

    hidden = before | {key for key in beside - before if not of_another_matter(key)}
    found = {*contradicted, *filter(may_return, hidden)} - {fact}
    return sorted(key for key in found if ledger.rows[key].text)
