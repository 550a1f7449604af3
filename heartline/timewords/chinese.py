"""The Chinese grammar. Its rules see simplified characters, and ASCII digits and punctuation."""

from functools import partial

from heartline.timewords import digits
from heartline.timewords import terms as t
from heartline.timewords.holidays import easter, fixed, floating, lunar, lunar_month, solar_term
from heartline.timewords.periods import Unit
from heartline.timewords.rules import NOTHING, Grammar, Table, Terms, any_of
from heartline.timewords.terms import Term

# Words

_DIGITS = dict(zip("零一二三四五六七八九〇两俩仨", [*range(10), 0, 2, 2, 3], strict=True))
_TENS = {"十": 10, "廿": 20, "卅": 30, "百": 100, "千": 1000}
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
_OFFSETS = {"前": -2, "昨": -1, "去": -1, "今": 0, "本": 0, "明": 1, "后": 2}
_DAYPARTS = {
    "凌晨": t.SMALL_HOURS,
    "一?大清?早上?|早上|早晨|上午": t.MORNING,
    "中午": t.NOON,
    "下午": t.AFTERNOON,
    "傍晚": t.DUSK,
    "晚上": t.NIGHT,
}
# These set a scene as often as they name a time.
_SCENES = {
    "后?半夜": t.SMALL_HOURS,
    "清[晨早]|早间|一早|(?<=[号日一二三四五六])早(?![点了一就安饭餐])": t.MORNING,
    "[正晌]午": t.NOON,
    "午后": t.AFTERNOON,
    "黄昏": t.DUSK,
    "晚间|夜[里间晚]|[深午]夜|(?<=[号日一二三四五六那当])晚(?![点了一会安饭餐])": t.NIGHT,
    "白天": t.daypart(6, 18),
}
_SEASONS = {"春": t.SPRING, "夏": t.SUMMER, "秋": t.AUTUMN, "冬": t.WINTER}
_THIRDS = {"初": 0, "头": 0, "上": 0, "中": 1, "底": 2, "末": 2, "尾": 2, "终": 2, "下": 2}
_HOLIDAYS = {
    "情人节": fixed(2, 14),
    "(?:三八)?妇女节|三八节|女神节": fixed(3, 8),
    "植树节": fixed(3, 12),
    "愚人节": fixed(4, 1),
    "(?:五四)?青年节": fixed(5, 4),
    "(?:六一)?儿童节|六一": fixed(6, 1),
    "520(?=[那当]天)": fixed(5, 20),
    "建党节": fixed(7, 1),
    "建军节": fixed(8, 1),
    "教师节": fixed(9, 10),
    "万圣[节夜]": fixed(10, 31),
    "双十一|双11|光棍节": fixed(11, 11),
    "双十二|双12": fixed(12, 12),
    "平安夜|圣诞夜": fixed(12, 24),
    "[圣耶]诞": fixed(12, 25),
    "跨年夜?": fixed(12, 31),
    "母亲节": floating(5, 2, 6),
    "父亲节": floating(6, 3, 6),
    "感恩节": floating(11, 4, 3),
    "复活节": easter(),
    "除夕夜?|大?年三十|大年夜": lunar(1, 0),
    "元宵(?=[节那当夜晚])": lunar(1, 15),
    "龙抬头": lunar(2, 2),
    "七夕": lunar(7, 7),
    "中元节": lunar(7, 15),
    "重阳(?=[节那当])": lunar(9, 9),
    "腊八": lunar(0, 8),
    "小年夜?(?![轻纪龄])": lunar(0, 23),
    "立春": solar_term(3),
    "春分": solar_term(6),
    "立夏": solar_term(9),
    "夏至": solar_term(12),
    "立秋": solar_term(15),
    "秋分": solar_term(18),
    "立冬": solar_term(21),
    "冬至": solar_term(24),
}
# Holidays with their usual number of days off
_BREAKS = {
    "元旦": (fixed(1, 1), 3),
    "(?:五一)?劳动(?=节)|五一(?!广场|路|大道|街)": (fixed(5, 1), 5),
    "(?:十一)?国庆|十一(?=假期|小?长假|黄金周|期间|放假|那|的时候|[去回出我])": (fixed(10, 1), 7),
    "春节|农历新年|(?<![去难错超])过年(?![龄会纪])": (lunar(1, 1), 7),
    "端午": (lunar(5, 5), 3),
    "中秋": (lunar(8, 15), 3),
    "清明(?=[节那当假放小期回去我])": (solar_term(7), 3),
}

