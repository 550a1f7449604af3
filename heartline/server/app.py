"""The application: the page, its JSON API and the OpenAI-compatible endpoint, behind one guard."""

from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI
from starlette.responses import FileResponse
from starlette.staticfiles import StaticFiles

from heartline.companion import Companion
from heartline.inputs import DEFAULT_USER, checked_name
from heartline.server import api
from heartline.server.access import Door
from heartline.server.chat.routes import router as chat
from heartline.server.dependencies import BEARER
from heartline.server.errors import DOCUMENTED, HANDLED, error_response, wrong_method
from heartline.server.guard import Guard
from heartline.server.keys import Keys
from heartline.server.limits import Limits
from heartline.server.service import Service

STATIC = Path(__file__).with_name("static")


def create_app(
    companion: Companion,
    *,
    reopen: Callable[[], Companion] | None = None,
    user: str = DEFAULT_USER,
    require_keys: bool = False,
    limits: Limits | None = None,
) -> FastAPI:
    """`reopen` makes a companion from the saved settings. `user` is the caller who comes with no key.

    `require_keys` is for any address but loopback.
    The caller closes `app.state.service.companion`, who after a `reopen` is not the one given here.
    """
    door = Door(Keys(companion.settings.home), checked_name(user, "user"), locked=require_keys)
    service = Service(companion, reopen, door, limits or Limits())
    # FastAPI's documentation pages would load their scripts from a CDN.
    app = FastAPI(
        title="Heartline", version=version("heartline"), docs_url=None, redoc_url=None, redirect_slashes=False
    )
    app.state.service = service
    app.add_middleware(Guard, service=service)
    for kind in (*HANDLED, Exception):
        app.add_exception_handler(kind, error_response)
    app.add_exception_handler(405, wrong_method)

    app.include_router(chat)
    app.include_router(api.router, dependencies=[BEARER], responses=DOCUMENTED)
    app.mount("/static", StaticFiles(directory=STATIC))

    @app.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(STATIC / "index.html")

    return app
