"""Threads for work that no reply should wait for. None of them keeps the process alive."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

from heartline.errors import HeartlineError, ModelError

T = TypeVar("T")

log = logging.getLogger("heartline")


def start(work: Callable[[], T]) -> Future[T]:
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return outcome


class Prepared(Generic[T]):
    """Made once with the embedder's help. Turns wait for it a little, and then go on without it."""

    RETRY_SECONDS = 60

    def __init__(self, make: Callable[[], T], patience: float) -> None:
        self._make = make
        self._patience = patience
        self._lock = threading.Lock()
        self._outcome: Future[T] | None = None
        self._started = 0.0

    def get(self) -> T | None:
        with self._lock:
            failed = self._outcome and self._outcome.done() and self._outcome.exception()
            if self._outcome is None or (failed and time.monotonic() - self._started > self.RETRY_SECONDS):
                self._outcome, self._started = start(self._make), time.monotonic()
        try:
            return self._outcome.result(max(0, self._started + self._patience - time.monotonic()))
        except (TimeoutError, ModelError):
            return None


class Background:
    """Calls `work` when woken, and every `interval` seconds after that."""

    def __init__(self, name: str, work: Callable[[], object], interval: float) -> None:
        self.stopped = False
        self._work = work
        self._interval = interval
        self._woken = threading.Event()
        self._starting = threading.Lock()
        self._thread = threading.Thread(target=self._loop, name=f"heartline-{name}", daemon=True)

    def wake(self) -> None:
        self._woken.set()
        with self._starting:
            if self._thread.ident is None and not self.stopped:
                self._thread.start()

    def stop(self, timeout: float) -> None:
        self.stopped = True
        self._woken.set()
        if self._thread.is_alive():
            self._thread.join(timeout)

    def _loop(self) -> None:
        while not self.stopped:
            self._woken.clear()
            try:
                self._work()
            except HeartlineError as error:
                log.info("%s will try again: %s", self._thread.name, error)
            except Exception:
                log.exception("%s failed, and will try again.", self._thread.name)
            self._woken.wait(self._interval)