# Pieces of patterns

_NUMERAL = "零〇一二两三四五六七八九十百千"
_FRESH = rf"(?<![\d.{_NUMERAL}第])"  # a number starts here
_COUNT = rf"(?:\d{{1,4}}(?:\.5)?|[{_NUMERAL}俩仨]{{1,7}})"
_SMALL = r"(?:\d\d?|[二三四五]?[十廿][一二三四五六七八九]?|零?[一二两三四五六七八九]|零)"
_MONTH = rf"(?:{digits.MONTH}|十[一二]?|[一二三四五六七八九])"
_UNIT = f"({any_of(_UNITS)})"
_AMOUNT = rf"({_COUNT}|半|好?十?几十?|数) ?((?:[个多来半几] ?){{0,3}}){_UNIT}([半多]?)"
_WEEK = "(?:周|星期|礼拜)"
_STEP = "(上{1,4}|下{1,4}|这|本)一?个?"
_NTH = f"(第{_SMALL}|最后一|头一)"
_RELATIVE_YEAR = "(大{0,2})([前去今明后本])年"
_TO = " ?[-~到至] ?"
# After 上周, these begin another word: 一起, 三次, 天气.
_WEEKDAY = (
    "(一(?!起(?![床来得晚])|直|共|整[周个]|[定般样切些]|[点天口堆]|周(?![二三四五六日])|下子)"
    "|[二三四五六1-7](?!天(?!气)|十(?![一二]?点)|[百千万]|小时|分钟)|日(?![子程记常料])|天(?![气天]))"
    r"(?![个次遍趟顿]|(?<=\d)\d|[号点月](?![菜餐了的外]))"
)
# What follows a date, where a label such as 3号线 has a noun.
_DATE_GOES_ON = (
    "(?=$|[^\u4e00-\u9fffa-z]|[我你他她咱那这当的就才要去到至和跟与或还在是有没不都也又再开前后之以左早晚凌傍夜把被给交回来放能得吗吧呢啊呀"
    "哦嘛了起见请买看吃做干说聊过结搬报约周星礼刚已正为想打]|[上中下]午|[上下]班|[发考出入面生会](?![动口场门铺产粉议])"
    ")(?!的?(?:房|位|球|选手|桌|码|色)|.{0,6}(?:数字|号码))"
)


def _number(text: str) -> int:
    if text.isdigit():
        return int(text)
    total = digit = 0
    for character in text:
        if character in _TENS:
            total, digit = total + (digit or 1) * _TENS[character], 0
        else:
            digit = digit * 10 + _DIGITS[character]  # 二〇二三 is read digit by digit
    return total + digit


def _steps(word: str) -> int:
    return word.count("下") - word.count("上")


def _offset(greats: str, word: str) -> int:
    """Each 大 in 大前天 goes one further."""
    offset = _OFFSETS[word]
    return offset + len(greats) * int(offset / 2)


def _place(nth: str) -> int:
    return -1 if nth == "最后一" else _number(nth[1:])


# Days


def _near_day(greats: str, word: str) -> Term:
    return t.relative("day", _offset(greats, word))


