"""Files of many records, read so that one bad record costs only itself."""

import codecs
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic_core import from_json

from heartline.characters.yaml_files import parse_yaml
from heartline.errors import InputError, LimitError
from heartline.files import read_bytes
from heartline.formats.contents import Remarks

MAX_LOG_MB = 256
MAX_YAML_LOG_MB = 64

_TOP_LEVEL_ITEM = re.compile(rb"^(?=[^\s#'\"]|['\"][^\n]*:)", re.MULTILINE)


def parse_json(data: bytes, where: object, *, nan: bool = False) -> Any:
    try:
        return from_json(data.removeprefix(codecs.BOM_UTF8), allow_inf_nan=nan)
    except ValueError as error:
        problem = str(error)
        if b"\n" not in data:
            problem = problem.replace("line 1 column", "column")
        if "invalid unicode" in problem or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            problem = "it is not UTF-8 text. Save it as UTF-8"
        raise InputError(f"{where}: broken JSON: {problem}.") from error


@contextmanager
def skipping(remarks: Remarks) -> Iterator[None]:
    """Report what is wrong and carry on, unless it is past a limit."""
    try:
        yield
    except LimitError:
        raise
    except InputError as error:
        remarks.skip(error)


def json_lines(
    path: Path, remarks: Remarks, limit_mb: int = MAX_LOG_MB, *, nan: bool = False
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each object, with its place for messages."""
    if path.stat().st_size > limit_mb * 2**20:
        raise LimitError(f"{path} is larger than the limit of {limit_mb} MB. Split it.")
    # Latin-1 splits on every kind of line end and hands the bytes back, so bad UTF-8 costs one line.
    with path.open(encoding="latin-1") as lines:
        for number, line in enumerate(lines, 1):
            if not (data := line.encode("latin-1").removeprefix(codecs.BOM_UTF8).strip()):
                continue
            where = f"{path}, line {number}"
            try:
                record = parse_json(data, where, nan=nan)
            except InputError as error:
                remarks.skip(error)
                continue
            if isinstance(record, dict):
                yield where, record
            else:
                remarks.skip(f"{where}: expected a JSON object.")


def yaml_items(path: Path, remarks: Remarks) -> list[tuple[Any, Any]]:
    """The items of a top-level map, or of a list by number. These files grow by appending, and get cut."""
    data = read_bytes(path, MAX_YAML_LOG_MB)
    try:
        parts = [parse_yaml(data, path)]
    except LimitError:
        raise
    except InputError:
        parts, line = [], 1
        for piece in _TOP_LEVEL_ITEM.split(data):
            with skipping(remarks):
                parts.append(parse_yaml(piece, path, first_line=line, aliases=False))
            line += piece.count(b"\n")
    items: list[tuple[Any, Any]] = []
    for part in parts:
        if isinstance(part, dict | list):
            items += part.items() if isinstance(part, dict) else enumerate(part, len(items) + 1)
        elif part is not None:
            remarks.skip(f"{path}: expected keys with values, and found {str(part)[:40]!r}.")
    return items
