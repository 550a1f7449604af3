"""What an import or an export did."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

IfExists = Literal["refuse", "keep", "replace"]
ExportFormat = Literal["jsonl", "markdown", "card", "moechat"]
Outcome = Literal["created", "replaced", "unchanged"]


@dataclass
class Imported:
    """On a dry run, what would happen. The counts are of what is new."""

    kind: str
    character: str
    user: str
    character_was: Outcome = "unchanged"
    lore_entries: int = 0
    messages: int = 0
    facts: int = 0
    aliases: int = 0
    mood: bool = False
    already_there: int = 0  # Messages and facts.
    skipped_count: int = 0
    skipped: list[str] = field(default_factory=list)  # The first thousand, by file and line.
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Exported:
    path: Path
    format: ExportFormat
    messages: int
    facts: int
    notes: list[str]
