"""What she knows about the user, and the user's plans."""

from heartline.companion.core import Core
from heartline.inputs import DEFAULT_USER, Time, checked_name
from heartline.records import Fact, Plan


class Facts(Core):
    def facts(self, *, user: str = DEFAULT_USER, history: bool = False) -> list[Fact]:
        """What is true of the user now, oldest first. `history` adds what has stopped being true."""
        return [
            fact for fact in self._with(user).facts.ledger().facts.values() if history or fact.until is None
        ]

    def add_fact(self, text: str, *, user: str = DEFAULT_USER, now: Time = None) -> Fact:
        return self._with(user).fact_editor.state(text, self._time(now))

    def correct_fact(self, fact_id: str, text: str, *, user: str = DEFAULT_USER, now: Time = None) -> Fact:
        """Replace a fact. No model changes a fact that the user added or corrected."""
        return self._with(user).fact_editor.state(
            text, self._time(now), correcting=checked_name(fact_id, "id")
        )

    def pin_fact(self, fact_id: str, pinned: bool = True, *, user: str = DEFAULT_USER) -> Fact:
        """A pinned fact is in every prompt."""
        return self._with(user).fact_editor.pin(fact_id, pinned)

    def remove_fact(self, fact_id: str, *, user: str = DEFAULT_USER) -> None:
        """Drop a fact or a plan, and keep the message that it came from. `forget` takes both."""
        self._with(user).fact_editor.remove(fact_id)

    def plans(self, *, user: str = DEFAULT_USER) -> list[Plan]:
        return sorted(self._with(user).facts.ledger().plans.values(), key=lambda plan: plan.start)
