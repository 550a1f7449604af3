"""What a message's words alone say about its feeling, and at whom it is aimed.

The word lists give each entry a role. Most roles are kinds of feeling. Four more depend on a person:
`insult` and `praise` describe whoever was named before them, `dislike` and `fondness` take whoever
is named after them. `abuse` needs no subject to be aimed at the listener. The rest is grammar.
"""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from heartline.emotion.reading import Target

DATA = Path(__file__).with_name("mood_data")

_TOKEN = re.compile(r"[a-z0-9]+|[^\s_\ufe0f]")
_CLAUSE_END = re.compile(r"[,.!?;:。、…~\n]+|(?<=[^\x00-\x7f]) +(?=[^\x00-\x7f])")
_EMOTICONS = {":)": "😊", ":-)": "😊", ":(": "😞", ":-(": "😞", "<3": "❤", "'ll": " will", "'": ""}
_WEIGHTS = {"strong": 1.0, "mild": 0.45, "grammar": 0.0}
_PEOPLE: dict[str, Target] = {"you": "character", "me": "user", "other": "other"}
_KIND_OF = {"dislike": "anger", "abuse": "insult", "fondness": "affection"}
_PLEASANT = {"joy", "praise", "fondness", "affection", "hope"}
_HOSTILE = {"insult", "abuse", "dislike", "anger", "disgust"}
_FOR_THE_LISTENER = {"abuse", "affection", "thanks", "apology", "teasing"}
_NEGATION_REACH = 1  # Unlisted words that may stand between a negator and what it negates.


class Word(NamedTuple):
    role: str
    weight: float = 0.0


class Cue(NamedTuple):
    kind: str
    weight: float
    target: Target | None  # None when the words do not say.


@dataclass(frozen=True)
class Cues:
    found: list[Cue]
    danger: bool
    people: set[Target]  # Everyone whom the message names.
    reported: bool  # It quotes somebody else.
    playful: bool
    question: bool
    exclaimed: bool


_UNLISTED = Word("unlisted")


class _Lexicon:
    def __init__(self) -> None:
        files = [tomllib.loads(path.read_text("utf-8")) for path in sorted(DATA.glob("words.*.toml"))]
        self.entries = {
            tuple(_TOKEN.findall(form)): Word(role, weight)
            for file in files
            for table, weight in _WEIGHTS.items()
            for role, entries in file[table].items()
            for entry in entries.split()
            for form in _inflections(entry)
        }
        self.prefixes = {entry[:size] for entry in self.entries for size in range(1, len(entry) + 1)}
        self.danger, self.harmless = (
            re.compile("|".join(pattern for file in files for pattern in file["patterns"][name]))
            for name in ("danger", "harmless")
        )
        self.spelling = {ord("’"): "'"}
        for table in (file["spelling"] for file in files if "spelling" in file):
            self.spelling.update(zip(map(ord, table["traditional"]), table["simplified"], strict=True))

    def normalise(self, text: str) -> str:
        text = unicodedata.normalize("NFKC", text).lower().translate(self.spelling)
        for written, meant in _EMOTICONS.items():
            text = text.replace(written, meant)
        return text

    def words(self, clause: str) -> Iterator[Word]:
        tokens = tuple(_TOKEN.findall(clause))
        start = 0
        while start < len(tokens):
            word, following, end = _UNLISTED, start + 1, start + 1
            while end <= len(tokens) and tokens[start:end] in self.prefixes:
                if tokens[start:end] in self.entries:
                    word, following = self.entries[tokens[start:end]], end
                end += 1
            yield word
            start = following


def _inflections(entry: str) -> list[str]:
    if not entry.endswith("+"):
        return [entry]
    word = entry[:-1]
    stem = word.removesuffix("e")
    return [word, f"{word}s", f"{stem}ed", f"{stem}ing", f"{word}ly"]


lexicon = cache(_Lexicon)


def find_cues(text: str) -> Cues:
    known = lexicon()
    text = known.normalise(text)
    clauses = [words for clause in _CLAUSE_END.split(text) if (words := list(known.words(clause)))]
    roles = [word.role for clause in clauses for word in clause]
    people = {_PEOPLE[role] for role in roles if role in _PEOPLE}
    reported = "said" in roles and "other" in roles[: roles.index("said")]
    # With nobody else in sight, a bare "idiot" can only mean the listener.
    alone = people <= {"character"} and ("character" in people or roles.count("unlisted") <= 1)
    found: list[Cue] = []
    settled = 0
    for clause in clauses:
        if any(word.role == "contrast" for word in clause):  # What follows "but" counts for more.
            found[settled:] = [cue._replace(weight=cue.weight * 0.6) for cue in found[settled:]]
            settled = len(found)
        found += _clause_cues(clause, alone)
    if reported:
        found = [cue._replace(target=None) if cue.target == "character" else cue for cue in found]
    return Cues(
        found,
        danger=bool(known.danger.search(known.harmless.sub(" ", text))),
        people=people,
        reported=reported,
        playful=any(cue.kind == "teasing" for cue in found),
        question="?" in text,
        exclaimed="!" in text,
    )


def _clause_cues(clause: list[Word], alone: bool) -> Iterator[Cue]:
    bare = sum(word.role == "unlisted" for word in clause) <= 1
    subject: Target | None = None
    negated, scale, gap, distance = False, 1.0, 0, 0
    for index, (role, weight) in enumerate(clause):
        if role in _PEOPLE:
            subject, distance = _PEOPLE[role], 0
        elif role == "negator":
            negated, gap = not negated, 0
        elif role in ("booster", "softener"):
            scale = 1.25 if role == "booster" else 0.6
        elif role in ("unlisted", "plain", "contrast"):
            gap, distance = gap + 1, distance + 1
            negated = negated and gap <= _NEGATION_REACH and role == "unlisted"
        elif weight:
            target = _target(role, subject, distance, clause[index + 1 : index + 5], bare, alone)
            if not negated or role in ("apology", "thanks"):
                yield Cue(_KIND_OF.get(role, role), weight * scale, target)
            elif role in _PLEASANT:
                yield Cue("sadness" if role in ("joy", "hope") else "disgust", weight * 0.9, target)
            else:
                yield Cue("neutral", weight, None)
            negated, scale = False, 1.0


def _target(
    role: str, subject: Target | None, distance: int, after: list[Word], bare: bool, alone: bool
) -> Target | None:
    next_role = next((word.role for word in after if word.role not in ("filler", "booster")), "")
    if role in ("dislike", "fondness", "anger") and next_role in ("you", "other"):
        return _PEOPLE[next_role]
    if role == "dislike" and next_role == "me":
        return "user"
    if role in _FOR_THE_LISTENER and subject != "other" and (bare or role != "abuse"):
        return "character"
    if subject == "character" and (distance > 4 or role not in _HOSTILE | _PLEASANT):
        return None
    if subject is None and role == "insult" and bare and alone:
        return "character"
    return subject
