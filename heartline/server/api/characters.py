"""Characters belong to the server: anyone may see them, and only the owner change them."""

from typing import Annotated

from fastapi import APIRouter
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field

from heartline.characters import Character, character_folder, create_character
from heartline.characters.folder import id_from
from heartline.characters.info import MAX_NAME
from heartline.errors import NotFoundError
from heartline.language import Language
from heartline.server.api.common import NOT_BLANK, Body, Her
from heartline.server.dependencies import CurrentCompanion, Owner
from heartline.server.errors import Refusal

router = APIRouter(prefix="/characters", tags=["characters"])

ABOUT = 300
_Name = Annotated[str, Field(max_length=MAX_NAME, pattern=NOT_BLANK)]


class Card(BaseModel):
    id: str
    name: str
    about: str
    has_avatar: bool


class NewCharacter(Body):
    name: _Name
    language: Language


class Profile(Body):
    """Texts of info.yaml, with their macros as written."""

    name: _Name
    user: str = Field(max_length=MAX_NAME)
    description: str
    personality: str
    scenario: str
    greeting: str
    mask: str
    custom_prompt: str


def card_of(character: Character) -> Card:
    about = character.fill(character.info.description or character.info.personality)
    return Card(
        id=character.id,
        name=character.name,
        about=about[:ABOUT],
        has_avatar=character.avatar is not None,
    )


@router.post("", status_code=201)
def create(new: NewCharacter, companion: CurrentCompanion, _: Owner) -> Card:
    id_, home = id_from(new.name, "character"), companion.settings.home
    if character_folder(id_, home):
        raise Refusal(409, f"There is already a character {id_!r}. Choose another name.")
    create_character(id_, home, new.language)
    return card_of(companion.as_character(id_).edit_character(name=new.name.strip()))


@router.get("/{character}/avatar", response_class=FileResponse, responses={200: {"content": {"image/*": {}}}})
def avatar(her: Her) -> FileResponse:
    if (path := her.character.avatar) is None:
        raise NotFoundError(f"{her.character.name} has no picture.")
    return FileResponse(path)


@router.get("/{character}/profile")
def read_profile(her: Her, _: Owner) -> Profile:
    character = her.character
    return Profile(**character.info.model_dump(include=set(Profile.model_fields)) | {"name": character.name})


@router.put("/{character}/profile")
def save_profile(profile: Profile, her: Her, _: Owner) -> Card:
    return card_of(her.edit_character(**profile.model_dump()))
