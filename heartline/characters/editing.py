"""Change the texts of a character's info.yaml, and keep all else that it holds."""

import shutil
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from pydantic.alias_generators import to_camel

from heartline.characters.character import Character, CharacterFiles, build_character
from heartline.characters.folder import folder_contents, read_files, save_character
from heartline.characters.info import Info
from heartline.errors import InputError, StorageError
from heartline.files import write_whole


def edit_info(character: Character, texts: Mapping[str, str], home: Path) -> None:
    """YAML comments do not survive, so the file as it was before the first edit stays as info.yaml.bak."""
    if unknown := texts.keys() - Info.model_fields.keys():
        raise InputError(f"A character has no {min(unknown)!r}.")
    files = read_files(character.folder)
    changed = {name: text for name, text in texts.items() if text != getattr(character.info, name)}
    if not changed:
        return
    spelt = {name if name in files.info else to_camel(name): text for name, text in changed.items()}
    files = replace(files, info=files.info | spelt)
    if character.folder.is_relative_to(Path(__file__).parent):
        save_character(character.id, files, home)
        return
    build_character(files, character.folder)
    path, data = character.folder / "info.yaml", folder_contents(CharacterFiles(files.info))["info.yaml"]
    try:
        if not (backup := path.with_suffix(".yaml.bak")).exists():
            shutil.copy(path, backup)
        write_whole(path, [data], private=False)
    except OSError as error:
        raise StorageError(f"Cannot write {path}: {error.strerror}.") from error
