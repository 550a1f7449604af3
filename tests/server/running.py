"""The application under real uvicorn, on a free loopback port."""

import threading
import time
from contextlib import contextmanager

from heartline.server.app import create_app
from heartline.server.listening import address_of, listen, server_for


@contextmanager
def running(her, **options):
    """Yields the server's address. `options` are those of `create_app`."""
    server = server_for(create_app(her, **options))
    with listen("127.0.0.1", 0) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield address_of(listener)
        finally:
            server.should_exit = True
            thread.join(10)


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)
