"""Cards inside PNG pictures. Reading walks the chunks and never decodes the picture."""

import base64
import struct
import zlib
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from pydantic_core import to_json

from heartline.characters import Character, CharacterFiles
from heartline.errors import InputError
from heartline.files import read_bytes
from heartline.formats.card import read_card, write_card
from heartline.formats.contents import Contents, Remarks
from heartline.formats.records import parse_json

SIGNATURE = b"\x89PNG\r\n\x1a\n"

_KEYWORDS = (b"ccv3", b"chara")  # the first found wins


def read_png_card(path: Path, remarks: Remarks) -> Contents:
    picture, texts = _split(read_bytes(path), path)
    encoded = next((texts[keyword] for keyword in _KEYWORDS if keyword in texts), None)
    if encoded is None:
        raise InputError(
            f"{path} is a picture with no character card in it. "
            "Chat apps and editors strip the card: get the original file."
        )
    try:
        data = base64.b64decode(encoded + b"==")
    except ValueError as error:
        raise InputError(f"{path}: the card in this picture is damaged.") from error
    remarks.note("Assets other than the avatar are left out", len(texts.keys() - set(_KEYWORDS)))
    return read_card(parse_json(data, path), path, remarks, picture + _chunk(b"IEND", b""))


def write_png_card(character: Character, files: CharacterFiles) -> bytes:
    picture, _ = _split(_as_png(files.avatar, character), character.avatar)
    cards = (
        _chunk(b"tEXt", keyword + b"\0" + base64.b64encode(to_json(write_card(character, files, version))))
        for keyword, version in ((b"chara", 2), (b"ccv3", 3))
    )
    return b"".join((picture, *cards, _chunk(b"IEND", b"")))


def _split(data: bytes, where: object) -> tuple[bytes, dict[bytes, bytes]]:
    """The picture without its cards and end mark, and the cards by keyword."""
    picture, texts = bytearray(SIGNATURE), {}
    for kind, whole in _chunks(data, where):
        keyword, _, text = whole[8:-4].partition(b"\0")
        if kind == b"tEXt" and keyword.lower().startswith(_KEYWORDS):
            texts[keyword.lower()] = text
        else:
            picture += whole
    return bytes(picture), texts


def _chunks(data: bytes, where: object) -> Iterator[tuple[bytes, bytes]]:
    start = len(SIGNATURE)
    while start + 12 <= len(data):
        length, kind = struct.unpack_from(">I4s", data, start)
        if kind == b"IEND":
            return
        yield kind, data[start : start + length + 12]
        start += length + 12
    raise InputError(f"{where}: the picture is cut short. Download it again.")


def _chunk(kind: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def _as_png(avatar: bytes | None, character: Character) -> bytes:
    if avatar and avatar.startswith(SIGNATURE):
        return avatar
    from PIL import Image

    try:
        if avatar:
            image = Image.open(BytesIO(avatar), formats=("JPEG", "WEBP", "GIF")).convert("RGBA")
        else:
            image = Image.new("RGB", (400, 600), "#d9d4cc")
    except (OSError, Image.DecompressionBombError) as error:
        raise InputError(f"Her avatar {character.avatar} is not a picture that can be read.") from error
    image.save(output := BytesIO(), "PNG")
    return output.getvalue()
