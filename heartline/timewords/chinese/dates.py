"""Months and days of the month."""

from heartline.timewords import digits
from heartline.timewords import terms as t
from heartline.timewords.chinese.words import (
    COUNT,
    FRESH,
    MONTH,
    NUMERAL,
    SMALL,
    STEP,
    THIRDS,
    TO,
    number_of,
    steps_of,
)
from heartline.timewords.holidays import lunar, lunar_month
from heartline.timewords.rules import HAN, NOTHING, Table
from heartline.timewords.terms import Term

# What follows a date, where a label such as 3号线 has a noun.
_DATE_GOES_ON = (
    f"(?=(?!{HAN}|[a-z])|"
    r"[我你他她咱那这当的就才要从起到至和跟与或还在是有没不都也又再刚已正为把被给能得想]|"
    "[前后之以左早晚凌傍夜周星礼]|[吗吧呢啊呀哦嘛了]|[去来回开交放起见请买看吃做干说聊过结搬报约打]|"
    "[上中下]午|[上下]班|[发考出入面生会](?![动口场门铺产粉议]))"
    "(?!的?(?:房|位|球|选手|桌|码|色)|.{0,6}(?:数字|号码))"
)


def _month(word: str) -> Term:
    return t.month(1 if word == "元" else number_of(word))


def _day(word: str) -> Term:
    return t.day(number_of(word))


def _lunar_date(month: str, day: str) -> Term:
    number = {"正": 1, "冬": 11, "腊": 12}.get(month) or number_of(month)
    if not day:
        return lunar_month(number)
    if (number, number_of(day)) == (12, 30):  # the year's last night, however long the month
        return lunar(13, 0)
    return lunar(number, number_of(day))


MONTHS = Table(
    "月旬",
    [
        (
            f"{STEP}月份?(?![亮饼光球子台老嫂]|[经卡票](?![常历过]))",
            lambda step: t.relative("month", steps_of(step)),
        ),
        (f"{FRESH}({MONTH}|元) ?月份?(?![亮饼光球子薪龄]|天(?!气)|一次|怀胎|飞[雪霜]|花|春风)", _month),
        (f"{FRESH}(?<!月)({MONTH}){TO}({MONTH}) ?月份?", lambda a, b: t.through(_month(a), _month(b))),
        ("([一二三四五六七八九])([二三四五六七八九])月份?", lambda a, b: t.through(_month(a), _month(b))),
        (f"{FRESH}({MONTH})(?=[、和]{MONTH}[月、])", lambda n: t.weak(_month(n))),
        (
            f"(?<=月) ?(?![一两](?:[^{NUMERAL}]|$))({SMALL}){_DATE_GOES_ON}(?![\\d%.:])",
            lambda n: t.weak(_day(n)),
        ),
    ],
)
PARTS_OF_MONTHS = Table(
    "月旬",
    [
        ("月([初头中底末尾])(?!旬)", lambda third: t.part(THIRDS[third], "month")),
        ("(?<=[月份])([初中底末尾])(?![国午奖学考文秋旬])", lambda third: t.part(THIRDS[third])),
        ("([上中下])旬", lambda third: t.part(THIRDS[third], "month")),
        ("(?<=[月份])([上中])([中下])旬", lambda *ends: t.through(*(t.part(THIRDS[end]) for end in ends))),
        ("([上下后])半个?月", lambda which: t.half(which != "上", "month")),
        (f"(?:[农阴旧]历)的?({MONTH}|[正冬腊])月(?:初?({SMALL})[日号]?)?", _lunar_date),
        (f"([正腊冬])月(?:初?({SMALL})[日号]?)?", _lunar_date),
        (f"({MONTH})月初([一二三四五六七八九十])(?![个天次号日直起])", _lunar_date),
        ("(八)月(十五)(?![号日])", _lunar_date),
        (f"{FRESH}(?:{COUNT}|几|半)个[多半]?月", NOTHING),
    ],
    needs=rf"[月份][初头中底末尾]|旬|[阴农旧]历|[正腊冬八半多]月|[\d{NUMERAL}俩仨几半]个月",
)
SHORT_DATES = Table(
    "-从",
    [
        (
            f"从(?!2000)(19\\d\\d|20[0-3]\\d)[到至]({digits.YEAR})(?![\\d年元块个人米])",
            lambda a, b: t.through(t.year(int(a)), t.year(int(b))),
        ),
        (
            rf"(?<![\d./-])(\d\d)-({digits.MONTH})-({digits.DAY})(?![\d/-]){_DATE_GOES_ON}",
            lambda year, month, day: [t.year(int(year)), _month(month), _day(day)],
        ),
    ],
    needs=r"\d-\d|从\d",
)
_NO_LABEL = "(?<![的路街巷弄道穿选排第字舟宫娥住男女])(?<![排叫]到)(?<![住坐]在)(?<![我你他她衣号牌码]是)"
DATES = Table(
    "号日",
    [
        (f"{FRESH}({SMALL}) ?[号日](?![线楼院馆厅床柜游元语]|电池|出口)", lambda n: t.weak(_day(n))),
        (f"(?<=月) ?({SMALL}) ?[号日](?![线楼])", _day),
        (f"{FRESH}{_NO_LABEL}({SMALL}) ?号{_DATE_GOES_ON}", _day),
        (rf"{FRESH}(\d\d?) ?日{_DATE_GOES_ON}", _day),
        (f"{FRESH}({SMALL}){TO}({SMALL}) ?[号日](?![线楼])", lambda a, b: t.through(_day(a), _day(b))),
        (
            "(?<=月)(十|二十|[12]0)[几多][号日]",
            lambda tens: t.soft(t.part(number_of(tens) // 10)),
        ),
        (f"{FRESH}({SMALL})(?=[、和]{SMALL}[号日、])", lambda n: t.weak(_day(n))),
        (f"{FRESH}({digits.MONTH})[./]({digits.DAY})[号日]", digits.month_and_day),
        (f"{SMALL}号(?:[和跟或换]|还是){SMALL}号(?:[线楼哪]|电池)|选{SMALL}号还是{SMALL}号", NOTHING),
    ],
)
