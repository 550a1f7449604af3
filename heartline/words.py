"""Text in, search terms out, for Chinese and English alike."""

import re
import struct
import unicodedata
from functools import cache, lru_cache
from typing import Any
from zlib import crc32

from heartline.language import HAN

# Packed terms are stored. Raise this whenever `pack` would give other bytes for the same text.
VERSION = 1

_HAN = re.compile(f"[{HAN}]")
_RUNS = re.compile(rf"([{HAN}]+)|([^\W_{HAN}]+(?:'[a-z]+)?)")

# Words that carry grammar and no subject.
STOP_WORDS = frozenset(
    """
    a about above after again all also am an and another any anything are as at be because been before
    being between both but by can can't cannot could couldn't did didn't do does doesn't doing don't done
    during each else even ever for from get gets getting go goes going gone got had hadn't has hasn't have
    haven't having he her here hers herself him himself his how i if in into is isn't it its itself just let
    many me might more most much must my myself no nor not of off on once one only onto or other our ours
    ourselves out over own quite really same she should shouldn't so some something still such than that
    the their theirs them themselves then there these they this those through to too under until up us
    very was wasn't we went were weren't what when where whether which while who whom whose why will with
    won't would wouldn't yet you your yours yourself

    的 地 得 了 着 过 吗 呢 吧 啊 呀 哦 嘛 啦 么 呗 哇 我 你 您 他 她 它 咱 们 是 在 有 和 与 跟 及 或
    也 都 就 还 又 才 很 太 挺 最 更 不 没 这 那 哪 啥 谁 个 些 一 把 被 给 对 从 向 让 而 但 之 其 所 什
    怎 几 要 会 能 去 来 到 为 以 于
    我们 你们 他们 她们 它们 咱们 自己 什么 怎么 怎样 怎么样 为什么 如何 哪里 哪儿 哪个 哪些 多少 这个 那个
    这些 那些 这样 那样 这么 那么 这里 那里 这儿 那儿 一个 一些 一下 一点 有点 有些 没有 不是 就是 还是
    可以 可能 应该 已经 非常 真的 但是 不过 可是 因为 所以 如果 然后 而且 或者 还有 关于 来着 是不是 有没有
    的话 时候
    這 個 們 麼 嗎 過 著 還 沒 給 對 從 讓 會 來 為 與 誰 幾 我們 你們 什麼 怎麼 這個 那個 沒有
    """.split()  # noqa: SIM905
)


# Past forms that no stemmer undoes: "what did I buy" must find "I bought".
_PRESENT = dict(
    pair.split(">")
    for pair in """
    ate>eat eaten>eat became>become began>begin begun>begin bought>buy broke>break broken>break
    brought>bring built>build came>come caught>catch chose>choose chosen>choose drank>drink drew>draw
    drawn>draw drove>drive driven>drive fed>feed felt>feel flew>fly flown>fly forgot>forget found>find
    fought>fight gave>give given>give grew>grow grown>grow heard>hear held>hold kept>keep knew>know
    lost>lose made>make met>meet paid>pay ran>run rode>ride sang>sing sung>sing saw>see seen>see sent>send
    slept>sleep sold>sell spent>spend stole>steal stolen>steal swam>swim taught>teach thought>think
    threw>throw took>take taken>take woke>wake won>win wore>wear worn>wear wrote>write written>write
    children>child feet>foot teeth>tooth
    """.split()  # noqa: SIM905
)


def terms(text: str) -> list[str]:
    """English stems, and Chinese words beside their single characters. Stop words are left out.

    The characters let 猫 find 小猫, and cover for words that the dictionary cuts wrongly.
    """
    return [term for word in split(text) for term in word_terms(word)]


def split(text: str) -> list[str]:
    """The words as written, folded, with stop words kept."""
    runs = _RUNS.findall(fold(text))
    return [word for han, other in runs for word in (_jieba().cut(han) if han else (other,))]


def fold(text: str) -> str:
    """One spelling for letter case, full-width forms and apostrophes."""
    return unicodedata.normalize("NFKC", text).casefold().replace("’", "'")


def term_id(term: str) -> int:
    return crc32(term.encode())


def pack(text: str) -> bytes:
    """The ids of the terms as little-endian uint32, so that an index loads without segmenting."""
    ids = [term_id(term) for term in terms(text)]
    return struct.pack(f"<{len(ids)}I", *ids)


@lru_cache(maxsize=50_000)
def word_terms(word: str) -> tuple[str, ...]:
    """The terms of one word from `split`. The first stands for the whole word."""
    if word in STOP_WORDS:
        return ()
    if is_chinese(word):
        characters = tuple(character for character in word if character not in STOP_WORDS)
        return (word, *characters) if len(word) > 1 else characters
    word = word.partition("'")[0]
    return () if word in STOP_WORDS else (_stem(_PRESENT.get(word, word)),)


def is_chinese(word: str) -> bool:
    return bool(_HAN.match(word))


def _stem(word: str) -> str:
    from Stemmer import Stemmer

    # A stemmer must not be shared between threads, and is cheap to make.
    return str(Stemmer("english", 0).stemWord(word))


def chinese_frequency(word: str) -> int:
    """The word's count in jieba's dictionary: about 10 for 智齿, 5,000 for 电影."""
    return int(_jieba().suggest_freq(word))


def may_be_noun(word: str) -> bool:
    """By jieba's dictionary. Any English word may be."""
    return not is_chinese(word) or any("n" in tag for _, tag in _jieba().tag(word))


@cache
def _jieba() -> Any:
    import rjieba

    return rjieba