_DAYS = Table(
    "前昨今明后",
    {
        "(大{0,3})([前昨今明后])(?:天|儿个?)": _near_day,
        "(大?)([前昨今明后])日(?![子本记期常程])": _near_day,
        "(大?)([前昨今明后])(?:晚上?|(?<![前后])夜里?)": lambda *day: [_near_day(*day), t.NIGHT],
        "()([昨今明])(?:早上?|晨)": lambda *day: [_near_day(*day), t.MORNING],
        "今明两天": t.stretch("day", 0, 1),
        "明后两?天": t.stretch("day", 1, 2),
        "昨今两天": t.stretch("day", -1),
        # The first character ends another word, or the last begins one.
        "(?<![比例假不])如今|[之以目提眼面门窗床胸身桌台楼车村课饭睡考赛婚事产向往先当]前|从前(?=天天|年年|[日晚儿])": NOTHING,
        "[然之以最随落今往此背饭课身门婚事产术赛酒雨幕售午先]后|(?<![不难])过后|[证聪文透光黎小]明": NOTHING,
        "[前后]天(?:桥|空|使|堂|花板|鹅|线|台)|[前后]儿[子童]|[前后]晚[饭餐会]|说明天[赋才然生]": NOTHING,
        "今日头条|今日说法|明日方舟|明日之[星子后]|今夜无眠|明日黄花|昨日重现|明日复明日|今时今日|美好的明天": NOTHING,
        "后天(?=的?(?:努力|培养|形成|养成|习得|因素|环境|教育|性|造成|练[出成]))|先天.{0,6}后天|(?<=是)后天的": NOTHING,
    },
)

_NO_GREETING = r"(?!好(?:[^\u4e00-\u9fff]|[呀啊哇]|$)|茶|场)"
_TIMES_OF_DAY = Table(
    "晨夜早午晚昏白",
    {
        **{f"(?:{words}){_NO_GREETING}": term for words, term in _DAYPARTS.items()},
        **{words: t.weak(term) for words, term in _SCENES.items()},
        "[一整半两几个]个?(?:[晚早]上|[上下]午)": NOTHING,
    },
)


def _clock(hour: str, fraction: str = "", minute: str = "") -> Term:
    return t.clock(_number(hour), {"半": 30, "一刻": 15, "三刻": 45}.get(fraction) or _number(minute or "0"))


_CLOCK = Table(
    "点时",
    {
        # 两点 and 三点 are as often points in an argument, and 一点 is nearly always "a little".
        f"{_FRESH}(?!一点)({_SMALL}) ?点": lambda hour: t.weak(_clock(hour)),
        "(?<=[晨午夜上晚到至])(一)点(?![点儿]|.{0,4}[都也][不没])": lambda hour: t.weak(_clock(hour)),
        f"{_FRESH}(?![一两三四]点)({_SMALL}) ?点": _clock,
        f"(?:(?<=夜)|(?<=夜里))([两三四])点": _clock,
        f"{_FRESH}([两三四])点(?=多|左右|的时候|[才就起睡醒见到开去出]|[上下]班)": _clock,
        rf"{_FRESH}({_SMALL}) ?点(?:钟|整|(半(?!点)|一刻|三刻)|({_SMALL})(?:分|(?<=[^点][\d{_NUMERAL}])))": _clock,
        f"{_FRESH}({_SMALL})时(?:()({_SMALL})分)?": lambda *time: t.weak(_clock(*time)),
        f"{_FRESH}({_SMALL}){_TO}({_SMALL})点": lambda a, b: t.through(_clock(a), _clock(b)),
        "([五六七八])([六七八九])点": lambda a, b: t.through(_clock(a), _clock(b)),
        f"(?:[这那有提涨跌了]|以下|如下|[提指]出){_SMALL}点(?![钟半多的])": NOTHING,
        rf"{_SMALL}点(?:[二三四五六七八九\d](?![十刻分\d点个])|建议|意见|要求|原因|理由|想法|看法|水|一线|区别|问题|经验|伤害|体力)": NOTHING,
    },
)

# Weeks


def _week(step: str) -> Term:
    return t.relative("week", _steps(step))


def _weekday(word: str) -> Term:
    return t.WEEKEND if word == "末" else t.weekday(6 if word in "日天" else _number(word) - 1)


