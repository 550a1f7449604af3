"""Years, seasons and quarters."""

from heartline.timewords import digits
from heartline.timewords import terms as t
from heartline.timewords.chinese.words import (
    COUNT,
    FRESH,
    SMALL,
    STEP,
    THIRDS,
    TO,
    number_of,
    offset_of,
    steps_of,
)
from heartline.timewords.holidays import lunar
from heartline.timewords.rules import NOTHING, Table
from heartline.timewords.terms import Term

_SEASONS = {"春": t.SPRING, "夏": t.SUMMER, "秋": t.AUTUMN, "冬": t.WINTER}
_FULL_YEAR = f"{digits.YEAR}|[一二][九零〇][零〇一二三四五六七八九]{{2}}"
_RELATIVE_YEAR = "(大{0,2})([前去今明后本])年"


def _year(word: str) -> Term:
    return t.year(number_of(word))


def _quarter(word: str) -> Term:
    return t.quarter(number_of(word))


def _years(first: str, last: str) -> Term:
    return t.through(_year(first), _year(last))


def _short_year(word: str) -> Term:
    """08年 and 98年 are years, but 23年 is a length of time unless a month follows."""
    spelt_out = not word.isdigit() and word[0] in "八九"
    return _year(word) if word[0] in "0零〇" or spelt_out or number_of(word) > 80 else t.weak(_year(word))


YEARS = Table(
    "年初纪",
    [
        (
            f"{_RELATIVE_YEAR}度?(?![级龄纪轻糕迈幼]|薪(?![水资]))",
            lambda *year: t.relative("year", offset_of(*year)),
        ),
        ("(?<![以多年向本原近出起下回未后从过看越])来年(?![级龄纪轻代头])", t.relative("year", 1)),
        ("(上一|下一|上个|下个)个?年度?(?![级龄纪轻代头])", lambda step: t.relative("year", steps_of(step))),
        (f"{FRESH}({_FULL_YEAR}) ?财?年(?!的?历史)", _year),
        (f"{FRESH}([二两]千[零一二][一二三四五六七八九十]{{1,2}})年(?![前后的])", _year),
        (f"民国({COUNT})年", lambda number: t.year(1911 + number_of(number))),
        (f"{FRESH}({digits.YEAR})(?=[、和与及]{digits.YEAR}[年、和与及])", _year),
        (f"{FRESH}({_FULL_YEAR}){TO}({_FULL_YEAR}) ?年", _years),
        (f"{FRESH}({_FULL_YEAR})(?:全|这一|那一|那)年", _year),
        (rf"{FRESH}(\d\d|[零〇一二八九][零〇一二三四五六七八九])年", _short_year),
        (
            rf"(?:(?:上个?|20|二十)世纪的?)?{FRESH}((?:19|20)?\d0|[二三四五六七八九]十|一九.[零〇])年代",
            lambda n: t.decade(number_of(n)),
        ),
        ("年([初中底末尾终])(?![奖考学国总])", lambda third: t.part(THIRDS[third], "year")),
        ("(?<=年)([初中底末尾])(?![奖考学国秋午一二三])", lambda third: t.part(THIRDS[third])),
        ("(?:(?<=年代)|(?<=世纪))([初中末])[期叶]?", lambda third: t.part(THIRDS[third])),
        ("([上下])半年", lambda which: t.half(which == "下", "year")),
        ("(上|下|这|本)一?个半年", lambda step: t.half_year(steps_of(step))),
        ("(?<=[年月])的?同[期日]", t.THIS_DAY),
        ("(?:大年|(?<=[春过][节年]))初([一二三四五六七八九十])", lambda n: lunar(1, number_of(n))),
        ("(?<=[到至和、])初([一二三四五六七八九十])", lambda n: t.weak(lunar(1, number_of(n)))),
        ("年初([一二三四五六七八九])(?![个直起月])", lambda n: lunar(1, number_of(n))),
        ("(?<![不经通])过去(?=年)|[失回逝]去(?=年[轻少年华])|[少青中老童成当晚幼]年", NOTHING),
    ],
)
CENTURIES = Table(
    "纪",
    [
        (f"{FRESH}({SMALL})世纪", lambda number: t.century(number_of(number))),
        ("([上下这本])个?世纪", lambda step: t.era(100, steps_of(step))),
    ],
)
SEASONS_OF_THE_YEAR = Table(
    "春夏秋冬季暑寒",
    [
        # Alone, 夏天 is summer in general.
        ("([春夏秋冬])[天季]", lambda name: t.weak(_SEASONS[name])),
        ("([春夏秋冬])天(?=的时候|那[会次阵]|[我你咱]们?[去在跟和说])", lambda name: _SEASONS[name]),
        ("(?<=年)([春夏秋冬])(?![节至分])", lambda name: t.weak(_SEASONS[name])),
        ("(?:今年的?|这个)([春夏秋冬])[天季]", lambda name: t.current(_SEASONS[name])),
        ("([上下])一?个([春夏秋冬])[天季]", lambda step, name: t.neighbour(_SEASONS[name], steps_of(step))),
        ("暑假(?!作业)", t.months(7, 2)),
        ("寒假(?!作业)", t.months(1, 2)),
        (f"{STEP}季度", lambda step: t.relative("quarter", steps_of(step))),
        ("第?([一二三四1-4])季度|第([一二三四1-4])个季度", lambda a, b: _quarter(a or b)),
        (f"第?([一二三1-3]){TO}第?([二三四2-4])季度", lambda *ends: t.through(*map(_quarter, ends))),
        ("(?<=年)第([一二三四1-4])季", lambda n: t.weak(_quarter(n))),
    ],
)
