"""A character as her files hold her, and as the rest of the program sees her."""

from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, field_validator

from heartline.characters.documents import Document, Text, validate
from heartline.characters.info import CharacterSettings, Info
from heartline.characters.lore import Book, LoreEntry, parse_book
from heartline.characters.macros import ORIGINAL, expand, fill_names
from heartline.emotion import EMOTIONS, Temperament
from heartline.errors import InputError
from heartline.language import Language, language_of
from heartline.records import Role

_ROLES: tuple[Role, Role] = ("user", "assistant")
_UNNAMED_USER = {"zh": "用户", "en": "User"}


@dataclass(frozen=True)
class CharacterFiles:
    """The contents of a folder exactly as written, with unknown keys and macros."""

    info: dict[str, Any]
    books: dict[str, Any] = field(default_factory=dict)
    past: list[Any] = field(default_factory=list)
    avatar: bytes | None = None


class PastScene(Document):
    text: Text
    when: Text = ""
    emotions: dict[str, Annotated[float, Field(ge=1, le=10)]] | None = None

    @field_validator("emotions")
    @classmethod
    def _all_eight(cls, given: dict[str, float] | None) -> dict[str, float] | None:
        if not given:
            return None
        if unknown := given.keys() - set(EMOTIONS):
            raise ValueError(f"{min(unknown)} is not one of {', '.join(EMOTIONS)}")
        return {name: given.get(name, 1.0) for name in EMOTIONS}


@dataclass(frozen=True, eq=False)
class Character:
    """Every text here has its macros filled in, except those in `info` and `books`."""

    id: str
    name: str
    short_name: str
    language: Language
    folder: Path
    user_name: str
    greeting: str
    alternate_greetings: list[str]
    opening: list[tuple[Role, str]]
    after_history: str
    avatar: Path | None
    temperament: Temperament
    settings: CharacterSettings
    lore: list[LoreEntry]
    past: list[PastScene]
    info: Info
    books: dict[str, Book]

    def fill(self, text: str) -> str:
        return expand(text, self.short_name, self.user_name)


def build_character(files: CharacterFiles, folder: Path, avatar: Path | None = None) -> Character:
    """Checks everything, and reads nothing. `folder` gives her id and is named in errors."""
    info = validate(Info, files.info, folder / "info.yaml")
    name = info.name.strip() or folder.name
    about = f"{info.greeting} {info.description} {info.personality} {info.custom_prompt} {name}"
    language = info.language or language_of(fill_names(about, "", ""), "zh")
    short_name, user = info.nickname.strip() or name, info.user.strip() or _UNNAMED_USER[language]

    def fill(text: str) -> str:
        return expand(text, short_name, user)

    if not isinstance(files.past, list):
        raise InputError(f"{folder / 'past.yaml'}: expected a list of scenes.")
    scenes = [
        validate(PastScene, {"text": raw} if isinstance(raw, str) else raw, f"{folder / 'past.yaml'}: {n}")
        for n, raw in enumerate(files.past, 1)
    ]
    books = {key: parse_book(raw, folder / "lore" / f"{key}.yaml") for key, raw in files.books.items()}
    return Character(
        id=folder.name,
        name=name,
        short_name=short_name,
        language=language,
        folder=folder,
        user_name=user,
        greeting=fill(info.greeting),
        alternate_greetings=[fill(text) for text in info.alternate_greetings],
        opening=[(role, fill(text)) for role, text in zip(cycle(_ROLES), info.start_with) if text.strip()],
        after_history=fill(ORIGINAL.sub("", info.after_history)),
        avatar=avatar,
        temperament=validate(Temperament, info.emotion_setting, f"{folder / 'info.yaml'}: emotionSetting"),
        settings=info.settings,
        lore=[entry for key, book in books.items() for entry in _entries(key, book, short_name, user)],
        past=[scene.model_copy(update={"text": fill(scene.text)}) for scene in scenes],
        info=info,
        books=books,
    )


def _entries(key: str, book: Book, char: str, user: str) -> list[LoreEntry]:
    return [
        LoreEntry.model_validate(
            vars(rule)
            | {
                name: [fill_names(word, char, user).strip() for word in getattr(rule, name) if word.strip()]
                for name in ("keys", "secondary_keys", "exclude_keys")
            }
            | {
                "content": expand(rule.content, char, user),
                "written": rule.content,
                "book": key,
                "depth": book.scan_depth if rule.scan_depth is None else rule.scan_depth,
            }
        )
        for rule in book.entries
        if rule.enabled and rule.content.strip()
    ]
