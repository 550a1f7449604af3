"""Terms joined into phrases, and the words that link one phrase to the next."""

import re
from datetime import datetime
from enum import Enum, auto
from itertools import pairwise
from operator import attrgetter

from heartline.timewords.periods import LONGEST, Period
from heartline.timewords.rules import HAN, Token
from heartline.timewords.terms import Rank, Term

_GLUE = re.compile(
    r"[ 的]{0,3}|[(/从]|(?<=[a-z\d])-|[那当]天的?|那一?[周年]的?|大概|大约|差不多|快"
    r"| ?, ?(?:the |at |on |in )?|'s | [(']| of '| between | (?:of|on|at|in|from)(?: the)? |"
    r" the | (?:at )?(?:about|around) "
)
_BEFORE_CLOCK = re.compile(" (?:by|for|@) ")
_AFTER_CLOCK = re.compile(" (?:meeting|call|appointment|class|flight|train|slot|session|show)(?: on)? ")
_RANGE = re.compile(
    rf" ?(?:[-~]{{1,2}}|(?:开始|起)?,?(?:一直)?(?:直?至|(?!.?[快又]){HAN}{{0,2}}?到了?)) ?(?:[次翌][年月])?"
    r"| (?:(?:up |all the way )?(?:to|through|thru|till?|until)|through to) (?:the )?"
    r"| and end(?:s|ed|ing) (?:on |in )?(?:the )?"
)
_LIST = re.compile(r" ?(?:[,、/&和跟与及或]|还有|以及|或者|还是|,? (?:and|or)(?: on| in)?) ?(?:the )?")
_LONGEST_LINK = 24
_STARTS = re.compile(r"(?:from|starting|beginning|commencing)(?: on)? $")
_rank = attrgetter("rank")


class Link(Enum):
    NONE = auto()
    LIST = auto()
    RANGE = auto()


class Phrase:
    __slots__ = ("end", "head", "link", "ordered", "start", "tail", "terms")

    def __init__(self, start: int, end: int, terms: list[Term]) -> None:
        self.start, self.end = start, end
        self.link = Link.NONE  # to the phrase before
        self.hold(terms)

    def hold(self, terms: list[Term]) -> None:
        self.terms = terms  # as written
        self.ordered = sorted(terms, key=_rank) if len(terms) > 1 else terms
        self.head, self.tail = self.ordered[0], self.ordered[-1]

    @property
    def weak(self) -> bool:
        """Neither "summer" nor "2022" is sure to be a time, but together they are."""
        if not self.head.weak or (self.head.rank is Rank.YEAR and len(self.terms) > 1):
            return False
        return all(term.weak for term in self.terms)

    @property
    def placeable(self) -> bool:
        return self.head.rank is not Rank.HABIT and (self.head.anchored or self.head.cycle is not None)

    def term(self, rank: Rank) -> Term | None:
        for term in self.terms:
            if term.rank is rank:
                return term
        return None

    def wider_than(self, rank: Rank) -> list[Term]:
        return [term for term in self.ordered if term.rank < rank]

    def place(self, within: Period, now: datetime) -> Period:
        return narrow(self.ordered, within, now)


def narrow(terms: list[Term], within: Period, now: datetime) -> Period:
    """Apply terms, which come widest first."""
    dated = False
    for term in terms:
        if term.cycle and within.length > LONGEST[term.cycle]:
            continue  # "last year, in the evening" names no one evening
        if dated and term.rank is Rank.WEEKDAY:
            continue  # the date has said it already
        dated = term.rank is Rank.DAY
        try:
            within = term.place(within, now)
        except ValueError:
            if term.cycle or not term.weak:
                raise
    return within


def read_phrases(text: str, tokens: list[Token]) -> list[Phrase]:
    """The phrases that name a time, each with the context that its list gives it."""
    if len(tokens) == 1:  # most messages, and nothing to join or link
        phrase = Phrase(tokens[0].start, tokens[0].end, tokens[0].terms)
        return [phrase] if phrase.placeable and not phrase.weak else []
    phrases: list[Phrase] = []
    for token in _without_dangling(text, tokens):
        last = phrases[-1] if phrases else None
        if last and _joins(text, last, token):
            last.hold(last.terms + token.terms)
            last.end = token.end
        else:
            phrases.append(Phrase(token.start, token.end, token.terms))
    for before, after in pairwise(phrases):
        after.link = _link(text, before, after)
        if after.link is not Link.NONE:
            _share(before, after)
    for after, before in pairwise(reversed(phrases)):
        if after.link is Link.LIST:
            _share_trailing(before, after)
    return _naming_a_time(phrases)


