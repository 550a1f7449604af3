"""The JSON of character cards: V1, V2, V3 and Pygmalion's."""

import re
from collections.abc import Mapping
from typing import Any

from heartline.characters import Character, CharacterFiles
from heartline.characters.folder import id_from
from heartline.characters.macros import ORIGINAL
from heartline.errors import InputError
from heartline.formats.contents import Contents, Remarks
from heartline.formats.lorebook import note_macros, read_lorebook, write_lorebook

# A card's name for a thing, and info.yaml's.
_FIELDS = {
    "name": "name",
    "nickname": "nickname",
    "description": "description",
    "personality": "personality",
    "scenario": "scenario",
    "first_mes": "greeting",
    "alternate_greetings": "alternateGreetings",
    "system_prompt": "systemPrompt",
    "post_history_instructions": "afterHistory",
}
_PYGMALION = {
    "char_name": "name",
    "char_persona": "description",
    "char_greeting": "first_mes",
    "example_dialogue": "mes_example",
    "world_scenario": "scenario",
}
_SPECS = {"chara_card_v2": "V2", "chara_card_v3": "V3"}
_V3_ONLY = {
    "nickname",
    "assets",
    "creator_notes_multilingual",
    "source",
    "group_only_greetings",
    "creation_date",
    "modification_date",
}
# What a card has no field for travels in its extensions. Nothing about the user does: cards get shared.
_OURS = ("language", "settings", "emotionSetting")
_QUIET_EXTENSIONS = {"fav", "talkativeness", "chub", "depth_prompt", "world"}


def is_card(document: Mapping[str, Any]) -> bool:
    if str(document.get("spec")) in _SPECS or "char_name" in document:
        return True
    return "name" in document and bool(document.keys() & {"description", "personality", "first_mes"})


def card_fields(document: object, where: object) -> dict[str, Any]:
    if not isinstance(document, dict) or not is_card(document):
        raise InputError(f"{where} holds JSON that is not a character card.")
    fields = document.get("data") if str(document.get("spec")) in _SPECS else document
    if not isinstance(fields, dict):
        raise InputError(f"{where}: the card has no data.")
    named = {_PYGMALION[key]: value for key, value in fields.items() if key in _PYGMALION and value}
    return named | {key: value for key, value in fields.items() if key not in _PYGMALION and value}


def read_card(
    document: Any, where: object, remarks: Remarks, avatar: bytes | None = None, ending: str = "png"
) -> Contents:
    rest = card_fields(document, where)
    info = {ours: rest.pop(theirs) for theirs, ours in _FIELDS.items() if theirs in rest}
    if not (name := str(info.get("name", "")).strip()):
        raise InputError(f"{where}: the card has no name.")
    examples = re.split("<START>", str(rest.pop("mes_example", "")), flags=re.IGNORECASE)
    if examples := [example.strip() for example in examples if example.strip()]:
        info["messageExamples"] = examples
    note_macros(str(info), remarks)
    if avatar:
        info["avatar"] = f"avatar.{ending}"

    books = {}
    if book := rest.pop("character_book", None):
        book = read_lorebook(book, where, remarks)
        books[id_from(book.get("name", ""), "card")] = book

    past: Any = []
    if isinstance(extensions := rest.get("extensions"), dict):
        rest["extensions"] = extensions = dict(extensions)
        if isinstance(ours := extensions.pop("heartline", None), dict):
            info |= {key: ours[key] for key in _OURS if key in ours}
            past = ours.get("past") or []
        _note_extensions(extensions, bool(books), remarks)
    if kept := {key: value for key, value in rest.items() if value}:
        info["card"] = kept
    kind = f"{_SPECS.get(str(document.get('spec')), 'V1')} character card"
    return Contents(kind, remarks, name=name, character=CharacterFiles(info, books, past, avatar))


def write_card(character: Character, files: CharacterFiles, version: int) -> dict[str, Any]:
    info = character.info
    kept = dict(card) if isinstance(card := files.info.get("card"), dict) else {}
    # The other assets were not imported, and the picture that holds the card is the default icon.
    kept.pop("assets", None)
    body = [f"{key}: {value}" for key in ("birthday", "height", "weight") if (value := getattr(info, key))]
    system_prompt = info.system_prompt
    if info.custom_prompt:
        system_prompt = f"{system_prompt or '{{original}}'}\n{ORIGINAL.sub('', info.custom_prompt)}"
    ours = {key: files.info[key] for key in _OURS if key in files.info}
    ours |= {"past": files.past} if files.past else {}
    extensions = dict(found) if isinstance(found := kept.get("extensions"), dict) else {}
    written = info.model_dump(by_alias=True)
    data = {
        "creator_notes": "",
        "tags": [],
        "creator": "",
        "character_version": "",
        "group_only_greetings": [],
        **kept,
        **{theirs: written[key] for theirs, key in _FIELDS.items()},
        "name": character.name,
        "description": "\n".join(filter(None, (info.description, *body, info.extra_description))),
        "system_prompt": system_prompt,
        "mes_example": "\n".join(f"<START>\n{example}" for example in info.message_examples),
        "extensions": extensions | ({"heartline": ours} if ours else {}),
    }
    if character.books:
        data["character_book"] = write_lorebook(character.books, decorators=version == 3)
    if version == 2:
        data = {key: value for key, value in data.items() if key not in _V3_ONLY}
    return {"spec": f"chara_card_v{version}", "spec_version": f"{version}.0", "data": data}


def _note_extensions(extensions: Mapping[str, Any], has_book: bool, remarks: Remarks) -> None:
    if isinstance(note := extensions.get("depth_prompt"), dict) and note.get("prompt"):
        remarks.note(
            "Not honoured: the character's note (depth_prompt). Copy it to afterHistory in info.yaml"
        )
    if extensions.get("world") and not has_book:
        remarks.note(
            f"The card links to the lorebook {str(extensions['world'])[:60]!r}. Import that file too"
        )
    for key in sorted(extensions.keys() - _QUIET_EXTENSIONS):
        if extensions[key]:
            remarks.note(f"Not honoured: the card extension {key[:60]}, which is kept for export")
