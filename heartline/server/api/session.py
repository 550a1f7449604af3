"""All that the page needs before it can draw anything."""

from datetime import datetime
from typing import get_args

from fastapi import APIRouter
from pydantic import BaseModel

from heartline.emotion import Mood
from heartline.emotion.behaviour import Behaviour
from heartline.language import Language
from heartline.prompts.mood import mood_name
from heartline.server.api.characters import Card, card_of
from heartline.server.api.setup import model_is_chosen
from heartline.server.dependencies import CurrentCaller, CurrentCompanion, CurrentService

router = APIRouter(tags=["session"])


class Session(BaseModel):
    user: str
    owner: bool
    needs_setup: bool
    character: str
    characters: list[Card]
    now: datetime
    timezone: str
    max_upload: int
    mood_names: dict[Language, dict[Behaviour, str]]


@router.get("/session")
def session(her: CurrentCompanion, caller: CurrentCaller, service: CurrentService) -> Session:
    # The server's own character may be a folder outside the home.
    characters = {character.id: character for character in (*her.characters(), her.character)}
    return Session(
        user=caller.user,
        owner=caller.is_owner,
        needs_setup=caller.is_owner and not model_is_chosen(her.settings),
        character=her.character.id,
        characters=[card_of(character) for character in characters.values()],
        now=datetime.now(her.zone),
        timezone=str(her.zone),
        max_upload=service.limits.upload,
        mood_names={
            language: {name: mood_name(Mood(behaviour=name), language) for name in get_args(Behaviour)}
            for language in get_args(Language)
        },
    )
