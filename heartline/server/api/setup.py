"""Choose and test the chat model. Its key goes in, and never comes out."""

import os
from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, Field

from heartline.models.gguf_files import DEFAULT_MODEL
from heartline.server.api.common import Body
from heartline.server.dependencies import CurrentCompanion, CurrentService, Owner
from heartline.server.errors import Refusal
from heartline.settings import SETTINGS_FILE, Settings, same_host, save_settings

router = APIRouter(prefix="/setup", tags=["setup"])


class Choice(Body):
    base_url: str = Field("", max_length=2000, description="Empty for a model on this machine.")
    model: str = Field("", max_length=1000)
    api_key: str = Field("", max_length=4000, description="Empty keeps the stored key, on the same host.")


class Setup(BaseModel):
    chosen: bool
    base_url: str | None
    model: str | None
    has_key: bool
    local_model: str
    overridden: list[str] = Field(description="Environment variables that win over what is saved here.")


class Tested(BaseModel):
    model: str
    reply: str
    seconds: float
    can_reflect: bool


def model_is_chosen(settings: Settings) -> bool:
    """Choosing the default local model leaves a settings file with nothing in it."""
    return bool(settings.base_url or settings.model) or (settings.home / SETTINGS_FILE).exists()


@router.get("")
def read_setup(her: CurrentCompanion, _: Owner) -> Setup:
    return _describe(her.settings)


@router.put("")
def save_setup(choice: Choice, her: CurrentCompanion, service: CurrentService, _: Owner) -> Setup:
    settings = her.settings
    moves = choice.base_url and not same_host(choice.base_url, settings.base_url)
    if moves and not _variables("base_url") and (keys := _keys_that_would_follow(settings)):
        raise Refusal(
            409,
            f"{keys[0]} is set, and its key would go to this new address. "
            "Unset it, or set HEARTLINE_BASE_URL beside it, and start the server again.",
        )
    save_settings(settings.home, **_values(choice, settings))
    fresh = service.reopen()
    service.warm_up()
    return _describe(fresh.settings)


@router.post("/test")
def test_setup(choice: Choice, her: CurrentCompanion, _: Owner) -> Tested:
    """Ask the model for a word, and save nothing. A local model is downloaded first."""
    alone = dict.fromkeys(("helper_model", "helper_base_url"))
    return Tested(**vars(her.try_model(**_values(choice, her.settings), **alone)))


def _values(choice: Choice, settings: Settings) -> dict[str, Any]:
    address, model, key = (text.strip() or None for text in (choice.base_url, choice.model, choice.api_key))
    values = {"base_url": address, "model": model}
    if address and same_host(address, settings.base_url):
        return values | ({"api_key": key} if key else {})
    return values | {"api_key": address and key, "provider": None}


def _variables(*settings: str) -> list[str]:
    given = {name.upper() for name, value in os.environ.items() if value}
    return [name for setting in settings if (name := f"HEARTLINE_{setting.upper()}") in given]


def _keys_that_would_follow(settings: Settings) -> list[str]:
    return _variables("api_key", *([] if settings.helper_base_url else ["helper_api_key"]))


def _describe(settings: Settings) -> Setup:
    return Setup(
        chosen=model_is_chosen(settings),
        base_url=settings.base_url,
        model=settings.model,
        has_key=settings.api_key is not None,
        local_model=DEFAULT_MODEL,
        overridden=_variables(*Choice.model_fields),
    )
