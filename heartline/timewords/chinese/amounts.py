"""Amounts of time, exact and vague."""

import re
from collections.abc import Callable
from functools import partial

from heartline.timewords import digits
from heartline.timewords import terms as t
from heartline.timewords.chinese.words import (
    COUNT,
    DIGITS,
    FRESH,
    MONTH,
    NTH,
    NUMERAL,
    SMALL,
    number_of,
    ordinal,
    steps_of,
)
from heartline.timewords.periods import Unit
from heartline.timewords.rules import HAN, NOTHING, Table, Terms, any_of
from heartline.timewords.terms import Term

_UNITS: dict[str, Unit] = {
    "分钟": "minute",
    "小时": "hour",
    "钟头": "hour",
    "天": "day",
    "日": "day",
    "周": "week",
    "星期": "week",
    "礼拜": "week",
    "月": "month",
    "季度": "quarter",
    "年": "year",
}
_UNIT = f"({any_of(_UNITS)})"
_AMOUNT = rf"({COUNT}|半|好?十?几十?|数) ?((?:[个多来半几] ?){{0,3}}){_UNIT}([半多]?)"


def _amount(count: str, between: str, unit: str, after: str) -> tuple[Unit, float, float]:
    """The unit, and the least and the most of it that the words can mean."""
    half = 0.5 if "半" in count + between + after or count.endswith(".5") else 0
    if "几" in count or count == "数":
        least, most = (20, 90) if count.endswith("十") else (11, 19) if "十" in count else (2, 7)
    elif len(count) == 2 and set(count) <= DIGITS.keys():  # 两三天
        least, most = sorted(DIGITS[character] for character in count)
    else:
        least = most = 0 if count == "半" else number_of(count.removesuffix(".5"))
        if set(between + after) & set("多来几"):
            most += 9 if least and least % 10 == 0 else 1
    return _UNITS[unit], least + half, most + half


def _away(sign: int, *amount: str) -> Terms:
    unit, least, most = _amount(*amount)
    if least != most:
        return t.vague(unit, sign * most, sign * least)
    if unit == "day" and least < 1:  # 半天 is "a good while"
        return NOTHING
    return t.away(unit, sign * least)


def _compound(words: str, side: str) -> Term:
    amounts = (
        _amount(*amount) for amount in re.findall(_AMOUNT, re.sub("(?<=[年月周天时])[零又]", "", words))
    )
    return t.away_by([(unit, _sign_of(side) * most) for unit, _, most in amounts])


def _sign_of(side: str) -> int:
    return -1 if side == "前" else 1


def _exactly(meaning: Callable[[Unit, float], Term], sign: int, *amount: str) -> Term:
    unit, _, most = _amount(*amount)
    return meaning(unit, sign * most)


def _stretch(sign: int, *amount: str) -> Term:
    unit, least, most = _amount(*amount)
    term = t.stretch(unit, -most) if sign < 0 else t.coming(unit, most)
    return term if least == most else t.soft(term)


def _end_of(side: str, count: str, unit: str) -> Term:
    return t.nth(_UNITS[unit], 1 if side in "前头" else -number_of(count), number_of(count))


