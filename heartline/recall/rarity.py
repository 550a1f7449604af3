"""How unusual a word is in its language. A young diary is too small to tell: all its words are rare."""

import math
from functools import cache, lru_cache
from importlib.resources import files

from heartline import words

# Counts in jieba's dictionary. 鹦鹉 and 团子 are rare; 医院 and 名字 are not.
RARE_COUNT = 2000
COMMONEST_COUNT = 200_000


@lru_cache(maxsize=10_000)
def rarity(word: str) -> float:
    """From 0.1 for the commonest words to 1 for a rare one."""
    if words.is_chinese(word):
        share = math.log(COMMONEST_COUNT / words.chinese_frequency(word)) / math.log(
            COMMONEST_COUNT / RARE_COUNT
        )
        # The dictionary counts a character only where it stands alone, which makes it look rarer.
        return min(max(share, 0.1), 1 if len(word) > 1 else 0.9)
    return 0.5 if len(word) < 3 or words.word_terms(word)[0] in _common_english() else 1


def is_rare(word: str) -> bool:
    return rarity(word) == 1


@cache
def _common_english() -> frozenset[str]:
    return frozenset(words.terms((files("heartline.recall") / "common_english.txt").read_text("utf-8")))
