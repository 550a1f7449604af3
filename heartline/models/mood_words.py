"""What a message's words alone say about its feeling, and at whom it is aimed.

The word lists give each entry a role. Most roles are feelings, which belong to whoever was named
before them. `insult`, `nuisance`, `disgust` and `praise` describe that person instead. `dislike` and
`fondness` are aimed at whoever is named after them. `abuse` is aimed at the listener with nobody
named. The rest is grammar.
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
from heartline.models.mood_danger import Danger, DangerWords

DATA = Path(__file__).with_name("mood_data")

_TOKEN = re.compile(r"[a-z0-9]+|[^\s_\ufe0f]")
_CLAUSE_END = re.compile(r"[,.!?;:。、…~\n]+|(?<=[^\x00-\x7f]) +(?=[^\x00-\x7f])")
_EMOTICONS = {":)": "😊", ":-)": "😊", ":(": "😞", ":-(": "😞", "<3": "❤", "'ll": " will", "'": ""}
_WEIGHTS = {"strong": 1.0, "mild": 0.45, "grammar": 0.0}
_PEOPLE: dict[str, Target] = {"you": "character", "me": "user", "other": "other"}
_KIND_OF = {"dislike": "anger", "nuisance": "anger", "abuse": "insult", "fondness": "affection"}
_PLEASANT = {"joy", "praise", "fondness", "hope"}
_DESCRIBING = {"insult", "nuisance", "disgust", "praise"}
_FOR_THE_LISTENER = {"affection", "thanks", "apology", "teasing"}
_BRIEF = 14
_SUBJECT_REACH = 4  # Unlisted words that may stand between a person and what is said of them.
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
    danger: Danger | None
    people: set[Target]  # Everyone whom the message names.
    reported: bool  # It quotes somebody else.
    question: bool
    request: bool  # It asks for something, or about her, and any feeling in it is only the topic.
    exclaimed: bool
    brief: bool  # About one sentence of chat.


_UNLISTED = Word("unlisted")


class _Lexicon:
    def __init__(self) -> None:
        files = [tomllib.loads((DATA / f"words.{name}.toml").read_text("utf-8")) for name in ("en", "zh")]
        self.entries = {
            tuple(_TOKEN.findall(form)): Word(role, weight)
            for file in files
            for table, weight in _WEIGHTS.items()
            for role, entries in file[table].items()
            for entry in entries.split()
            for form in _inflections(entry)
        }
        self.prefixes = {entry[:size] for entry in self.entries for size in range(1, len(entry) + 1)}
        self.danger = DangerWords(DATA)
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
    if "mine" in roles:
        people.add("user")
    reported = "said" in roles and "other" in roles[: roles.index("said")]
    question = "?" in text or "question" in roles
    # With nobody and nothing else in sight, a bare "idiot" can only mean the listener.
    alone = people == {"character"} or (not people and "sadness" not in roles and roles.count("unlisted") < 2)
    found: list[Cue] = []
    settled = 0
    for clause in clauses:
        if any(word.role == "contrast" for word in clause):  # What follows "but" counts for more.
            found[settled:] = [cue._replace(weight=cue.weight * 0.6) for cue in found[settled:]]
            settled = len(found)
        found += _clause_cues(clause, alone, question)
    if reported:
        found = [cue._replace(target=None) if cue.target == "character" else cue for cue in found]
    return Cues(
        found,
        danger=known.danger.find(text),
        people=people,
        reported=reported,
        question=question,
        request="ask" in roles or any(cue.weight == 0 and cue.kind != "neutral" for cue in found),
        exclaimed="!" in text,
        brief=len(roles) <= _BRIEF,
    )


def _clause_cues(clause: list[Word], alone: bool, question: bool) -> Iterator[Cue]:
    unlisted = sum(word.role == "unlisted" for word in clause)
    request = any(word.role == "ask" for word in clause)
    subject: Target | None = None
    negated, scale = False, 1.0
    since_negator = since_subject = 0
    for index, (role, weight) in enumerate(clause):
        if role in _PEOPLE:
            subject, since_subject = _PEOPLE[role], 0
        elif role == "mine":
            subject, since_subject = None, 1
        elif role == "negator":
            negated, since_negator = not negated, 0
        elif role in ("booster", "softener"):
            scale = 1.25 if role == "booster" else 0.6
        elif role in ("unlisted", "plain", "contrast"):
            since_negator, since_subject = since_negator + 1, since_subject + 1
            negated = negated and role == "unlisted" and since_negator <= _NEGATION_REACH
        elif weight:
            near = subject if since_subject <= _SUBJECT_REACH else None
            whom = _object(clause[index + 1 : index + 5])
            target = _target(role, near, whom, opens=since_subject == 0, unlisted=unlisted, alone=alone)
            if role == "disgust" and target == "user" and since_subject:
                target = None  # "I had an awful sandwich" is about the sandwich.
            cue = _cue(role, weight * scale, target, negated)
            about_her = near == "character" and role not in _DESCRIBING and cue.target is None
            if (question and about_her) or (request and near != "user" and cue.target != "character"):
                cue = Cue(cue.kind, 0.0, None)
            yield cue
            negated, scale = False, 1.0


def _object(following: list[Word]) -> Target | None:
    roles = (word.role for word in following if word.role not in ("filler", "booster"))
    return _PEOPLE.get(next(roles, ""))


def _target(
    role: str, subject: Target | None, whom: Target | None, *, opens: bool, unlisted: int, alone: bool
) -> Target | None:
    """`opens`: nothing unlisted leads up to the word. `unlisted` counts such words in its clause."""
    if role in ("dislike", "fondness"):
        return whom or (None if subject == "character" else "other")
    if role == "anger" and whom == "character":
        return whom
    if role == "abuse":
        return "character" if subject == "character" or (subject is None and opens and unlisted < 2) else None
    if role in _FOR_THE_LISTENER:
        return "other" if subject == "other" else "character"
    if role == "insult" and subject is None and unlisted == 0 and alone:
        return "character"
    return None if subject == "character" and role not in _DESCRIBING else subject


def _cue(role: str, weight: float, target: Target | None, negated: bool) -> Cue:
    if negated and role in _PLEASANT:
        return Cue("sadness" if target == "user" or role in ("joy", "hope") else "disgust", weight, target)
    if negated and role not in ("apology", "thanks"):
        return Cue("neutral", weight, None)
    if target == "user" and role in ("insult", "dislike", "disgust"):  # Turned on oneself, contempt is pain.
        return Cue("sadness", weight, target)
    return Cue(_KIND_OF.get(role, role), weight, target)
