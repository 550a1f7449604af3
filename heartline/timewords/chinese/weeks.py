"""Weeks, weekdays and weekends."""

from heartline.timewords import terms as t
from heartline.timewords.chinese.words import (
    COUNT,
    FRESH,
    NTH,
    NUMERAL,
    STEP,
    WEEK,
    number_of,
    ordinal,
    steps_of,
)
from heartline.timewords.rules import NOTHING, Table
from heartline.timewords.terms import Term

# After 上周, these begin another word: 一起, 三次, 天气.
_WEEKDAY = (
    "(一(?!起(?![床来得晚])|直|共|整[周个]|[定般样切些]|[点天口堆]|周(?![二三四五六日])|下子)"
    "|[二三四五六1-7](?!天(?!气)|十(?![一二]?点)|[百千万]|小时|分钟|[川亚姨舅叔])|"
    "日(?![子程记常料]|本(?![来人]))|天(?![气天]))"
    r"(?![个次遍趟顿]|(?<=\d)\d|[号点月](?![菜餐了的外]))"
)


def _week(step: str) -> Term:
    return t.relative("week", steps_of(step))


def _weekday(word: str) -> Term:
    return t.WEEKEND if word == "末" else t.weekday(6 if word in "日天" else number_of(word) - 1)


WEEKS = Table(
    "周期拜",
    [
        (f"{STEP}{WEEK}", _week),
        (f"{STEP}{WEEK}的?{_WEEKDAY}", lambda step, day: [_week(step), _weekday(day)]),
        (f"{STEP}{WEEK}(?:末|六日|六周日)", lambda step: [_week(step), t.WEEKEND]),
        (rf"{WEEK}([一二三四五六日天末]|[1-7](?!\d))(?![次遍趟]|愉快|快乐|(?<=日)记(?![得住]))", _weekday),
    ],
)
RARER_WEEKS = Table(
    "周期拜",
    [
        (f"{WEEK}六日", t.WEEKEND),
        ("(?<=[周期拜][一二三四五六][、和到至~-])([一二三四五六日])(?![个点次号月起直些])", _weekday),
        ("(?<=[周期拜][一二三四]、[二三四五][、和])([三四五六日])(?![个点次号月])", _weekday),
        (
            "(?<=[周期拜](?:一(?=二)|二(?=三)|三(?=四)|四(?=五)|五(?=六)))(.)(?=$|[,。我都要]|两天)",
            _weekday,
        ),
        (f"{NTH}个{WEEK}([一二三四五六日天末])", lambda nth, day: t.nth_weekday(ordinal(nth), _weekday(day))),
        (f"那个?一?{WEEK}(?![末一二三四五六日天])", t.enclosing("week")),
        ("那个周末", t.ITS_WEEKEND),
        (f"([上下])半个?{WEEK}", lambda which: t.half(which == "下", "week")),
        ("(?<=[周期拜])初", t.part(0)),
        (
            f"{FRESH}(?:{COUNT}|几)个?{WEEK}(?![末])"
            f"(?<![一二三四五六]周(?=[二三四五六日](?![次天遍趟节顿个])))",
            NOTHING,
        ),
        (
            "[上下这本]周(?:[围边期岁到转口]|杰伦|星驰|润发|深|迅|老师|先生|总(?!是|共|结|算))(?<!周到)|"
            "黑色星期.",
            NOTHING,
        ),
    ],
    needs=(
        "[周期拜](?:[初围边期岁到转口杰星润深迅老先总]|[一二三四五六][-、和到至~二三四五六日])|"
        rf"[\d{NUMERAL}俩仨廿卅几那半]个?[周星礼]|黑色"
    ),
)