# 五月前, 2020年以前 and 15日前 are dates.
_NOT_A_DATE = rf"(?!{MONTH}月|{digits.YEAR}年|\d\d日|(?<=月){SMALL}日)"
_HAS_AMOUNT = rf"[\d{NUMERAL}俩仨半几数](?<![周期拜].)[ 个多来半几]{{0,7}}[分小钟天晚夜日周星礼月季年]"
_CLAUSE_START = f"(?:(?<!{HAN})|(?<=[我你他她们在]))"
_PLAIN_AMOUNT = f"{SMALL}(?:年|个月|周|天|个?小时|分钟)"
AMOUNTS = Table(
    "前后来近过这第头",
    [
        (f"{FRESH}{_NOT_A_DATE}{_AMOUNT}[之以]?前", partial(_away, -1)),
        (f"{FRESH}{_NOT_A_DATE}{_AMOUNT}[之以]?后(?![果悔面代])", partial(_away, 1)),
        (f"(?:再过|(?<![不去经度难超错走来到])过个?){_AMOUNT}(?<!过一天)(?!之?内)", partial(_away, 1)),
        (
            f"(?:最近|过去|(?<![将接附])近|这|前|之前)的?这?{_NOT_A_DATE}{_AMOUNT}(?:以?来|[之以]?内)?",
            partial(_stretch, -1),
        ),
        (
            f"{FRESH}{_NOT_A_DATE}{_AMOUNT}(?:以来|来(?=(?!{HAN})|[我你第都最总从]|一直))",
            partial(_stretch, -1),
        ),
        (f"(?:未来|接下来|今后|往后|之后|以后|后)的?这?{_NOT_A_DATE}{_AMOUNT}", partial(_stretch, 1)),
        (
            f"(?<=[节号日天])[之以]?([前后])的?第({SMALL})天",
            lambda side, count: t.shift("day", _sign_of(side) * number_of(count)),
        ),
        (f"{NTH}个?(周|星期|礼拜|月)", lambda nth, unit: t.nth(_UNITS[unit], ordinal(nth))),
        (f"(?<=[的月年节庆期假]){NTH}天", lambda nth: t.nth("day", ordinal(nth))),
        (f"(?:(?<=[年月])|(?<=[年月]的))([前头]|最后) ?({SMALL}) ?个?{_UNIT}", _end_of),
        ("(?:(?<=年)|(?<=年的))([前后])半年", lambda which: t.half(which == "后")),
        ("前一[天晚夜]", t.shift("day", -1)),
        ("后一天", t.shift("day", 1)),
        ("这一天|前一[分秒]钟?", NOTHING),
        ("这一个?(周|星期|礼拜|月|年)(?![半多以来])", lambda unit: t.relative(_UNITS[unit], 0)),
        (
            f"(?:(?<=[节庆号日旦午秋夕诞])的?|(?<=[今明昨]天)的)之?([前后])的?({SMALL})个?{_UNIT}",
            lambda side, count, unit: t.beside(_UNITS[unit], _sign_of(side) * number_of(count)),
        ),
    ],
    needs=_HAS_AMOUNT,
)
COMPOUNDS = Table(
    "前后",
    [
        (f"{FRESH}({_PLAIN_AMOUNT}(?:[零又]?{_PLAIN_AMOUNT}){{1,2}})[之以]?([前后])", _compound),
    ],
    needs=rf"[年月周天时][零又]?[\d{NUMERAL}]{{1,3}}[个周天小分]",
)
STEPS = Table(
    "上下",
    [
        # After a verb, 上 and 下 are its complement: 等上两天, 剩下三周.
        (
            f"{_CLAUSE_START}([上下])(?![一半]){_NOT_A_DATE}{_AMOUNT}(?![班课学雨雪级])",
            lambda step, *amount: _stretch(steps_of(step), *amount),
        ),
    ],
    needs=r"[上下][\d两二三四五六七八九十几]",
)
DURATIONS = Table(
    "内起始",
    [
        (
            f"(?:(?<=[会将要得我请须]在)|(?<=[会将要得我请须])|(?=.{{2,6}}之内)){FRESH}{_NOT_A_DATE}{_AMOUNT}[之以]?内",
            lambda *amount: t.prospect(_exactly(t.stretch, 1, *amount)),
        ),
        (
            f"(?<=[天日号一二三四五六])(?:起|开始)的?{_NOT_A_DATE}{_AMOUNT}(?<![时钟头])(?:[之以]?内)?(?![一两三]次)",
            partial(_exactly, t.lasting, 1),
        ),
    ],
    needs=_HAS_AMOUNT,
)
EDGES = Table(
    "时头以至止夕刻剩余秒",
    [
        ("([上下])一?个(?:小时|钟头)", lambda step: t.stretch("hour", steps_of(step))),
        ("这一?个(?:小时|钟头)", t.stretch("hour", -1)),
        (
            "([一三])刻钟[之以]?([前后])",
            lambda count, side: t.away("minute", 15 * _sign_of(side) * number_of(count)),
        ),
        (f"{FRESH}{COUNT}秒钟?[之以]?([前后])", lambda side: t.away("minute", _sign_of(side) / 2)),
        (
            "(?:本|这个?|今)(周|星期|礼拜|月|季度|年)(?:剩下|剩余|余下)的?(?:时间|日子|几天)?",
            lambda unit: t.rest_of(_UNITS[unit]),
        ),
        ("前夕", t.shift("day", -1)),
        ("以来|起?至今(?![天年日晚早])|到(?:目前|现在)为止", t.SINCE),
    ],
)
VAGUE = Table(
    "近久刚才阵段些几两多老",
    [
        ("最近|近来|近期|近日|这些(?:天|日子)|这一?阵子?|这段(?:时间|日子)", t.vague("day", -14)),
        (
            "前一?阵[子儿]?|前一?段(?:时间|日子)|前些(?:时候|日子)|前不久|不久[之以]?前",
            t.vague("day", -45, -3),
        ),
        ("(?<![节庆号旦秋诞])(?<!\\d日)前[几两些]天|前几日", t.vague("day", -7, -1)),
        ("这[两几]天", t.vague("day", -3)),
        ("(?:[好很许]久){1,2}[之以]?前|老早以前", t.vague("year", -10, -0.25)),
        ("[好很许]?多年[之以]?前|前[些几两]年|早些年", t.vague("year", -10, -1)),
        ("刚才|方才|刚刚(?!好)", t.vague("hour", -1)),
        ("过[两几些]天|过一?阵子|过一?段时间", t.vague("day", 1, 14)),
        ("[靠附接将]近|金刚|离.{0,6}最近|最近的[一那]?[家个条]?(?:[地医超车厕药路距]|银行|便利)", NOTHING),
    ],
)
