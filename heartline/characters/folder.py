"""Find, read and write characters' folders."""

import logging
import re
import tempfile
from contextlib import suppress
from functools import lru_cache
from itertools import count
from pathlib import Path

from heartline.characters.character import Character, CharacterFiles, build_character
from heartline.characters.yaml_files import dump_yaml, parse_yaml, read_yaml
from heartline.errors import InputError, LimitError, NotFoundError, StorageError
from heartline.files import MAX_DOCUMENT_MB, read_bytes, write_whole
from heartline.language import Language

DEFAULT_CHARACTER = "xiaoman"
PICTURE_ENDINGS = (".png", ".jpg", ".jpeg", ".webp", ".gif")

_BUNDLED = Path(__file__).parent / "bundled"
_STARTERS = Path(__file__).parent / "starters"
_ID = re.compile(r"\w(?:[\w .·'-]{0,58}\w)?")

log = logging.getLogger("heartline")


def checked_id(name: str) -> str:
    """An id names a file or folder, so it can never be a path."""
    if not _ID.fullmatch(name):
        raise InputError(
            f"{name[:80]!r} cannot be used as a name: use up to 60 letters or digits, "
            "with spaces, dots or hyphens between them."
        )
    return name


def id_from(title: str, otherwise: str) -> str:
    return "-".join(re.findall(r"\w+", title.lower()))[:60].strip("-") or otherwise


def character_folder(name: str, home: Path) -> Path | None:
    """The user's own folder of that id, else the bundled one."""
    folders = (root / checked_id(name) for root in _roots(home))
    return next((folder for folder in folders if _is_character(folder)), None)


def load_character(name: str | Path, home: Path) -> Character:
    """A string is only ever an id, and a Path is a folder."""
    folder = name.resolve() if isinstance(name, Path) else character_folder(name, home)
    if folder is None:
        raise NotFoundError(f"There is no character {name!r}. There are: {', '.join(_ids(home))}.")
    if not _is_character(folder):
        raise NotFoundError(f"{folder} is not a character: it has no info.yaml.")
    files = _read_texts(folder)
    return build_character(files, folder, _avatar_path(folder, files))


def list_characters(home: Path) -> list[Character]:
    """One broken folder is reported, and does not hide the rest."""
    characters = []
    for name in _ids(home):
        try:
            characters.append(load_character(name, home))
        except InputError as error:
            log.warning("%s", error)
    return characters


def read_files(folder: Path) -> CharacterFiles:
    files = _read_texts(folder)
    avatar = _avatar_path(folder, files)
    return CharacterFiles(files.info, files.books, files.past, read_bytes(avatar) if avatar else None)


def create_character(name: str, home: Path, language: Language = "zh") -> Character:
    """Start a character from commented files, to be edited."""
    if existing := character_folder(name, home):
        raise InputError(f"There is already a character {name!r}, in {existing}.")
    starter = _STARTERS / language
    contents = {path.relative_to(starter).as_posix(): path.read_bytes() for path in starter.rglob("*.yaml")}
    contents["info.yaml"] = dump_yaml({"name": name}) + contents["info.yaml"]
    write_folder(_roots(home)[0] / name, contents)
    return load_character(name, home)


def save_character(name: str, files: CharacterFiles, home: Path) -> Character:
    """Write a new character. One that the user already has is never replaced."""
    folder = _roots(home)[0] / checked_id(name)
    build_character(files, folder)
    write_folder(folder, folder_contents(files))
    return load_character(name, home)


def add_book(character: Character, title: str, book: object, home: Path) -> None:
    """Give her one more world book. A bundled character is first copied to the user's home."""
    folder, data = character.folder, _readable(book, title)
    if folder.parent.resolve() == _BUNDLED.resolve():
        folder = _roots(home)[0] / character.id
        if not _is_character(folder):
            write_folder(folder, _copy_of(character.folder))
    path = folder / _book_name(title)
    try:
        path.parent.mkdir(exist_ok=True)
        write_whole(path, [data], private=False)
    except OSError as error:
        raise StorageError(f"Cannot write {path}: {error.strerror}.") from error


