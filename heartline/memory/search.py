"""Search the diary outside a turn. It changes nothing."""

from dataclasses import replace
from datetime import datetime
from typing import get_args

import numpy as np

from heartline.characters import Character
from heartline.emotion import EMOTIONS
from heartline.errors import InputError
from heartline.memory.mind import Mind
from heartline.memory.relationship import Relationship
from heartline.recall import DEFAULT_STRATEGY, Strategy, parse_query
from heartline.recall.records import Feel
from heartline.records import Memory


def strategy_for(character: Character, asked: Strategy | None) -> Strategy:
    if asked and asked not in get_args(Strategy):
        raise InputError(f"The strategy must be one of {', '.join(get_args(Strategy))}, not {asked!r}.")
    return asked or character.settings.strategy or DEFAULT_STRATEGY


def feeler(mind: Mind) -> Feel:
    """The eight emotions of a text, by the local reader."""

    def feel(text: str, vector: np.ndarray) -> list[float]:
        emotions = mind.read(text, vector).emotions
        return [emotions[name] for name in EMOTIONS]

    return feel


def search(
    mind: Mind, relationship: Relationship, text: str, now: datetime, limit: int, strategy: Strategy | None
) -> list[Memory]:
    strategy, recollection = strategy_for(relationship.owner.character, strategy), relationship.recollection
    if not relationship.owner.version.id:
        return []
    query, (vector,) = parse_query(text, now), mind.vectors.in_time([text])
    query = replace(query, depth=max(query.depth, limit))
    background = mind.opened_world(relationship.owner.character.id).background(vector)
    rankings = {
        "time": recollection.by_time(query),
        "bm25": recollection.by_words(query),
        "vector": recollection.by_meaning(query, vector, background, strategy, feeler(mind)),
    }
    hits = recollection.fuse(query, rankings, limit)
    return list(relationship.diary.memories({hit.key: hit.routes for hit in hits}).values())