_WEEKS = Table(
    "周期拜",
    {
        f"{_STEP}{_WEEK}": _week,
        f"{_STEP}{_WEEK}的?{_WEEKDAY}": lambda step, day: [_week(step), _weekday(day)],
        f"{_STEP}{_WEEK}(?:末|六日|六周日)": lambda step: [_week(step), t.WEEKEND],
        rf"{_WEEK}([一二三四五六日天末]|[1-7](?!\d))(?![次遍趟]|愉快|快乐)": _weekday,
        f"{_WEEK}六日": t.WEEKEND,
        "(?<=[周期拜][一二三四五六][、和到至~-])([一二三四五六日])(?![个点次号月起直些])": _weekday,
        "(?<=[周期拜][一二三四]、[二三四五][、和])([三四五六日])(?![个点次号月])": _weekday,
        f"{_NTH}个{_WEEK}([一二三四五六日天末])": lambda nth, day: t.nth_weekday(_place(nth), _weekday(day)),
        f"那个?一?{_WEEK}(?![末一二三四五六日天])": t.enclosing("week"),
        "那个周末": t.ITS_WEEKEND,
        "(?<=[周期拜])初": t.part(0),
        f"{_FRESH}(?:{_COUNT}|几)个?{_WEEK}(?![末])(?<![一二三四五六]周(?=[二三四五六日](?![次天遍趟节顿个])))": NOTHING,
        "[上下这本]周(?:[围边期岁到转]|杰伦|星驰|润发|深|迅|老师|先生|总(?!是|共|结|算))(?<!周到)|黑色星期.": NOTHING,
    },
)

# Months and dates


def _month(word: str) -> Term:
    return t.month(1 if word == "元" else _number(word))


def _day(word: str) -> Term:
    return t.day(_number(word))


def _lunar_date(month: str, day: str) -> Term:
    number = {"正": 1, "冬": 11, "腊": 12}.get(month) or _number(month)
    if not day:
        return lunar_month(number)
    if (number, _number(day)) == (12, 30):  # the year's last night, however long the month
        return lunar(13, 0)
    return lunar(number, _number(day))


_MONTHS = Table(
    "月旬",
    {
        f"{_STEP}月份?(?![亮饼光球子台老嫂]|[经卡票](?![常历过]))": lambda step: t.relative(
            "month", _steps(step)
        ),
        f"{_FRESH}({_MONTH}|元) ?月份?(?![亮饼光球子薪龄]|天(?!气)|一次|怀胎|飞[雪霜]|花|春风)": _month,
        f"{_FRESH}({_MONTH}){_TO}({_MONTH}) ?月份?": lambda a, b: t.through(_month(a), _month(b)),
        "([一二三四五六七八九])([二三四五六七八九])月份?": lambda a, b: t.through(_month(a), _month(b)),
        f"{_FRESH}({_MONTH})(?=[、和]{_MONTH}[月、])": lambda n: t.weak(_month(n)),
        f"(?<=月) ?(?![一两](?:[^{_NUMERAL}]|$))({_SMALL}){_DATE_GOES_ON}(?![\\d%.:])": lambda n: t.weak(
            _day(n)
        ),
        "月([初头中底末尾])(?!旬)": lambda third: t.part(_THIRDS[third], "month"),
        "(?<=[月份])([初中底末尾])(?![国午奖学考文秋旬])": lambda third: t.part(_THIRDS[third]),
        "([上中下])旬": lambda third: t.part(_THIRDS[third], "month"),
        "([上下后])半个?月": lambda which: t.half(which != "上", "month"),
        f"(?:[农阴旧]历)的?({_MONTH}|[正冬腊])月(?:初?({_SMALL})[日号]?)?": _lunar_date,
        f"([正腊冬])月(?:初?({_SMALL})[日号]?)?": _lunar_date,
        f"({_MONTH})月初([一二三四五六七八九十])(?![个天次号日直起])": _lunar_date,
        "(八)月(十五)(?![号日])": _lunar_date,
        f"{_FRESH}(?:{_COUNT}|几|半)个[多半]?月": NOTHING,
    },
)

_DATES = Table(
    "号日",
    {
        f"{_FRESH}({_SMALL}) ?[号日](?![线楼院馆厅床柜游元语]|电池|出口)": lambda n: t.weak(_day(n)),
        f"{_FRESH}(?<![的路街巷弄道穿选排第字舟宫娥])(?<![排叫]到)(?<![我你他她衣号]是)({_SMALL}) ?号{_DATE_GOES_ON}": _day,
        rf"{_FRESH}(\d\d?) ?日{_DATE_GOES_ON}": _day,
        f"{_FRESH}({_SMALL}){_TO}({_SMALL}) ?[号日](?![线楼])": lambda a, b: t.through(_day(a), _day(b)),
        f"{_FRESH}({_SMALL})(?=[、和]{_SMALL}[号日、])": lambda n: t.weak(_day(n)),
        f"{_FRESH}({digits.MONTH})[./]({digits.DAY})[号日]": digits.month_and_day,
    },
)

