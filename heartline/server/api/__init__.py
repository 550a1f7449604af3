"""The JSON API of the page. docs/web.md lists it, and /openapi.json describes it."""

from fastapi import APIRouter

from heartline.server.api import characters, chat, diary, facts, importing, mood, session, setup

router = APIRouter(prefix="/api")
for _part in (session, setup, characters, importing):
    router.include_router(_part.router)
for _part in (chat, diary, facts, mood):
    router.include_router(_part.router, prefix="/characters/{character}")
