"""What a running server holds: the companion, who can be replaced, and the door."""

import logging
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from heartline.companion import Companion
from heartline.errors import HeartlineError, InputError
from heartline.server.access import Door
from heartline.server.limits import Limits, Slots

log = logging.getLogger("heartline")


class Service:
    def __init__(
        self, companion: Companion, reopen: Callable[[], Companion] | None, door: Door, limits: Limits
    ) -> None:
        self.companion = companion
        self.door = door
        self.limits = limits
        self.replies = Slots(limits.open_replies, "replies for one user")
        self._reopen = reopen
        self._leases = Counter[Companion]()
        self._changed = threading.Condition()

    @contextmanager
    def lease(self) -> Iterator[Companion]:
        """The present companion, who stays open to the end of the block even if she is replaced."""
        with self._changed:
            her = self.companion
            self._leases[her] += 1
        try:
            yield her
        finally:
            with self._changed:
                self._leases[her] -= 1
                self._changed.notify_all()

    def reopen(self) -> Companion:
        """Take up the saved settings. Requests under way finish on the old ones."""
        if self._reopen is None:
            raise InputError("This server cannot take up new settings while it runs. Start it again.")
        fresh = self._reopen()
        with self._changed:
            old, self.companion = self.companion, fresh
        threading.Thread(target=self._retire, args=(old,), name="retire", daemon=True).start()
        return fresh

    def warm_up(self) -> None:
        """Load the models in the background, so that the page opens at once and the first reply is quick."""
        threading.Thread(target=self._load, name="warm-up", daemon=True).start()

    def _load(self) -> None:
        with self.lease() as her:
            try:
                her.load()
            except HeartlineError as error:
                log.warning("%s", error)

    def _retire(self, old: Companion) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._leases[old])
            self._leases.pop(old, None)
        old.close()
