"""Work out what a path holds, and read it."""

import codecs
from pathlib import Path
from zipfile import is_zipfile

from heartline.characters.folder import id_from
from heartline.characters.lore import parse_book
from heartline.characters.yaml_files import read_yaml
from heartline.errors import InputError
from heartline.files import read_bytes
from heartline.formats.card import is_card, read_card
from heartline.formats.card_charx import read_charx
from heartline.formats.card_png import SIGNATURE, read_png_card
from heartline.formats.chat_csv import csv_records
from heartline.formats.chat_log import is_log_record, read_log
from heartline.formats.contents import Contents, ReadOptions, Remarks
from heartline.formats.full_export import FullExport, is_full_export, read_full_export
from heartline.formats.lorebook import is_lorebook, read_lorebook
from heartline.formats.moechat import is_moechat_folder, read_moechat
from heartline.formats.records import json_lines, parse_json, skipping

_OTHER_PICTURES = (b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"RIFF")
_LINE_ENDINGS = (".jsonl", ".ndjson")
_TABLE_ENDINGS = (".csv", ".tsv")


def read_path(path: Path, options: ReadOptions) -> Contents:
    remarks = Remarks()
    try:
        contents = (
            _read_folder(path, options, remarks) if path.is_dir() else _read_file(path, options, remarks)
        )
    except OSError as error:
        raise InputError(f"Cannot read {error.filename or path}: {error.strerror}.") from error
    parts = contents.character, contents.books, contents.messages, contents.facts, contents.mood
    if not (any(parts) or isinstance(contents, FullExport)):
        raise InputError(remarks.skipped[0] if remarks.skipped else f"{path} holds nothing to import.")
    return contents


def _first_record(path: Path) -> object:
    """The first line that is not blank, if it is JSON by itself."""
    with path.open("rb") as file:
        lines = file.read(2**20).removeprefix(codecs.BOM_UTF8).lstrip().splitlines()
    try:
        return parse_json(lines[0], path) if lines else None
    except InputError:
        return None


def _read_folder(folder: Path, options: ReadOptions, remarks: Remarks) -> Contents:
    if is_moechat_folder(folder):
        return read_moechat(folder, options, remarks)
    logs = []
    for path in sorted(folder.glob("[!.]*")):
        if path.suffix.lower() in _LINE_ENDINGS + _TABLE_ENDINGS:
            with skipping(remarks):
                logs.append(_read_file(path, options, remarks))
        else:
            remarks.note("Files and folders that are not chat logs are left out")
    remarks.note("Full exports are imported one at a time", sum(isinstance(log, FullExport) for log in logs))
    if not (logs := [log for log in logs if log.messages]) and not remarks.skipped:
        raise InputError(
            f"{folder} holds no info.yaml and no chat logs. Name one character's folder or file."
        )
    logs.sort(key=lambda log: log.messages[0].time)
    # A branch of a SillyTavern chat repeats the messages before it.
    messages = {message.id: message for log in logs for message in log.messages}
    name = next((log.name for log in logs if log.name), "")
    return Contents("folder of chat logs", remarks, name=name, messages=list(messages.values()))


def _read_file(path: Path, options: ReadOptions, remarks: Remarks) -> Contents:
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a file or a folder.")
    with path.open("rb") as file:
        head = file.read(4096)
    ending = path.suffix.lower()
    if head.startswith(SIGNATURE):
        return read_png_card(path, remarks)
    if ending in (".xlsx", ".xls", ".ods"):
        raise InputError(f"{path} is a spreadsheet. Save it as CSV UTF-8, and import that.")
    if head.startswith(b"PK\x03\x04") or (head.startswith(_OTHER_PICTURES) and is_zipfile(path)):
        return read_charx(path, remarks)
    if head.startswith(_OTHER_PICTURES):
        raise InputError(f"{path} is a picture with no character card in it. Cards are PNG, JSON or charx.")
    if ending in (".pkl", ".pickle"):
        raise InputError(f"{path} is a pickle, which is never loaded. Import the character's folder.")
    if not head:
        raise InputError(f"{path} is empty.")
    if path.name.lower() == "info.yaml":
        return read_moechat(path.parent, options, remarks)
    if ending in (".yaml", ".yml"):
        return _book(path, read_yaml(path), remarks)
    if is_full_export(first := _first_record(path)):
        return read_full_export(path, remarks)
    opening = head.removeprefix(codecs.BOM_UTF8).lstrip()[:1]
    if (ending in _LINE_ENDINGS and opening != b"[") or is_log_record(first):
        return read_log(json_lines(path, remarks), options, remarks)
    if ending == ".json" or opening in (b"{", b"["):
        return _read_json(path, options, remarks)
    return read_log(csv_records(path, options, remarks), options, remarks)


def _read_json(path: Path, options: ReadOptions, remarks: Remarks) -> Contents:
    document = parse_json(read_bytes(path), path)
    if isinstance(document, dict):
        if is_lorebook(document):
            return _book(path, read_lorebook(document, path, remarks), remarks)
        if is_card(document):
            return read_card(document, path, remarks)
        document = document.get("messages")
    if not isinstance(document, list) or not any(map(is_log_record, document)):
        raise InputError(f"{path} is JSON, but not a character card, a lorebook or a chat log.")
    records = (
        (f"{path}, message {number}", record if isinstance(record, dict) else {})
        for number, record in enumerate(document, 1)
    )
    return read_log(records, options, remarks)


def _book(path: Path, book: object, remarks: Remarks) -> Contents:
    books = {id_from(path.stem, "world"): book} if book and parse_book(book, path).entries else {}
    return Contents("lorebook", remarks, books=books)