def _fits(pattern: re.Pattern[str], text: str, start: int, end: int) -> bool:
    start += start < end and text[start] == ")"  # 7月8日(周二)到10日
    return end - start <= _LONGEST_LINK and pattern.fullmatch(text, start, end) is not None


def _without_dangling(text: str, tokens: list[Token]) -> list[Token]:
    """In "last night since I was tired", "since" leads to no time."""
    kept: list[Token] = []
    for token in reversed(tokens):
        if not token.terms[0].leading or (kept and _leads_to(text, token, kept[-1])):
            kept.append(token)
    return kept[::-1]


def _leads_to(text: str, token: Token, following: Token) -> bool:
    if token.terms[0].rank is Rank.PART and following.terms[-1].rank >= Rank.DAY:
        return False  # "late Friday" is Friday
    return _fits(_GLUE, text, token.end, following.start)


def _glued(text: str, phrase: Phrase, token: Token) -> bool:
    gap = text, phrase.end, token.start
    return (
        _fits(_GLUE, *gap)
        or (token.terms[0].rank is Rank.CLOCK and _fits(_BEFORE_CLOCK, *gap))
        or (phrase.head.rank is Rank.CLOCK and _fits(_AFTER_CLOCK, *gap))
    )


def _joins(text: str, phrase: Phrase, token: Token) -> bool:
    head, new, terms = phrase.head, token.terms[0], phrase.terms + token.terms
    if not _glued(text, phrase, token):
        return False
    if new.rank is Rank.HABIT:
        return False
    if new.trailing and not _STARTS.search(text, max(phrase.start - _LONGEST_LINK, 0), phrase.start):
        return False
    if head.rank is Rank.HABIT and head.cycle and new.cycle and LONGEST[new.cycle] > LONGEST[head.cycle]:
        return False  # every day in May
    if new.rank is Rank.WEEKDAY and phrase.weak and phrase.tail.cycle == "year":
        return False  # I saw April on Monday
    gap = text[phrase.end : token.start]
    its_year = new.rank is Rank.YEAR and head.cycle == "year" and text[token.start].isdigit()
    apart = (not gap and not phrase.terms[-1].leading) or ("," in gap and head.rank < Rank.DAYPART)
    if new.anchored and not new.weak and apart and not its_year:
        return False  # it's Monday, next week I'm away
    ranks = {term.rank for term in terms}
    return len(ranks) == len(terms) and all(term.rank == min(ranks) for term in terms if term.anchored)


def _link(text: str, before: Phrase, after: Phrase) -> Link:
    if _fits(_RANGE, text, before.end, after.start):
        return Link.RANGE
    if not _fits(_LIST, text, before.end, after.start):
        return Link.NONE
    between = text.startswith(("之间", ")之间"), after.end) or _follows_between(text, before)
    return Link.RANGE if between else Link.LIST


def _follows_between(text: str, phrase: Phrase) -> bool:
    opens = text.endswith(("between ", "between the "), 0, phrase.start)
    return opens or " between " in text[phrase.start : phrase.end]


def _share(before: Phrase, after: Phrase) -> None:
    """上周三和周五: the second takes the wider terms of the first. A weak one is vouched for by its like."""
    head = after.head
    if before.head.rank is Rank.HABIT and head.cycle and head.rank is not Rank.HABIT:
        after.hold([before.head, *after.terms])
    elif after.link is Link.LIST and head.cycle and before.term(head.rank):
        after.hold(before.wider_than(head.rank) + after.terms)


def _share_trailing(before: Phrase, after: Phrase) -> None:
    """Monday and Tuesday last week: the first takes the wider terms that end the second."""
    head, like = before.head, after.term(before.head.rank)
    if head.cycle and like and head.rank is not Rank.HABIT:
        trailing = after.terms[after.terms.index(like) :]
        before.hold(before.terms + [term for term in trailing if term.rank < head.rank])


def _naming_a_time(phrases: list[Phrase]) -> list[Phrase]:
    kept: list[Phrase] = []
    for index, phrase in enumerate(phrases):
        before = phrases[index - 1] if index else None
        following = phrases[index + 1] if index + 1 < len(phrases) else None
        if not phrase.placeable:
            continue
        if phrase.weak and not (
            _vouches(before, phrase, phrase.link)
            or (following and _vouches(following, phrase, following.link))
        ):
            continue
        if not kept or kept[-1] is not before:
            phrase.link = Link.NONE
        kept.append(phrase)
    return kept


def _vouches(other: Phrase | None, phrase: Phrase, link: Link) -> bool:
    if other is None or other.weak or link is Link.NONE:
        return False
    if link is Link.RANGE and (phrase.head.anchored or len(phrase.terms) > 1):  # to now, to 7/22
        return True
    return other.term(phrase.head.rank) is not None
