"""Lorebooks: SillyTavern's World Info, and the books of V2 and V3 cards."""

import re
from collections.abc import Mapping
from typing import Any

from heartline.characters.documents import validate
from heartline.characters.lore import Book, LoreRule
from heartline.characters.lore_keys import compile_pattern, is_pattern
from heartline.characters.macros import unknown_macros
from heartline.errors import InputError
from heartline.formats.contents import Remarks
from heartline.formats.records import skipping

_LOGIC = ("and_any", "not_all", "not_any", "and_all")
_WORLD_INFO_FIELDS = {
    "uid": "id",
    "key": "keys",
    "keysecondary": "secondary_keys",
    "order": "insertion_order",
    **{name: name for name in ("content", "comment", "constant", "selective")},
}
_NOT_SNAKE_CASE = ("selectiveLogic", "useProbability")
# A card's name for a thing, and ours.
_FIELDS = {
    "keys": "keys",
    "secondary_keys": "secondary_keys",
    "content": "content",
    "comment": "name",
    "enabled": "enabled",
    "constant": "constant",
    "insertion_order": "order",
    "priority": "priority",
    "case_sensitive": "case_sensitive",
}
_EXTENSIONS = {
    "probability": "probability",
    "scan_depth": "scan_depth",
    "case_sensitive": "case_sensitive",
    "match_whole_words": "whole_words",
    "exclude_recursion": "exclude_recursion",
    "prevent_recursion": "prevent_recursion",
    "delay_until_recursion": "only_by_recursion",
    "group": "group",
    "group_override": "group_override",
    "group_weight": "group_weight",
    "vectorized": "meaning",
}
_BOOK_FIELDS = {
    "name": "name",
    "scan_depth": "scan_depth",
    "token_budget": "token_budget",
    "recursive_scanning": "recursive",
}
# These only matter to an editor, or together with a position that is reported anyway.
_HARMLESS = {"position", "depth", "role", "display_index", "add_memo", "weight"}
_DECORATOR = re.compile(r"\s*(@@@?)(\w+)[ \t]*([^\r\n]*)")
_LOOKS_LIKE_PATTERN = re.compile(r"\\[bdsw]|\.[*+]|\||\(\?|\[.+\]|^\^|\$$")


def is_lorebook(document: Mapping[str, Any]) -> bool:
    return document.get("spec") == "lorebook_v3" or isinstance(document.get("entries"), dict | list)


def read_lorebook(document: Any, where: object, remarks: Remarks) -> dict[str, Any]:
    """A book in our own shape, holding only what differs from the defaults."""
    if isinstance(document, dict) and document.get("spec") == "lorebook_v3":
        document = document.get("data")
    if not isinstance(document, dict) or not isinstance(document.get("entries"), dict | list):
        raise InputError(f"{where}: the lorebook has no entries.")
    rest = {key: value for key, value in document.items() if key != "originalData"}
    entries, rules = rest.pop("entries"), []
    for label, entry in entries.items() if isinstance(entries, dict) else enumerate(entries, 1):
        with skipping(remarks):
            rules.append(_rule(entry, f"{where}: lore entry {label}", remarks))
    # Recursion is a global setting in SillyTavern, on as it ships, so its books never mention it.
    book = {"recursive": True} | _take(rest, _BOOK_FIELDS) | {"entries": rules}
    book["kept"] = {key: value for key, value in rest.items() if value}
    return validate(Book, book, where).model_dump(exclude_defaults=True)


def write_lorebook(books: Mapping[str, Book], *, decorators: bool) -> dict[str, Any]:
    """A card holds one book, so hers are merged. V2 has no decorators."""
    first, *others = books.values()
    entries = [(rule, book) for book in books.values() for rule in book.entries]
    budgets = [book.token_budget or 0 for book in books.values()]
    return {
        "extensions": {},
        **first.kept,
        "name": first.name or next(iter(books)),
        "scan_depth": first.scan_depth,
        **({"token_budget": sum(budgets)} if all(budgets) else {}),
        "recursive_scanning": any(book.recursive for book in (first, *others)),
        "entries": [
            _card_entry(_with_depth(rule, book, first), decorators) | {"id": number}
            for number, (rule, book) in enumerate(entries)
        ],
    }


def note_macros(text: str, remarks: Remarks) -> None:
    for name in sorted(unknown_macros(text)):
        remarks.note(f"Not honoured: the macro {{{{{name}}}}}, which stays as written")


def _take(source: dict[str, Any], names: Mapping[str, str]) -> dict[str, Any]:
    taken = {ours: source.pop(theirs, None) for theirs, ours in names.items()}
    return {name: value for name, value in taken.items() if value is not None}


def _as_card_entry(entry: dict[str, Any]) -> dict[str, Any]:
    rest = dict(entry)
    card = {"selective": True, "enabled": not rest.pop("disable", False)} | _take(rest, _WORLD_INFO_FIELDS)
    own = rest.pop("extensions", None)
    card["extensions"] = (own if isinstance(own, dict) else {}) | {
        key if key in _NOT_SNAKE_CASE else re.sub("(?<=[a-z])(?=[A-Z])", "_", key).lower(): value
        for key, value in rest.items()
    }
    return card


