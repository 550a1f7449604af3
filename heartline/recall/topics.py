"""What someone talks about: their messages grouped by meaning, and each group named by its words."""

from collections import Counter
from collections.abc import Sequence, Set
from typing import NamedTuple

import numpy as np

from heartline import words
from heartline.recall import cues
from heartline.recall.clusters import cluster, unit
from heartline.recall.query import timeless_query
from heartline.recall.rarity import rarity
from heartline.recall.records import Floats, Rows

# Messages are first cut into this many groups, and then groups with close centres are joined.
# In a small diary each message starts as a group of its own.
FIRST_CUT = 48
SAME_TOPIC = 0.45
# What all messages have in common is taken out first. A small diary cannot tell what that is, so the
# background sentences count as this many messages.
BACKGROUND_WEIGHT = 20
READ_FOR_NAME = 40  # the messages nearest the centre
WORDS_IN_NAME = 3
NOUN = 2  # how much better a noun names a topic
SMALL_GROUP = 3


class Group(NamedTuple):
    words: list[str]
    members: Rows  # places in the input, the most typical first


def find_topics(texts: Sequence[str], vectors: Floats, background: Floats, speakers: Set[str]) -> list[Group]:
    """Small talk belongs to no topic, and the words of the speakers' names name none."""
    places = np.flatnonzero([_has_subject(text) for text in texts])
    if not len(places):
        return []
    points = vectors[places].astype(np.float32)
    common = (points.sum(axis=0) + BACKGROUND_WEIGHT * background.mean(axis=0)) / (
        len(points) + BACKGROUND_WEIGHT
    )
    groups = [places[members] for members in _groups(unit(points - common))]
    names = _names([[texts[place] for place in group[:READ_FOR_NAME]] for group in groups], speakers)
    return [Group(name, group) for name, group in zip(names, groups, strict=True) if name]


def _has_subject(text: str) -> bool:
    return any(cues.is_subject(word) and not cues.is_chatter(word) for word in words.split(text))


def _groups(points: Floats) -> list[Rows]:
    centres, labels = cluster(points, FIRST_CUT)
    groups = [np.flatnonzero(labels == label) for label in range(len(centres))]
    while len(groups) > 1:
        closeness = np.triu(centres @ centres.T, 1)
        first, second = map(int, np.unravel_index(closeness.argmax(), closeness.shape))
        if closeness[first, second] < SAME_TOPIC:
            break
        groups[first] = np.concatenate([groups[first], groups.pop(second)])
        centres = np.delete(centres, second, axis=0)
        centres[first] = unit(points[groups[first]].sum(axis=0))
    return [group[np.argsort(-points[group] @ centre)] for group, centre in zip(groups, centres, strict=True)]


def _names(groups: Sequence[Sequence[str]], speakers: Set[str]) -> list[list[str]]:
    """The words that are frequent in a group, rare in the others and rare in the language."""
    spelling: dict[str, str] = {}  # one for "paints" and "painting"

    def subjects(text: str) -> list[str]:
        found = (_trimmed(word) for word in timeless_query(text).subject)
        kept = (
            word
            for word in found
            if cues.is_subject(word) and not cues.is_chatter(word) and word not in speakers
        )
        return list(dict.fromkeys(spelling.setdefault(words.word_terms(word)[0], word) for word in kept))

    counts = [Counter(word for text in texts for word in subjects(text)) for texts in groups]
    overall = sum(counts, Counter())
    names = []
    for texts, count in zip(groups, counts, strict=True):
        # A large group in which no word recurs is about nothing in particular, and gets no name.
        worth = {
            word: times
            * (times / overall[word] * rarity(word)) ** 0.5
            * (NOUN if words.may_be_noun(word) else 1)
            for word, times in count.items()
            if times > 1 or len(texts) <= SMALL_GROUP
        }
        names.append(sorted(worth, key=worth.__getitem__, reverse=True)[:WORDS_IN_NAME])
    return names


def _trimmed(word: str) -> str:
    """Without an "'s", or a pronoun that was cut as part of it (我养)."""
    return word.partition("'")[0].lstrip("我你他她") or word