# Years and seasons


def _year(word: str) -> Term:
    return t.year(_number(word))


def _short_year(word: str) -> Term:
    """08年 and 98年 are years, but 23年 is a length of time unless a month follows."""
    spelt_out = not word.isdigit() and word[0] in "八九"
    return _year(word) if word[0] in "0零〇" or spelt_out or _number(word) > 80 else t.weak(_year(word))


_YEARS = Table(
    "年",
    {
        f"{_RELATIVE_YEAR}度?(?![级龄纪轻糕薪迈幼])": lambda *year: t.relative("year", _offset(*year)),
        "(上一|下一|上个|下个)个?年度?(?![级龄纪轻代头])": lambda step: t.relative("year", _steps(step)),
        f"{_FRESH}({digits.YEAR}|[一二][九零〇][零〇一二三四五六七八九]{{2}}) ?年(?!的?历史)": _year,
        f"{_FRESH}({digits.YEAR})(?=[、和]{digits.YEAR}[年、])": _year,
        f"{_FRESH}({digits.YEAR}){_TO}({digits.YEAR}) ?年": lambda a, b: t.through(_year(a), _year(b)),
        rf"{_FRESH}(\d\d|[零〇一二八九][零〇一二三四五六七八九])年": _short_year,
        rf"(?:上个?世纪)?{_FRESH}((?:19|20)?\d0|[二三四五六七八九]十)年代": lambda n: t.decade(_number(n)),
        "年([初中底末尾终])(?![奖考学国总])": lambda third: t.part(_THIRDS[third], "year"),
        "(?<=年)([初中底末尾])(?![奖考学国秋午一二三])": lambda third: t.part(_THIRDS[third]),
        "([上下])半年": lambda which: t.half(which == "下", "year"),
        "(?:大年|(?<=[春过][节年]))初([一二三四五六七八九十])": lambda n: lunar(1, _number(n)),
        "(?<=[到至和、])初([一二三四五六七八九十])": lambda n: t.weak(lunar(1, _number(n))),
        "年初([一二三四五六七八九])(?![个直起月])": lambda n: lunar(1, _number(n)),
        "(?<![不经通])过去(?=年)|[失回]去(?=年[轻少年])|[少青中老童成当晚幼]年": NOTHING,
    },
)

_SEASONS_OF_THE_YEAR = Table(
    "春夏秋冬季暑寒",
    {
        # Alone, 夏天 is summer in general.
        "([春夏秋冬])[天季]": lambda name: t.weak(_SEASONS[name]),
        "([春夏秋冬])天(?=的时候|那[会次阵]|[我你咱]们?[去在跟和说])": lambda name: _SEASONS[name],
        "(?<=年)([春夏秋冬])(?![节至分])": lambda name: t.weak(_SEASONS[name]),
        "(?:今年的?|这个)([春夏秋冬])[天季]": lambda name: t.current(_SEASONS[name]),
        "([上下])一?个([春夏秋冬])[天季]": lambda step, name: t.neighbour(_SEASONS[name], _steps(step)),
        "暑假(?!作业)": t.months(7, 2),
        "寒假(?!作业)": t.months(1, 2),
        f"{_STEP}季度": lambda step: t.relative("quarter", _steps(step)),
        "第?([一二三四1-4])季度": lambda n: t.months(3 * _number(n) - 2, 3),
    },
)


def _holiday(day: Term, days_off: int, step: str, festival: str, setting: str) -> Term:
    """国庆 is the week off, and 国庆节 or 国庆那天 the day itself. A short break has to be named."""
    named = setting.endswith(("假", "假期", "周", "期间", "几天"))
    implied = days_off > 3 and not setting.endswith("天") and bool(setting or not festival)
    term = t.then(day, t.lasting("day", days_off)) if named or implied else day
    if not step:
        return term
    return t.neighbour(term, _steps(step)) if _steps(step) else t.current(term)


