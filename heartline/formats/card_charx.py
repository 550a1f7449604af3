"""Cards inside charx archives. Two members are read into memory; nothing is unpacked to disk."""

import zlib
from pathlib import Path, PureWindowsPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from heartline.characters.folder import PICTURE_ENDINGS
from heartline.errors import InputError, LimitError
from heartline.files import MAX_DOCUMENT_MB
from heartline.formats.card import card_fields, read_card
from heartline.formats.contents import Contents, Remarks
from heartline.formats.records import parse_json

MAX_UNPACKED_MB = 256
MAX_MEMBERS = 10_000

_EMBEDDED = ("embeded://", "embedded://")  # the first is the specification's spelling


def read_charx(path: Path, remarks: Remarks) -> Contents:
    if path.stat().st_size > MAX_UNPACKED_MB * 2**20:
        raise LimitError(f"{path} is larger than the limit of {MAX_UNPACKED_MB} MB.")
    try:
        with ZipFile(path) as archive:
            _check(archive, path)
            document = parse_json(_member(archive, "card.json", path), f"{path}: card.json")
            assets = card_fields(document, path).get("assets")
            assets = (
                [asset for asset in assets if isinstance(asset, dict)] if isinstance(assets, list) else []
            )
            icon = _icon(assets, set(archive.namelist()))
            remarks.note("Assets other than the avatar are left out", len(assets) - bool(icon))
            if icon is None:
                return read_card(document, path, remarks)
            return read_card(
                document, path, remarks, _member(archive, icon, path), icon.rsplit(".")[-1].lower()
            )
    except (BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeError) as error:
        raise InputError(f"{path} is a damaged or encrypted archive.") from error


def _check(archive: ZipFile, path: Path) -> None:
    members = archive.infolist()
    if len(members) > MAX_MEMBERS:
        raise LimitError(f"{path} holds more than the limit of {MAX_MEMBERS:,} files.")
    if sum(member.file_size for member in members) > MAX_UNPACKED_MB * 2**20:
        raise LimitError(f"{path} unpacks past the limit of {MAX_UNPACKED_MB} MB.")
    for member in members:
        # Windows paths know both kinds of slash, and drives.
        name = PureWindowsPath(member.filename)
        if name.anchor or ".." in name.parts:
            raise InputError(f"{path} would unpack outside its folder: {member.filename[:80]!r}.")
    if "card.json" not in archive.namelist():
        raise InputError(f"{path} is an archive with no card.json. If it holds a folder, unpack it first.")


def _member(archive: ZipFile, name: str, path: Path) -> bytes:
    member = archive.getinfo(name)
    if member.file_size > MAX_DOCUMENT_MB * 2**20:
        raise LimitError(f"{path}: {name} unpacks past the limit of {MAX_DOCUMENT_MB} MB.")
    # zipfile bounds what it inflates, but not what its other methods produce.
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise InputError(f"{path} uses an unusual compression. Pack it again as an ordinary zip.")
    with archive.open(member) as file:
        return file.read(member.file_size)


def _icon(assets: list[dict[str, object]], names: set[str]) -> str | None:
    """The main icon, if it is in the archive. One on the web is never fetched."""
    icons = [asset for asset in assets if asset.get("type") == "icon"]
    for asset in sorted(icons, key=lambda asset: asset.get("name") != "main"):
        uri = str(asset.get("uri"))
        name = uri.partition("://")[2]
        if uri.startswith(_EMBEDDED) and name in names and name.lower().endswith(PICTURE_ENDINGS):
            return name
    return None
