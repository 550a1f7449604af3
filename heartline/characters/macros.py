"""The {{macros}} of character cards. They are substitutions; no card text is ever evaluated."""

import random
import re

ORIGINAL = re.compile(r"\{\{original\}\}", re.IGNORECASE)

_NAMES = re.compile(r"(\{\{char\}\}|<bot>|<char>)|\{\{user\}\}|<user>", re.IGNORECASE)
_MACRO = re.compile(r"\{\{(//|[a-z_]++)([^{}]*+)\}\}", re.IGNORECASE)
_DICE = re.compile(r"(?:(\d{0,2})d)?([1-9]\d{0,5})([+-]\d{1,6})?", re.IGNORECASE)
_SILENT = {"//", "comment", "hidden_key", "noop", "trim"}
_KNOWN = _SILENT | {"char", "user", "original", "newline", "reverse", "random", "pick", "roll"}
_NESTING = 4


def fill_names(text: str, char: str, user: str) -> str:
    return _NAMES.sub(lambda found: char if found[1] else user, text)


def expand(text: str, char: str, user: str, seed: str = "") -> str:
    """`random` and `roll` follow the seed and `pick` never changes. Unknown macros stay as written."""

    def value(found: re.Match[str]) -> str:
        name, written = found[1].lower(), found[2].strip()
        argument = written.lstrip(":").strip()
        if name in _SILENT:
            return ""
        if name == "newline":
            return "\n"
        if name == "reverse":
            return argument[::-1]
        chance = random.Random(f"{'' if name == 'pick' else seed}/{found.start()}/{written}")
        if name in ("random", "pick"):
            choices = argument.split("::") if "::" in written else re.split(r"(?<!\\),", argument)
            return chance.choice(choices).replace("\\,", ",").strip()
        if name == "roll" and (dice := _DICE.fullmatch(argument)):
            throws = (chance.randint(1, int(dice[2])) for _ in range(int(dice[1] or 1)))
            return str(sum(throws) + int(dice[3] or 0))
        return found[0]

    text = fill_names(text, char, user)
    for _ in range(_NESTING):
        text = _MACRO.sub(value, text)
    return text.strip()


def hidden_keys(text: str) -> list[str]:
    """Words that trigger other lore without reaching the prompt."""
    return [rest.lstrip(":") for name, rest in _MACRO.findall(text) if name.lower() == "hidden_key"]


def unknown_macros(text: str) -> set[str]:
    return {name.lower() for name, _ in _MACRO.findall(text)} - _KNOWN