_HOLIDAY = (
    f"(?:([上下这])一?[个次])?{_FRESH}(?:%s)(节?)(?!节|快乐|[树歌粥蒜档点十个岁]|老人)"
    "(假期|小?长假|黄金周|期间|放假|那会儿?|那几天|那阵子?|的时候|的?[那当这]一?天)?"
)
_FESTIVALS = Table(
    "节旦五六庆十双夜诞年夕宵龙端秋阳腊清立分至5",
    {
        **{_HOLIDAY % names: partial(_holiday, day, 1) for names, day in _HOLIDAYS.items()},
        **{_HOLIDAY % names: partial(_holiday, *days) for names, days in _BREAKS.items()},
    },
    needs="|".join([*_HOLIDAYS, *_BREAKS]),
)

# Amounts of time


def _amount(count: str, between: str, unit: str, after: str) -> tuple[Unit, float, float]:
    """The unit, and the least and the most of it that the words can mean."""
    half = 0.5 if "半" in count + between + after or count.endswith(".5") else 0
    if "几" in count or count == "数":
        least, most = (20, 90) if count.endswith("十") else (11, 19) if "十" in count else (2, 7)
    elif len(count) == 2 and set(count) <= _DIGITS.keys():  # 两三天
        least, most = sorted(_DIGITS[character] for character in count)
    else:
        least = most = 0 if count == "半" else _number(count.removesuffix(".5"))
        if set(between + after) & set("多来几"):
            most += 9 if least and least % 10 == 0 else 1
    return _UNITS[unit], least + half, most + half


def _away(count: str, between: str, unit_word: str, after: str, side: str) -> Terms:
    unit, least, most = _amount(count, between, unit_word, after)
    sign = -1 if side == "前" else 1
    if least != most:
        return t.vague(unit, sign * most, sign * least)
    if unit == "day" and least < 1:  # 半天 is "a good while"
        return NOTHING
    return t.away(unit, sign * least)


def _stretch(sign: int, *amount: str) -> Term:
    unit, least, most = _amount(*amount)
    term = t.stretch(unit, -most) if sign < 0 else t.coming(unit, most)
    return term if least == most else t.soft(term)


def _end_of(side: str, count: str, unit: str) -> Term:
    return t.nth(_UNITS[unit], 1 if side in "前头" else -_number(count), _number(count))


# 五月前, 2020年以前 and 15日前 are dates.
_NOT_A_DATE = rf"(?!{_MONTH}月|{digits.YEAR}年|\d\d日)"
_AMOUNTS = Table(
    "前后来近过这第头至止上下",
    {
        f"{_FRESH}{_NOT_A_DATE}{_AMOUNT}[之以]?([前后])": _away,
        f"(?:再过|(?<![不去经度难超错走来到])过个?){_AMOUNT}(?<!过一天)(?!之?内)": lambda *amount: _away(
            *amount, "后"
        ),
        f"(?:最近|过去|(?<![将接附])近|这|前|之前)的?这?{_NOT_A_DATE}{_AMOUNT}(?:以?来|[之以]?内)?": partial(
            _stretch, -1
        ),
        f"{_FRESH}{_NOT_A_DATE}{_AMOUNT}(?:以来|来(?=[^\u4e00-\u9fff]|[我你第都最总从]|一直|$))": partial(
            _stretch, -1
        ),
        f"(?:未来|接下来|今后|往后|之后|以后|后)的?这?{_NOT_A_DATE}{_AMOUNT}": partial(_stretch, 1),
        "([上下])一?个(小时|钟头)": lambda step, _: t.stretch("hour", _steps(step)),
        f"{_NTH}个?(周|星期|礼拜|月)": lambda nth, unit: t.nth(_UNITS[unit], _place(nth)),
        f"(?<=[的月年节庆期假]){_NTH}天": lambda nth: t.nth("day", _place(nth)),
        f"(?:(?<=[年月])|(?<=[年月]的))([前头]|最后) ?({_SMALL}) ?个?{_UNIT}": _end_of,
        "前一?(?:天|晚|夜)(?<!前天)(?<!前晚)|前夕": t.shift("day", -1),
        "后一天": t.shift("day", 1),
        "这一天|前一[分秒]钟?": NOTHING,
        "这一个?(周|星期|礼拜|月|年)(?![半多以来])": lambda unit: t.relative(_UNITS[unit], 0),
        f"(?<=[节庆号日旦午秋夕诞])的?([前后])({_SMALL})个?{_UNIT}": lambda side, count, unit: t.beside(
            _UNITS[unit], _number(count) * (-1 if side == "前" else 1)
        ),
        "以来|至今(?![天年日晚早])|到(?:目前|现在)为止": t.SINCE,
    },
)

