"""The JSON API of the page, which /openapi.json describes."""

from fastapi import APIRouter
from fastapi.routing import APIRoute

from heartline.server.api import characters, chat, diary, facts, importing, mood, session, setup

router = APIRouter(prefix="/api")


def _include(prefix: str, *parts: APIRouter) -> None:
    for part in parts:
        for route in part.routes:
            if isinstance(route, APIRoute):
                # The empty requirement says that a server with no keys asks for none.
                route.openapi_extra = {"security": [{}], **(route.openapi_extra or {})}
        router.include_router(part, prefix=prefix)


_include("", session.router, setup.router, characters.router, importing.router)
_include("/characters/{character}", chat.router, diary.router, facts.router, mood.router)