def _rule(entry: object, where: str, remarks: Remarks) -> LoreRule:
    if not isinstance(entry, dict):
        raise InputError(f"{where}: expected keys with values.")
    rest = _as_card_entry(entry) if "keys" not in entry and entry.keys() & {"key", "uid"} else dict(entry)
    extensions = dict(found) if isinstance(found := rest.pop("extensions", None), dict) else {}
    values = {"meaning": False} | _take(rest, _FIELDS) | _take(extensions, _EXTENSIONS)

    for name in ("keys", "secondary_keys"):
        if isinstance(keys := values.get(name), str) and not is_pattern(keys):
            values[name] = _split(keys)
    if not rest.pop("selective", False):
        values.pop("secondary_keys", None)
    if (logic := extensions.pop("selectiveLogic", None) or 0) not in range(len(_LOGIC)):
        raise InputError(f"{where}: selectiveLogic must be 0, 1, 2 or 3.")
    values["logic"] = _LOGIC[int(logic)]
    if extensions.pop("useProbability", None) is False:
        values.pop("probability", None)
    if isinstance(level := values.get("only_by_recursion"), int) and level > 1:
        remarks.note("Not honoured: lore recursion levels; these entries wait for any recursion")
        values["only_by_recursion"] = True

    named_position, position = rest.pop("position", None), extensions.get("position")
    before = named_position == "before_char" if position is None else position == 0
    values["position"] = "before" if before else "after"
    if position in (0, 1, None):
        for key in ("position", "depth", "role"):
            extensions.pop(key, None)
    else:
        remarks.note("Not honoured: lore positions other than before or after the character")
    if isinstance(values.get("content"), str):
        _apply_decorators(values, rest, remarks)
    if rest.pop("use_regex", False) and any(map(_is_bare_pattern, _listed(values.get("keys")))):
        remarks.note("Not honoured: use_regex; a key is a pattern only when written /like this/")

    rest.pop("id", None)
    extensions = {
        key: value for key, value in extensions.items() if _is_set(value) or key in ("depth", "role")
    }
    for feature in sorted(extensions.keys() - _HARMLESS):
        remarks.note(f"Not honoured: the lore setting {feature[:60]}")
    values["kept"] = {key: value for key, value in (rest | {"extensions": extensions}).items() if value}
    rule = validate(LoreRule, values, where)
    note_macros(rule.content, remarks)
    for key in (*rule.keys, *rule.secondary_keys):
        if is_pattern(key) and compile_pattern(re.sub(r"\{\{\w+\}\}", "x", key)) is None:
            remarks.note(f"Not honoured: the lore key {key[:60]!r}, an invalid or oversized pattern")
    return rule


def _apply_decorators(values: dict[str, Any], rest: dict[str, Any], remarks: Remarks) -> None:
    """V3's `@@name value` lines. One with three @ stands in for the one before it, if we lack that."""
    content, start, honoured = values["content"], 0, False
    found: dict[str, str] = {}
    while line := _DECORATOR.match(content, start):
        start, (marks, name, value) = line.end(), line.groups()
        if marks == "@@@" and honoured:
            continue
        honoured = name in ("activate", "dont_activate", "scan_depth", "additional_keys", "exclude_keys")
        # One list of secondary keys is all there is room for.
        if name == "additional_keys" and values.get("secondary_keys"):
            honoured = False
        if honoured:
            found.setdefault(name, value.strip())
        else:
            remarks.note(f"Not honoured: the lore decorator @@{name[:60]}")
            rest["decorators"] = [*_listed(rest.get("decorators")), line[0].strip()][:20]
    values["content"] = content[start:].strip()
    if "activate" in found:
        values["constant"] = True
    elif "dont_activate" in found:
        values["enabled"] = False
    if found.get("scan_depth", "").isdecimal():
        values["scan_depth"] = found["scan_depth"]
    if "additional_keys" in found:
        values.update(secondary_keys=_split(found["additional_keys"]), logic="and_any")
    if "exclude_keys" in found:
        values["exclude_keys"] = _split(found["exclude_keys"])


def _split(keys: str) -> list[str]:
    return [key.strip() for key in keys.split(",") if key.strip()]


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _is_bare_pattern(key: object) -> bool:
    return isinstance(key, str) and not is_pattern(key) and bool(_LOOKS_LIKE_PATTERN.search(key[:200]))


def _is_set(value: object) -> bool:
    return any(map(_is_set, value.values())) if isinstance(value, dict) else bool(value)


def _with_depth(rule: LoreRule, book: Book, merged: Book) -> LoreRule:
    if rule.scan_depth is None and book.scan_depth != merged.scan_depth:
        return rule.model_copy(update={"scan_depth": book.scan_depth})
    return rule


def _card_entry(rule: LoreRule, decorators: bool) -> dict[str, Any]:
    kept = dict(rule.kept)
    lines = [str(line) for line in _listed(kept.pop("decorators", None))]
    if rule.exclude_keys:
        lines.append(f"@@exclude_keys {','.join(rule.exclude_keys)}")
    entry = {theirs: value for theirs, ours in _FIELDS.items() if (value := getattr(rule, ours)) is not None}
    extensions = kept.get("extensions")
    return (
        kept
        | entry
        | {
            "content": "\n".join([*lines, rule.content]) if decorators else rule.content,
            "selective": bool(rule.secondary_keys),
            "position": f"{rule.position}_char",
            "use_regex": False,
            "extensions": {
                "position": int(rule.position == "after"),
                **(extensions if isinstance(extensions, dict) else {}),
                **{theirs: getattr(rule, ours) for theirs, ours in _EXTENSIONS.items()},
                "selectiveLogic": _LOGIC.index(rule.logic),
                "useProbability": True,
            },
        }
    )