_VAGUE = Table(
    "前近久刚阵段些几两",
    {
        "最近|近来|近期|近日|这些(?:天|日子)|这一?阵子?|这段(?:时间|日子)": t.vague("day", -14),
        "前一?阵[子儿]?|前一?段(?:时间|日子)|前些(?:时候|日子)|前不久|不久[之以]?前": t.vague("day", -45, -3),
        "前[几两些]天|前几日": t.vague("day", -7, -1),
        "这[两几]天": t.vague("day", -3),
        "(?:[好很许]久){1,2}[之以]?前|老早以前": t.vague("year", -10, -0.25),
        "[好很许]?多年[之以]?前|前[些几两]年|早些年": t.vague("year", -10, -1),
        "刚才|方才|刚刚(?!好)": t.vague("hour", -1),
        "过[两几些]天|过一?阵子|过一?段时间": t.vague("day", 1, 14),
        "离.{0,6}最近|最近的[一那]?[家个条]?(?:[地医超车厕药路距]|银行|便利)": NOTHING,
    },
)

# Words that change their neighbours

_CONTEXT = Table(
    "每逢天年月今这现上下本《",
    {
        "每逢?隔?到?一?[个次]?|逢|年年": t.habit(),
        f"每一?个?{_WEEK}[一二三四五六日天末]?": t.habit("week"),
        "每一?个?月": t.habit("month"),
        "每一?年": t.habit(),
        "每一?[天日晚早]|天天": t.habit("day"),
        "现在": t.NOW,
        "(?:(?<=[年月周期拜前后]的)|(?<=[去前明后]年)|(?<=个月))(?:今[天日]|这一?天|这个?时候|这会儿?|此时)": t.THIS_DAY,
        "[马路网身手脸床桌街山楼车线加赶碰遇爱世会]上(?=[周月])(?<![加会]上(?=周[一二三四五六]))|(?<![周期拜])一下(?=[周月])|[剩留私楼手]下(?=[周月])": NOTHING,
        "[基根日原剧课成版]本(?=[周月年])|《[^《》]{1,40}》": NOTHING,
    },
)

GRAMMAR = Grammar(
    [
        _DAYS,
        _TIMES_OF_DAY,
        _CLOCK,
        _WEEKS,
        _MONTHS,
        _DATES,
        _YEARS,
        _SEASONS_OF_THE_YEAR,
        _FESTIVALS,
        _AMOUNTS,
        _VAGUE,
        _CONTEXT,
    ],
    ahead=(
        "(?<![主重只不需])要|打算|计划|准备|将|(?<![那这一开约机社体晚聚误唱])会(?![儿议])|想[去要吃看约请带在]|到时|提醒|叫我|@有[个场一]|别忘|"
        "(?<!还)记得|约了|约好|预[约定订计]|[定订]在|订了|安排|有空|有没有空|有时间|@见$|等到?@|快到?@|快到|马上|即将|"
        "就是|期待|截止|得去|再[说聊去]|(?<![对是过])吧$|@.{0,3}(?:怎么过|去哪儿?玩?好|能不能|可以)"
    ),
    behind=(
        "(?<![约订定忘好为算到@])了(?![解不])(?<!要.了)(?<!要..了)(?<!要...了)|(?<![不难么起])过(?![来去年节生得两几])|来着|"
        "那会|当时|还记得|记不记得|曾|已经|[说聊提讲问]的|@.{0,6}你说|@[那天]{0,2}我说"
    ),
    habit=(
        "(?:每|经常|常常|总是|通常|一般|平时|习惯|往往|喜欢|讨厌)[^的@]{0,8}@|"
        "@[我你他她们]{0,2}(?:经常|常常|总是|通常|一般|习惯|往往|老是|都会|都喜欢|喜欢)"
    ),
)
