"""The YAML that people edit by hand or get from strangers: read within limits, and kept as it was typed."""

from pathlib import Path
from typing import Any, ClassVar

import yaml

from heartline.errors import InputError, LimitError
from heartline.files import read_bytes

MAX_DEPTH = 64
MAX_ALIASED_CHARACTERS = 1_000_000

_TAG = "tag:yaml.org,2002:"
_PLAIN = {_TAG + name for name in ("null", "bool", "int", "float", "str", "seq", "map")}


class _Loader(yaml.CSafeLoader):
    """Yields JSON's types only, and leaves as text whatever YAML would silently change.

    So `2001-02-03`, `007`, `1.10`, `12:30` and `no` all stay as they were typed.
    """

    yaml_constructors: ClassVar[Any] = {
        tag: construct
        for tag, construct in yaml.CSafeLoader.yaml_constructors.items()
        if tag is None or tag in _PLAIN
    }

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        if isinstance(node, yaml.MappingNode):
            self.flatten_mapping(node)
            for key, _ in node.value:
                key.tag = _TAG + "str"
        return super().construct_mapping(node, deep)


def _scalar(loader: _Loader, node: yaml.ScalarNode) -> object:
    text = str(loader.construct_scalar(node))
    if node.tag == _TAG + "bool":
        return {"true": True, "false": False}.get(text.lower(), text)
    try:
        number = int(text) if node.tag == _TAG + "int" else float(text)
    except ValueError:
        return text
    # YAML writes 1e-07 as 1.0e-07.
    return number if str(number) == text.replace(".0e", "e") else text


for _name in ("bool", "int", "float", "timestamp", "value"):
    _Loader.add_constructor(_TAG + _name, _scalar)


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True


def _text(dumper: _Dumper, text: str) -> yaml.ScalarNode:
    # Only double quotes keep the rarer line breaks as they are.
    style = '"' if any(mark in text for mark in "\x85\u2028\u2029") else "|" if "\n" in text else None
    return dumper.represent_scalar(_TAG + "str", text, style=style)


_Dumper.add_representer(str, _text)


def read_yaml(path: Path) -> Any:
    return parse_yaml(read_bytes(path), path)


def parse_yaml(data: bytes, path: object, *, first_line: int = 1, aliases: bool = True) -> Any:
    try:
        _check_shape(data, path, aliases)
        return yaml.load(data, _Loader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + first_line}" if error.problem_mark else ""
        raise InputError(f"{path}{line}: broken YAML: {error.problem}.") from error
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error


def dump_yaml(value: object) -> bytes:
    return yaml.dump(value, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=110).encode()


def _check_shape(data: bytes, path: object, aliases: bool) -> None:
    """Measure depth and what aliases would expand to, before anything is built."""
    anchors: dict[str | None, tuple[int, int]] = {}  # size and height
    opened: list[tuple[str | None, int]] = []
    deepest = [0]
    size = aliased = 0
    for event in yaml.parse(data, _Loader):
        if isinstance(event, yaml.CollectionStartEvent):
            anchors.pop(event.anchor, None)
            opened.append((event.anchor, size))
            deepest.append(len(opened))
            size += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            (anchor, start), depth = opened.pop(), deepest.pop()
            anchors[anchor] = size - start, depth - len(opened)
            deepest[-1] = max(deepest[-1], depth)
        elif isinstance(event, yaml.ScalarEvent):
            anchors[event.anchor] = len(event.value) + 1, 0
            size += len(event.value) + 1
        elif isinstance(event, yaml.AliasEvent):
            if not aliases or event.anchor not in anchors:
                raise InputError(f"{path}: the YAML alias *{event.anchor} is undefined or contains itself.")
            extra, height = anchors[event.anchor]
            size, aliased = size + extra, aliased + extra
            deepest[-1] = max(deepest[-1], len(opened) + height)
        if aliased > MAX_ALIASED_CHARACTERS:
            raise LimitError(
                f"{path}: its YAML aliases expand past the limit of {MAX_ALIASED_CHARACTERS:,} characters."
            )
        if deepest[-1] > MAX_DEPTH:
            raise LimitError(f"{path} is nested deeper than the limit of {MAX_DEPTH} levels.")
