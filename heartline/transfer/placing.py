"""Decide which character a file belongs to, and write her files without losing any."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from heartline.characters import (
    Character,
    CharacterFiles,
    build_character,
    character_folder,
    list_characters,
    load_character,
    read_files,
    save_character,
)
from heartline.characters.folder import add_book, checked_id, folder_contents, id_from, set_aside
from heartline.characters.lore import parse_book
from heartline.errors import InputError
from heartline.formats.contents import Contents
from heartline.formats.full_export import FullExport
from heartline.transfer.report import IfExists, Outcome

_CHOICES = "--if-exists keep or --if-exists replace"


@dataclass(frozen=True)
class Placement:
    character: Character
    outcome: Outcome
    files: CharacterFiles | None  # to be written as her folder
    books: dict[str, Any]  # that are new to her

    @property
    def lore_entries(self) -> int:
        return sum(len(parse_book(book, title).entries) for title, book in self.books.items())

    def write(self, contents: Contents, home: Path) -> None:
        if self.files is None:
            for title, book in self.books.items():
                add_book(self.character, title, book, home)
            return
        if self.outcome == "replaced" and (backup := set_aside(self.character.id, home)):
            contents.remarks.note(f"Her old files are in {backup}")
        save_character(self.character.id, self.files, home)


def place(
    path: Path, contents: Contents, asked: str | None, current: Character, home: Path, if_exists: IfExists
) -> Placement:
    """Checks everything, and writes nothing."""
    name = checked_id(asked) if asked is not None else _own_id(contents, current, home)
    folder = current.folder if name == current.id else character_folder(name, home)
    incoming = contents.character
    if folder is None:
        files = incoming or CharacterFiles({"name": contents.name[:100] or name}, contents.books)
        return Placement(_checked(files, name, path), "created", files, files.books)

    if incoming and if_exists != "keep" and not _holds(folder, incoming):
        if if_exists == "refuse":
            raise InputError(
                f"There is already a character {name!r}, and she differs from the one in {path}. "
                f"Pass --character with another id, or {_CHOICES}."
            )
        if folder != character_folder(name, home):
            raise InputError(f"{folder} is outside the data folder, so it is not replaced.")
        return Placement(_checked(incoming, name, path), "replaced", incoming, incoming.books)

    her, held = load_character(folder, home), read_files(folder).books
    books = {title: book for title, book in contents.books.items() if book not in held.values()}
    if if_exists == "keep":
        books = {title: book for title, book in books.items() if title not in held}
    if if_exists == "refuse" and (clashes := books.keys() & held.keys()):
        raise InputError(
            f"{name} has another world book {min(clashes)!r}. Rename the file, or pass {_CHOICES}."
        )
    _checked(CharacterFiles({}, books), name, path)
    return Placement(her, "unchanged", None, books)


def _own_id(contents: Contents, current: Character, home: Path) -> str:
    if isinstance(contents, FullExport):
        return checked_id(contents.header.character)
    if not contents.name:
        return current.id
    if contents.character is None:
        for her in (current, *list_characters(home)):
            if contents.name.casefold() in (her.name.casefold(), her.short_name.casefold()):
                return her.id
    return id_from(contents.name, "imported")


def _holds(folder: Path, incoming: CharacterFiles) -> bool:
    """World books that were added since do not make her another character."""
    try:
        held = read_files(folder)
    except InputError:
        return False
    same = (held.info, held.past, held.avatar) == (incoming.info, incoming.past, incoming.avatar)
    return same and all(held.books.get(title) == book for title, book in incoming.books.items())


def _checked(files: CharacterFiles, name: str, path: Path) -> Character:
    try:
        folder_contents(files)
        return build_character(files, Path(name))
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
