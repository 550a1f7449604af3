"""The rows of a chat log that was saved as CSV."""

import csv
from collections.abc import Iterator
from io import StringIO
from pathlib import Path
from typing import Any

from heartline.errors import InputError
from heartline.files import read_bytes
from heartline.formats.chat_log import named_columns
from heartline.formats.contents import ReadOptions, Remarks
from heartline.formats.records import MAX_LOG_MB

_HEADER_WITHIN = 30


def csv_records(path: Path, options: ReadOptions, remarks: Remarks) -> Iterator[tuple[str, dict[str, Any]]]:
    try:
        text = read_bytes(path, MAX_LOG_MB).decode(options.encoding, errors="surrogateescape")
    except (LookupError, UnicodeError) as error:
        raise InputError(f"Cannot read {path} as {options.encoding}: {error}.") from error
    lines = StringIO(text.removeprefix("\ufeff"), newline=None).readlines()
    start, delimiter, header = _find_header(lines, path)
    while start < len(lines):
        where = f"{path}, line {start + 1}"
        reader = csv.reader(
            map(lines.__getitem__, range(start, len(lines))),
            delimiter=delimiter,
            skipinitialspace=True,
            strict=True,
        )
        try:
            cells = next(reader)
        except csv.Error as error:
            # Go on from the next line, so that one stray quote does not swallow the rows after it.
            remarks.skip(f"{where}: broken CSV: {error}.")
            start += 1
            continue
        start += reader.line_num
        if not _is_unicode("".join(cells)):
            remarks.skip(f"{where}: this is not UTF-8. Save it as CSV UTF-8, or pass --encoding.")
        elif any(cell.strip() for cell in cells[len(header) :]):
            remarks.skip(f"{where}: more cells than columns. Put quotes round text that holds {delimiter!r}.")
        elif any(cell.strip() for cell in cells) and cells != header:
            yield where, dict(zip(header, cells, strict=False))


def _find_header(lines: list[str], path: Path) -> tuple[int, str, list[str]]:
    """The row that names the three columns also shows what separates them."""
    for number, line in enumerate(lines[:_HEADER_WITHIN], 1):
        for delimiter in ",;\t|":
            cells = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
            if {"time", "role", "text"} <= named_columns(dict.fromkeys(cells, "")).keys():
                return number, delimiter, cells
    if not _is_unicode("".join(lines[:_HEADER_WITHIN])):
        raise InputError(f"{path} is not UTF-8 text. Save it as CSV UTF-8, or pass --encoding.")
    raise InputError(f"{path} is not a chat log: no row names the columns time, role and text.")


def _is_unicode(text: str) -> bool:
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True
