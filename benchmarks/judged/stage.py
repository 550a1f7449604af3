"""The user's models and character, with a memory that is thrown away afterwards."""

import tempfile
import tomllib
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from heartline import Companion
from heartline.characters.folder import read_files, save_character
from heartline.errors import ModelError

START = datetime(2026, 3, 2, 20)


def cases(language):
    return tomllib.loads(Path(__file__).with_name("cases.toml").read_text("utf-8"))[language]


@contextmanager
def staged(settings, character, **switches):
    """A copy of the character, whose memory is on, with some keys of her `settings` changed."""
    files = read_files(character.folder)
    switches = {"writeLongMemory": True, "enableLongMemory": True} | switches
    info = files.info | {"settings": (files.info.get("settings") or {}) | switches}
    with tempfile.TemporaryDirectory() as home:
        save_character(character.id, replace(files, info=info), Path(home))
        apart = {"home": home, "database_url": f"sqlite:///{home}/memory.db"}
        with Companion(character.id, **settings.model_dump() | apart) as her:
            yield her


def reflect(her):
    """Without reflection the arms would not differ, and the scores would mean nothing."""
    her.flush()
    if (backlog := her.backlog()).waiting:
        raise ModelError(f"Reflection did not run. {backlog.last_error or 'Set a more capable model.'}")
