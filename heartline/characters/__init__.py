"""Who she is: a folder with an info.yaml, world books and her own past."""

from heartline.characters.character import Character, CharacterFiles, PastScene, build_character
from heartline.characters.folder import (
    DEFAULT_CHARACTER,
    character_folder,
    character_stamp,
    create_character,
    list_characters,
    load_character,
    read_files,
    save_character,
)
from heartline.characters.info import CharacterSettings
from heartline.characters.lore import LoreEntry
from heartline.characters.lore_selection import fixed_lore, select_lore

__all__ = [
    "DEFAULT_CHARACTER",
    "Character",
    "CharacterFiles",
    "CharacterSettings",
    "LoreEntry",
    "PastScene",
    "build_character",
    "character_folder",
    "character_stamp",
    "create_character",
    "fixed_lore",
    "list_characters",
    "load_character",
    "read_files",
    "save_character",
    "select_lore",
]
