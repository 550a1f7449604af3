"""Her own files, and moving memories in and out."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from heartline.characters import Character
from heartline.companion.core import Core
from heartline.inputs import DEFAULT_USER
from heartline.stores.transfer import Copied, copy_home

if TYPE_CHECKING:
    from heartline.formats.contents import DateOrder
    from heartline.transfer.report import Exported, ExportFormat, IfExists, Imported


class Files(Core):
    def edit_character(self, **info: str) -> Character:
        """Change texts of her info.yaml, such as `personality`. A bundled character is copied first."""
        from heartline.characters.editing import edit_info

        edit_info(self.character, info, self.settings.home)
        return self.character

    def import_file(
        self,
        path: str | Path,
        *,
        character: str | None = None,
        user: str = DEFAULT_USER,
        dry_run: bool = False,
        progress: Callable[[int, int], object] | None = None,
        if_exists: IfExists = "refuse",
        date_order: DateOrder | None = None,
        encoding: str | None = None,
    ) -> Imported:
        """Bring in a card, lorebook, chat log, MoeChat folder or export, without a chat model.

        It goes to `character`, else to the one that the file names, else to this one.
        `progress` is told how many new messages are done, and of how many.
        """
        from heartline.transfer.importing import import_path

        return import_path(
            self._mind,
            self.character,
            Path(path).expanduser(),
            character=character,
            user=user,
            dry_run=dry_run,
            progress=progress,
            if_exists=if_exists,
            date_order=date_order,
            encoding=encoding,
        )

    def export(
        self,
        path: str | Path,
        *,
        format: ExportFormat | None = None,
        user: str = DEFAULT_USER,
        overwrite: bool = False,
    ) -> Exported:
        """Write her and what she keeps about a user. The endings .jsonl, .md and .png imply a format."""
        from heartline.transfer.exporting import export_path

        target = Path(path).expanduser()
        return export_path(self._mind, self._character, user, target, format, overwrite=overwrite)

    def backup(self, target: str | Path) -> None:
        """Copy the SQLite file as it is at one moment, even while she is in use."""
        self._mind.database.backup(Path(target).expanduser())

    def copy_to(self, database_url: str) -> Copied:
        """Copy the home's SQLite file, with every character and user, to PostgreSQL."""
        return copy_home(self.settings.home, self._mind.database, database_url)
