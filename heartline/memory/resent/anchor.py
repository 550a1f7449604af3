"""Finds the stored turn at which an app's history leaves off."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from heartline.memory.resent.lookups import Lookups
from heartline.memory.resent.transcript import Sent, Stored

LOOK_BACK = 8  # The app's last turns that are looked up. Later ones may have been forgotten.
WINDOW = 12  # The turns on either side that are compared.
MAX_REWIND = 10  # Past this, it is more likely a branch kept beside the chat than an edit.
SWIPE_SECONDS = 15 * 60
_CONVINCING = 3


@dataclass(frozen=True)
class Anchor:
    """`turn` is the last of `sent`, which is the app's history up to there."""

    turn: Stored
    sent: Sequence[Sent]
    path: list[Stored]  # The user's turns that lead to it, and itself.
    beyond: list[Stored]  # The live turns that going on from it would leave, as far as the window reaches.
    head: Stored | None

    @property
    def is_head(self) -> bool:
        return self.head is not None and self.head.key == self.turn.key

    @cached_property
    def run(self) -> int:
        """How many messages agree, counted back from here."""
        pairs = list(zip(reversed(self.path), reversed(self.sent), strict=False))
        return next((n for n, (own, sent) in enumerate(pairs) if not own.says(sent.message)), len(pairs))

    @property
    def same_reply(self) -> bool:
        return self.turn.answers(self.sent[-1].reply)

    @property
    def sure(self) -> bool:
        """More agrees than a greeting that any chat might hold."""
        if self.run > 1 or not self.same_reply:
            return self.run > 1
        return min(len(self.path), len(self.sent)) == 1 or self.path[-2].answers(self.sent[-2].reply)

    @property
    def may_rewind(self) -> bool:
        reached = self.path[0].live or self.path[0].parent is None
        return self.sure and reached and len(self.beyond) <= MAX_REWIND and not self._head_is_far

    @property
    def _head_is_far(self) -> bool:
        return (self.turn.head_depth or 0) > self.turn.depth + WINDOW


def is_asked_again(head: Stored | None, message: str, now: float) -> bool:
    """A retry at any time, or a swipe within minutes."""
    return head is not None and head.says(message) and (head.reply is None or now - head.at < SWIPE_SECONDS)


def find_anchor(
    lookups: Lookups, sent: Sequence[Sent], message: str, now: float, thread: str | None
) -> Anchor | None:
    def goes_on(anchor: Anchor) -> bool:
        return anchor.is_head or is_asked_again(anchor.head, message, now)

    def plausible(anchor: Anchor) -> bool:
        turn = anchor.turn
        # The message alone will do where her reply was stopped, or the app has just now changed it.
        in_hand = turn.live and goes_on(anchor) and (not turn.reply or now - turn.at < SWIPE_SECONDS)
        return anchor.sure or (turn.from_an_app and (anchor.same_reply or in_hand))

    def merit(anchor: Anchor) -> tuple[int, ...]:
        last_used = anchor.head.key if anchor.head else 0
        agreement = anchor.same_reply, min(anchor.run, _CONVINCING)
        return *agreement, goes_on(anchor), last_used, anchor.is_head, anchor.turn.live, anchor.turn.key

    for end in range(len(sent), max(0, len(sent) - LOOK_BACK), -1):
        found = []
        for turn in _candidates(lookups, sent[end - 1], thread):
            anchor = _anchor_at(lookups, turn, sent[:end])
            if anchor.same_reply and anchor.run >= min(end, _CONVINCING) and goes_on(anchor):
                return anchor
            if plausible(anchor):
                found.append(anchor)
        if found:
            return max(found, key=merit)
    return None


def _candidates(lookups: Lookups, sent: Sent, thread: str | None) -> Iterator[Stored]:
    seen = set[int]()
    for text in filter(None, (sent.reply, sent.message)):
        for turn in lookups.holding(text):
            if turn.key not in seen and turn.says(sent.message) and thread in (None, turn.thread):
                seen.add(turn.key)
                yield turn


def _anchor_at(lookups: Lookups, turn: Stored, sent: Sequence[Sent]) -> Anchor:
    live = lookups.live(turn.thread, turn.depth - WINDOW, turn.depth + WINDOW)
    by_key, path = {one.key: one for one in live}, [turn]
    while (parent := path[-1].parent) is not None and len(path) <= WINDOW:
        if (above := by_key.get(parent) or (None if path[-1].live else lookups.turn(parent))) is None:
            break
        path.append(above)
    kept = {one.key for one in path}
    beyond = [one for one in live if one.key not in kept and one.depth >= path[-1].depth]
    head = live[-1] if live and live[-1].depth == turn.head_depth else lookups.head(turn.thread)
    return Anchor(turn, sent, [one for one in reversed(path) if one.message is not None], beyond, head)
