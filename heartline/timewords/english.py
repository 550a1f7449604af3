"""The English grammar. Its rules see lower case."""

from heartline.timewords import terms as t
from heartline.timewords.rules import Grammar, Table

_DAYS = Table(
    ["yesterday", "today", "tomorrow"],
    {"yesterday": t.relative("day", -1), "today": t.relative("day", 0), "tomorrow": t.relative("day", 1)},
)
GRAMMAR = Grammar([_DAYS], "", "", "")
