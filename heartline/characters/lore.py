"""World books, as they are written in a character's lore/ folder."""

from typing import Any, Literal

from pydantic import ConfigDict, Field

from heartline.characters.documents import Document, Text, Texts, validate

Logic = Literal["and_any", "not_all", "not_any", "and_all"]


class LoreRule(Document):
    """An entry as written. A misspelt key is an error, since it would silently never fire."""

    model_config = ConfigDict(extra="forbid")

    name: Text = ""
    keys: Texts = Field(default_factory=list)
    content: Text = ""
    enabled: bool = True
    constant: bool = False
    meaning: bool = True
    secondary_keys: Texts = Field(default_factory=list)
    logic: Logic = "and_any"
    exclude_keys: Texts = Field(default_factory=list)
    case_sensitive: bool = False
    whole_words: bool = True
    scan_depth: int | None = Field(default=None, ge=0)
    order: int | float = 100
    priority: int | float | None = None
    position: Literal["before", "after"] = "after"
    probability: int | float = Field(default=100, ge=0, le=100)
    exclude_recursion: bool = False
    prevent_recursion: bool = False
    only_by_recursion: bool = False
    group: Text = ""
    group_override: bool = False
    group_weight: int | float = Field(default=100, ge=0)
    # What an imported entry held besides, so that an export can hand it back.
    kept: dict[str, Any] = Field(default_factory=dict)


class Book(Document):
    model_config = ConfigDict(extra="forbid")

    name: Text = ""
    scan_depth: int = Field(default=2, ge=0)
    token_budget: int | None = Field(default=None, ge=0)
    recursive: bool = False
    kept: dict[str, Any] = Field(default_factory=dict)
    entries: list[LoreRule] = Field(default_factory=list)


class LoreEntry(LoreRule):
    """An entry ready for use: names are filled in, and it knows its book."""

    book: str
    depth: int
    written: str = ""  # the content with its macros, some of which change from turn to turn

    @property
    def search_text(self) -> str:
        """What to embed, to find this entry by meaning."""
        return f"{', '.join(self.keys)}: {self.content}" if self.keys else self.content

    @property
    def unconditional(self) -> bool:
        return self.constant and self.probability == 100 and not (self.group or self.only_by_recursion)


def parse_book(raw: object, where: object) -> Book:
    """A book has a list of `entries`, or is simply a map of trigger phrase to text."""
    if isinstance(raw, dict) and not isinstance(raw.get("entries"), list):
        raw = {"entries": [{"keys": [key], "content": text} for key, text in raw.items()]}
    return validate(Book, {} if raw is None else raw, where)
