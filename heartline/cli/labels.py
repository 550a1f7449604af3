"""The command line's own words, in her language."""

from functools import cache
from pathlib import Path
from typing import Any

from heartline.language import Language


@cache
def _table() -> dict[str, Any]:
    import tomllib

    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


class Labels:
    def __init__(self, language: Language) -> None:
        self.language = language

    def __call__(self, label: str, /, **values: object) -> str:
        return str(_table()[label][self.language].format(**values))

    def pair(self, label: str, value: object) -> str:
        return f"{self(label)}{self('colon')}{value}"

    def listed(self, *parts: str) -> str:
        return self("comma").join(filter(None, parts))