def set_aside(name: str, home: Path) -> Path | None:
    """Move the user's character of that id out of the way, and say where to."""
    folder = _roots(home)[0] / checked_id(name)
    if not folder.exists():
        return None
    backups = (Path(home, "replaced", f"{name}-{number}") for number in count(1))
    backup = next(path for path in backups if not path.exists())
    try:
        backup.parent.mkdir(exist_ok=True)
        return folder.rename(backup)
    except OSError as error:
        raise StorageError(f"Cannot move {folder}: {error.strerror}.") from error


def character_stamp(character: Character, home: Path | None = None) -> object:
    """Changes when any of her files does, or when a folder in `home` comes to stand in for hers."""
    stamp = []
    for path in _watched(character, home):
        with suppress(OSError):
            status = path.stat()
            stamp.append((path, status.st_mtime_ns, status.st_size))
    return stamp


@lru_cache(maxsize=256)
def _watched(character: Character, home: Path | None) -> list[Path]:
    """Listed once, since every call checks them. A new book changes the time of its folder."""
    folder = character.folder
    own = [_roots(home)[0] / character.id / "info.yaml"] if home else []
    return [*own, folder / "info.yaml", folder / "past.yaml", folder / "lore", *_book_paths(folder)]


def folder_contents(files: CharacterFiles) -> dict[str, bytes]:
    contents = {"info.yaml": _readable(files.info, "info.yaml")}
    contents |= {_book_name(title): _readable(book, title) for title, book in files.books.items()}
    if files.past:
        contents["past.yaml"] = _readable(files.past, "past.yaml")
    if files.avatar:
        contents[_avatar_name(files)] = files.avatar
    return contents


def write_folder(folder: Path, contents: dict[str, bytes]) -> None:
    """All of it appears at once, or none."""
    try:
        if folder.exists() and (folder.is_file() or any(folder.iterdir())):
            raise InputError(f"{folder} already exists. Choose another name, or remove it.")
        folder.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".new-", dir=folder.parent) as scratch:
            draft = Path(scratch, "draft")
            draft.mkdir(mode=0o700)
            for name, data in contents.items():
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                (draft / name).write_bytes(data)
            if folder.exists():
                folder.rmdir()
            draft.rename(folder)
    except OSError as error:
        raise StorageError(f"Cannot write {folder}: {error.strerror}.") from error


def _book_name(title: str) -> str:
    if not re.fullmatch(r"[^./\\:\0][^/\\:\0]{0,199}", title):
        raise InputError(f"{title[:80]!r} cannot be the name of a world book.")
    return f"lore/{title}.yaml"


def _readable(document: object, name: str) -> bytes:
    """Never write a file that would then be refused."""
    data = dump_yaml(document)
    if len(data) > MAX_DOCUMENT_MB * 2**20:
        raise LimitError(f"Her {name} would be larger than the limit of {MAX_DOCUMENT_MB} MB.")
    parse_yaml(data, f"Her {name}")
    return data


def _roots(home: Path) -> tuple[Path, Path]:
    return Path(home) / "characters", _BUNDLED


def _is_character(folder: Path) -> bool:
    try:
        return (folder / "info.yaml").is_file()
    except OSError as error:
        raise InputError(f"Cannot read {folder}: {error.strerror}.") from error


def _ids(home: Path) -> list[str]:
    return sorted({path.parent.name for root in _roots(home) for path in root.glob("*/info.yaml")})


def _book_paths(folder: Path) -> list[Path]:
    return sorted(
        path for path in (folder / "lore").glob("[!.]*") if path.suffix.lower() in (".yaml", ".yml")
    )


def _copy_of(folder: Path) -> dict[str, bytes]:
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def _read_texts(folder: Path) -> CharacterFiles:
    info = read_yaml(folder / "info.yaml") or {}
    if not isinstance(info, dict):
        raise InputError(f"{folder / 'info.yaml'}: expected keys with values, such as 'name: Wren'.")
    past = folder / "past.yaml"
    books = {path.stem: read_yaml(path) for path in _book_paths(folder)}
    return CharacterFiles(info, books, (read_yaml(past) or []) if past.is_file() else [])


def _avatar_name(files: CharacterFiles) -> str:
    """Only a picture directly in her folder: info.yaml may come from a stranger."""
    name = str(files.info.get("avatar") or "")
    return name if _ID.fullmatch(name) and name.lower().endswith(PICTURE_ENDINGS) else "avatar.png"


def _avatar_path(folder: Path, files: CharacterFiles) -> Path | None:
    path = folder / _avatar_name(files)
    return path if path.is_file() and not path.is_symlink() else None
