"""Check a document against its model, and name the key that is wrong."""

from typing import Annotated, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from heartline.errors import InputError


def _as_text(value: object) -> object:
    return str(value) if isinstance(value, int | float) else value


def _as_list(value: object) -> object:
    items = value if isinstance(value, list | tuple) else [value]
    return [item for item in items if item is not None]


Text = Annotated[str, BeforeValidator(_as_text)]
Texts = Annotated[list[Text], BeforeValidator(_as_list)]


class Document(BaseModel):
    """A key left empty takes its default."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, validate_by_name=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, raw: object) -> object:
        if isinstance(raw, dict):
            return {key: value for key, value in raw.items() if value is not None and value != ""}
        return raw


Model = TypeVar("Model", bound=BaseModel)


def validate(model: type[Model], raw: object, where: object) -> Model:
    try:
        return model.model_validate(raw)
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(str(part + 1 if isinstance(part, int) else part) for part in first["loc"])
        problem = "expected keys with values" if first["type"] == "model_type" else first["msg"]
        place = f"{where}: {key}" if key else where
        raise InputError(f"{place}: {problem.removeprefix('Value error, ')}.") from error
