"""Opening the port, and running the application on it."""

import asyncio
import logging
import os
import socket
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from ipaddress import ip_address

import uvicorn
from fastapi import FastAPI

from heartline.companion import Companion
from heartline.errors import InputError
from heartline.server.access import is_loopback
from heartline.server.api.setup import model_is_chosen
from heartline.server.app import create_app
from heartline.server.keys import Keys

SHUTDOWN_SECONDS = 3
THREADS = 64


def run(
    her: Companion,
    reopen: Callable[[], Companion],
    *,
    host: str,
    port: int,
    user: str,
    announce: Callable[[str], None],
) -> None:
    """Serve until a signal comes. Reflection that is still due waits in its queue for the next start."""
    exposed = not is_loopback(host)
    if not Keys(her.settings.home).exist() and exposed:
        raise InputError(f"Listening on {host!r} needs keys. Make one with 'heartline keys add --owner'.")
    with listen(host, port) as listener:
        app = create_app(her, reopen=reopen, user=user, require_keys=exposed)
        if model_is_chosen(her.settings):  # Or else the page asks first, and may spare a large download.
            app.state.service.warm_up()
        announce(address_of(listener))
        server_for(app).run([listener])


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, TypeError, ValueError) as error:
        number = getattr(error, "errno", None) or 0
        reason = os.strerror(number) if number > 0 else "there is no such address"
        raise InputError(f"Cannot listen on {host!r}, port {port}: {reason}.") from None
    # Connections inherit it. Without it the first token would wait 40 ms behind the headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    name = "localhost" if ip_address(host).is_unspecified else f"[{host}]" if ":" in host else host
    return f"http://{name}:{port}"


def server_for(app: FastAPI) -> uvicorn.Server:
    # No access log: the page's searches carry the user's words in their addresses.
    config = uvicorn.Config(
        app,
        access_log=False,
        log_level="warning",
        server_header=False,
        ws="none",
        lifespan="off",
        timeout_keep_alive=75,
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
    )
    logging.getLogger("uvicorn.error").addFilter(_is_a_fault)
    return _Server(config)


def _is_a_fault(record: logging.LogRecord) -> bool:
    """A reply that Ctrl-C cuts short is no error, and needs no traceback."""
    if "timeout graceful shutdown exceeded" in str(record.msg):
        return False
    return not (record.exc_info and isinstance(record.exc_info[1], asyncio.CancelledError))


class _Server(uvicorn.Server):
    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        # A turn waits for the embedder and the database in a thread, and two cores get only six by default.
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(THREADS))
        await super().startup(sockets)
