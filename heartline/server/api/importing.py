"""Bring in an uploaded card, lorebook, chat log or export."""

import os
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Query, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from heartline.characters.folder import id_from
from heartline.errors import InputError
from heartline.formats.contents import DateOrder
from heartline.server.api.common import Name
from heartline.server.dependencies import CurrentCompanion, Owner
from heartline.transfer.report import IfExists, Imported

router = APIRouter(tags=["characters"])

_FILE = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}


class Upload(BaseModel):
    name: Name = Field(description="The file's name. Its ending helps to tell its format.")
    character: Name | None = Field(None, description="Who gets it, whoever the file names.")
    otherwise: Name | None = Field(None, description="Who gets it if the file names nobody.")
    dry_run: bool = False
    if_exists: IfExists = "refuse"
    date_order: DateOrder | None = None
    encoding: Name | None = None


@router.post("/import", openapi_extra={"requestBody": {"required": True, "content": _FILE}})
async def import_file(
    request: Request, upload: Annotated[Upload, Query()], companion: CurrentCompanion, caller: Owner
) -> Imported:
    """The body is the file itself. No chat model is called."""

    def bring_in(path: Path) -> Imported:
        her = companion.as_character(upload.otherwise) if upload.otherwise else companion
        return her.import_file(path, user=caller.user, **upload.model_dump(exclude={"name", "otherwise"}))

    with tempfile.TemporaryDirectory(prefix="heartline-") as folder:
        path = Path(folder, "upload", _safe_name(upload.name))
        path.parent.mkdir()
        with path.open("wb") as file:
            async for chunk in request.stream():
                file.write(chunk)

        def as_named(line: str) -> str:
            return line.replace(str(path), upload.name).replace(f"{folder}{os.sep}", "")

        try:
            report = await run_in_threadpool(bring_in, path)
        except InputError as error:
            raise type(error)(as_named(str(error))) from error
    return replace(report, skipped=[*map(as_named, report.skipped)], notes=[*map(as_named, report.notes)])


def _safe_name(name: str) -> str:
    stem, dot, ending = name.rpartition(".")
    return f"{id_from(stem, 'file')[:50]}.{id_from(ending, 'file')[:10]}" if dot else id_from(name, "file")
