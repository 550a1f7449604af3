"""The wording that shows what a message wants from the diary. Patterns read folded text."""

import re
from functools import cached_property

from heartline import words

SENTENCE_END = re.compile(r"(?<=[。!?;\n])|(?<=\. )")

ASKS = re.compile(
    r"[?吗嗎呢啥哪谁誰咋]|什[么麼]|怎[么麼样樣]|多少|多久|(?<![好十这那])[几幾]|如何|[干幹]嘛|来着|[记記]得|是不是|有没有"
    r"|总结|回顾|回忆|说说|讲讲|告诉我"
    r"|(?:^|, )\W{0,5}(?:(?:so|and|hey|ok|okay|please) )?"
    r"(?:wh(?:at|en|ere|o|ich|y)|how|did|do (?:i|you|we)|have (?:i|you|we)|(?:can|could) you"
    r"|tell me|remind me|remember|summari[sz]e|recap|list|show me)\b"
)
# The question is about what was said, rather than about what was done.
ABOUT_TALK = re.compile(
    r"[聊谈談唠]|(?<!小)[说說]|[讲講]|提[到过起]|话题|对话"
    r"|\b(?:talk|discuss|chat|conversation|said|say|told|mention|spoke|speak)"
)
# With a period that is still going on, only these make it a question for the diary.
ABOUT_EVENTS = re.compile(
    r"[了啦]|[过過](?!得)|来着|[记記]得|安排|计划|打算|[要有][做干什啥]"
    r"|\b(?:did|happened|have i|have we|was i|were we|remember|plans?|planned|do i have|am i)\b"
)
# The speaker takes a shared episode for granted, and is seldom wrong that there was one.
POINTS_BACK = re.compile(
    r"那[个個次回趟天阵会段部本首家位件道场条只种些]|当[时初]|當[時初]|你[^,。?!]{0,6}[过過](?!得)"
    r"|(?:[过過了]|的事)[^。?!]{0,40},你?[还還]?[记記]得|[说說讲提][过過][^。?!]{0,40}吧"
    r"|\b(?:remember (?:when|how) (?:i|we)|that (?:time|day|night|one)|the one|back then"
    r"|you (?:told|said|taught|\w+ed))\b"
)
ABOUT_WHEN = re.compile(
    r"什[么麼][时時]候|啥时候|哪一?[天年]|多久"
    r"|\bwhen (?:did|was|is|will|does|do|has|were)\b|^when\b|\bhow long\b"
)

LAST_TIME = re.compile(
    r"(?<![马晚早加碰遇])上一?[次回]|最[近后後]一[次回]|\b(?:last|previous) (?:time|chat|conversation|talk)\b"
    r"|\b(?:did|do) (?:i|we|you) last\b|\bl(?:eave|eft) off\b|\bwhere were we\b"
)
FIRST_TIME = re.compile(
    r"[第头頭]一[次回]|最[初早]|[刚剛]认识|初次|\bfirst (?:time|chat|conversation|talk|thing)\b"
    r"|\b(?:i|we|you) first\b"
)
FOLLOW_UP = re.compile(r"^.{1,12}呢\W*$|^\W*(?:and|(?:what|how) about)\b.{1,30}$")
TURNS_TO = re.compile(r"^\W*(?:那|还有|(?:what|how) about\b)")
# With no subject and no time, these ask about the whole acquaintance.
ABOUT_EVERYTHING = re.compile(
    r"[聊说說谈談][过過].{0,2}(?:什[么麼]|啥|哪些)|[记記]得(?:我|些?什[么麼])|我是[谁誰]"
    r"|\b(?:have we (?:talked|discussed|chatted)|(?:remember|know) (?:about )?(?:me|us)|who (?:am i|i am))\b"
)

HER_WORDS = re.compile(
    r"你[^,。?!我]{0,4}(?:[给跟和对]我)?[^,。?!我]{0,2}(?:推荐|建议|告诉|教|说|讲|提|答应|让|给)"
    r"|\byou (?:\w+ )?(?:recommend|suggest|advi[sc]|promis|t[eo]l[ld]|sa[yi]|t(?:each|aught)|mention)"
)
ABOUT_HER = re.compile(r"[你您](?![们們])|\byour?\b")
OWN_WORDS = re.compile(r"我(?![们們])|\b(?:i|my)\b")


class _Vocabulary:
    """English words in any inflection, Chinese words, and whatever is spelt wholly with `characters`."""

    def __init__(self, listed: str, characters: str) -> None:
        self._listed = listed.split()
        self._characters = frozenset(characters)

    @cached_property
    def _terms(self) -> frozenset[str]:
        return frozenset(term for word in self._listed for term in words.word_terms(word)[:1])

    def __contains__(self, word: str) -> bool:
        whole, *characters = words.word_terms(word)
        return whole in self._terms or (
            words.is_chinese(word) and self._characters.issuperset(characters or word)
        )


# Words about the asking itself, and pleasantries. They are not searched for.
_FRAMING = _Vocabulary(
    """
    talk discuss discussion chat conversation tell told say said speak spoke mention remember recall remind
    summarize summarise summary recap thing stuff sort kind topic happen earlier ago please
    hi hello hey hiya bye goodbye goodnight thanks ok okay yes yeah yep yup nope nah
    oh ah aw hmm hm mm um uh huh wow oops lol lmao omg brb haha hahaha hehe sorry alright anyway

    记得 記得 记不记得 曾经 曾經 之前 以前 当时 当初 告诉 提到 提起 聊天 话题 内容 事情 东西 发生
    总结 回顾 回忆 对话 讨论 一起 知道 那天 这天 那次 那回 那会儿 点 点儿
    早上好 早安 午安 晚上好 晚安 再见 拜拜 谢谢 多谢 感谢 抱歉 对不起 不好意思 没关系
    """,
    "聊说說讲講谈談提唠事儿干做哈嘿嘻呵嗯噢喔唉哎呜嗨喂好行早",
)
# Words that small talk is made of. They count beside a real subject, and are none on their own.
_CHATTER = _Vocabulary(
    """
    good great nice cool fine awesome amazing lovely sweet cute funny hilarious interesting perfect true
    right wrong sure well fair enough exactly totally absolutely maybe guess think mean know see look sound
    seem feel understand wait hang hold second minute moment sec back away gotta gonna wanna lot bit way
    time long later soon now morning afternoon evening night day anyone anybody everything nothing never
    mind worry problem welcome care take kidding seriously like love miss busy ready new come

    收到 明白 原来 算了 辛苦 意思 可爱 厉害 有趣 有意思 无语 随便 当然 确实 好像 觉得 感觉 现在 马上
    一会儿 回来 回头 好久不见 继续 加油 客气 麻烦 有人 过得
    """,
    "真假棒逗笑死想猜看见等稍抱困忙懂走先再呐",
)


def is_subject(word: str) -> bool:
    """Whether a word from `words.split` may say what a message is about."""
    return bool(words.word_terms(word)) and word not in _FRAMING


def is_chatter(word: str) -> bool:
    return word in _CHATTER
