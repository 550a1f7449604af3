"""Whether the diary holds anything on the subject. Some memory is always nearest; few are near.

Evidence and the bar are in units of closeness (see `background`): 0 is unrelated, 1 is identical.
"""

import math
from collections.abc import Collection, Sequence

from heartline import words
from heartline.recall.background import Yardstick
from heartline.recall.query import Query
from heartline.recall.rarity import is_rare, rarity

BAR = 0.13
# A larger diary holds a closer match by chance. Past a few hundred messages the bar stays put,
# because a real match gets no closer.
BAR_PER_TENFOLD = 0.12
BAR_STOPS_AT = 200
# Staying quiet costs more when the user asks outright, and most when they take the memory for granted.
QUESTION_ALLOWANCE = 0.11
POINTING_ALLOWANCE = 0.18
# A message about many things is close to no single memory, and is not small talk.
SHORT_MESSAGE = 3
ALLOWANCE_PER_WORD = 0.08
LOWEST_BY_LENGTH = 0.08  # or any long message would recall something
# Pleasantries are close to the pleasantries in any diary.
CHATTINESS_PENALTY = 0.4
WORDS_WEIGHT = 0.25
# With no vector, the share of the subject that one memory must hold.
WORDS_ALONE = 0.35
# The word evidence of an exact hit on a rare word, which needs nothing else. Shares end at 1.
CERTAIN = 2.0


def holds(word: str, text: str, terms: Collection[int]) -> bool:
    """Whether a memory has the very word. Chinese may have been cut differently there."""
    return word in text if words.is_chinese(word) else words.term_id(words.word_terms(word)[0]) in terms


def word_evidence(subject: Sequence[str], text: str, terms: Collection[int]) -> float:
    """The share of the subject that one memory holds, with rare words counting for more."""
    found = 0.0
    for word in subject:
        if holds(word, text, terms):
            if is_rare(word):
                return CERTAIN
            found += rarity(word)
        else:  # half marks for shared characters
            shared = sum(character in text for character in words.word_terms(word)[1:])
            found += rarity(word) * shared / len(word) / 2
    return found / sum(map(rarity, subject))


def meaning_evidence(cosine: float, yardstick: Yardstick) -> float:
    return yardstick.closeness(cosine) - CHATTINESS_PENALTY * yardstick.chattiness


def bar(query: Query, size: int) -> float:
    """The evidence that this message needs from `size` memories."""
    needed = (
        BAR
        + BAR_PER_TENFOLD * math.log10(min(max(size, 1), BAR_STOPS_AT))
        - QUESTION_ALLOWANCE * query.personal
        - POINTING_ALLOWANCE * query.points_back
    )
    for_length = ALLOWANCE_PER_WORD * max(len(query.subject) - SHORT_MESSAGE, 0)
    return min(needed, max(needed - for_length, LOWEST_BY_LENGTH))


def is_open(query: Query, needed: float, by_words: float, by_meaning: float | None) -> bool:
    """`needed` comes from `bar`. `by_meaning` is None when there is no vector."""
    if by_words == CERTAIN or (by_words == 1 and query.asks):
        return True
    if by_meaning is None:
        return by_words >= WORDS_ALONE
    return by_meaning + WORDS_WEIGHT * by_words >= needed
