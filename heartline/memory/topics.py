"""The user's topics and how thick each is. Worked out afresh each time, so nothing forgotten lingers."""

import numpy as np

from heartline.emotion import EMOTIONS
from heartline.memory.mind import Mind
from heartline.memory.relationship import Relationship
from heartline.memory.search import feeler
from heartline.recall.background import SENTENCES
from heartline.recall.records import Feel, Rows
from heartline.recall.topics import find_topics
from heartline.records import Topic
from heartline.stores.index import Excerpt

MESSAGES_READ = 5000  # The user's latest.
EXAMPLES = 3
FELT = 15  # A topic's emotions are the mean over this many of its messages at most.
EMOTIONS_SHOWN = 3
NOTICEABLE = 2.0  # On the emotions' scale of 1 to 10.


def topics(mind: Mind, relationship: Relationship, limit: int) -> list[Topic]:
    owner = relationship.owner
    if not owner.version.id:
        return []
    background = relationship.vectors.embed(SENTENCES)
    said = relationship.recollection.users_latest(MESSAGES_READ)
    times = [owner.time(seconds) for seconds in said.said_at.tolist()]

    def days(members: Rows) -> int:
        return len({times[n].date() for n in members})

    def described(words: list[str], members: Rows) -> Topic:
        examples = relationship.diary.memories({key: {} for key in said.keys[members[:EXAMPLES]].tolist()})
        return Topic(
            words=words,
            count=len(members),
            days=days(members),
            first=min(times[n] for n in members),
            last=max(times[n] for n in members),
            emotions=_strongest(said, members, feeler(mind)),
            examples=list(examples.values()),
        )

    groups = find_topics(said.texts, said.vectors, background, said.names)
    groups.sort(key=lambda one: (days(one.members) * len(one.members), said.said_at[one.members].max()))
    return [described(*group) for group in groups[::-1][:limit]]


def _strongest(said: Excerpt, members: Rows, feel: Feel) -> dict[str, float]:
    felt = [
        said.emotions[n]
        if said.emotions[n].any()
        else feel(said.texts[n], said.vectors[n].astype(np.float32))
        for n in members[:: len(members) // FELT + 1]
    ]
    means = np.array(felt).mean(axis=0)
    strongest = np.argsort(-means, kind="stable")[:EMOTIONS_SHOWN]
    return {EMOTIONS[n]: round(float(means[n]), 1) for n in strongest if means[n] >= NOTICEABLE}
