"""The Chinese grammar. Its rules see simplified characters, and ASCII digits and punctuation."""

from heartline.timewords import digits
from heartline.timewords import terms as t
from heartline.timewords.holidays import QINGMING, WINTER_SOLSTICE, easter, fixed, floating, lunar
from heartline.timewords.holidays import lunar_month, solar_term
from heartline.timewords.periods import Unit
from heartline.timewords.rules import NOTHING, Grammar, Meaning, Table, Terms, any_of
from heartline.timewords.terms import Term

_DIGITS = dict(zip("零一二三四五六七八九〇两俩", [*range(10), 0, 2, 2], strict=True))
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
_OFFSETS = {"前": -2, "昨": -1, "去": -1, "旧": -1, "今": 0, "本": 0, "明": 1, "来": 1, "后": 2}
_DAYPARTS = {
    "凌晨|半夜|后半夜": t.SMALL_HOURS,
    "早上|早晨|清晨|清早|一大早|大清早|上午|一早": t.MORNING,
    "中午|正午|晌午": t.NOON,
    "下午|午后": t.AFTERNOON,
    "傍晚|黄昏": t.DUSK,
    "晚上|晚间|夜里|夜间|夜晚|深夜|午夜": t.NIGHT,
    "白天": t.daypart(6, 18),
}
_SEASONS = {"春": t.SPRING, "夏": t.SUMMER, "秋": t.AUTUMN, "冬": t.WINTER}
_THIRDS = {"初": 0, "头": 0, "上": 0, "中": 1, "底": 2, "末": 2, "尾": 2, "终": 2, "下": 2}
# Each holiday's own day, and its days off where it has more.
_HOLIDAYS: dict[str, tuple[Term, Term | None]] = {
    "元旦": (fixed(1, 1), fixed(1, 1, 3)),
    "情人节": (fixed(2, 14), None),
    "(?:三八)?妇女节|三八节|女神节": (fixed(3, 8), None),
    "植树节": (fixed(3, 12), None),
    "愚人节": (fixed(4, 1), None),
    "(?:五一)?劳动节|五一": (fixed(5, 1), fixed(5, 1, 5)),
    "(?:五四)?青年节": (fixed(5, 4), None),
    "(?:六一)?儿童节|六一": (fixed(6, 1), None),
    "建党节": (fixed(7, 1), None),
    "建军节": (fixed(8, 1), None),
    "教师节": (fixed(9, 10), None),
    "(?:十一)?国庆|十一(?=假期|长假|小长假|黄金周|期间|放假|那|的时候|去|回|出)": (
        fixed(10, 1),
        fixed(10, 1, 7),
    ),
    "万圣[节夜]": (fixed(10, 31), None),
    "双十一|双11|光棍节": (fixed(11, 11), None),
    "双十二|双12": (fixed(12, 12), None),
    "平安夜|圣诞夜": (fixed(12, 24), None),
    "圣诞|耶诞": (fixed(12, 25), None),
    "跨年夜?": (fixed(12, 31), None),
    "母亲节": (floating(5, 2, 6), None),
    "父亲节": (floating(6, 3, 6), None),
    "感恩节": (floating(11, 4, 3), None),
    "复活节": (easter(), None),
    "除夕夜?|大年三十|年三十|大年夜": (lunar(1, 0), None),
    "春节|农历新年|过年": (lunar(1, 1), lunar(1, 1, 7)),
    "元宵节|元宵(?=那|当|夜|晚)": (lunar(1, 15), None),
    "龙抬头": (lunar(2, 2), None),
    "端午": (lunar(5, 5), lunar(5, 5, 3)),
    "七夕": (lunar(7, 7), None),
    "中元节": (lunar(7, 15), None),
    "中秋": (lunar(8, 15), lunar(8, 15, 3)),
    "重阳": (lunar(9, 9), None),
    "腊八": (lunar(12, 8), None),
    "小年夜?(?![轻纪龄])": (lunar(12, 23), None),
    "清明": (solar_term(QINGMING), solar_term(QINGMING, 3)),
    "立春": (solar_term(QINGMING - 4), None),
    "春分": (solar_term(QINGMING - 1), None),
    "立夏": (solar_term(QINGMING + 2), None),
    "夏至": (solar_term(QINGMING + 5), None),
    "立秋": (solar_term(QINGMING + 8), None),
    "秋分": (solar_term(QINGMING + 11), None),
    "立冬": (solar_term(QINGMING + 14), None),
    "冬至": (solar_term(WINTER_SOLSTICE), None),
}

_NUMERAL = "零〇一二两三四五六七八九十百千"
_FRESH = rf"(?<![\d.{_NUMERAL}第])"  # a number starts here
_COUNT = rf"(?:\d{{1,4}}(?:\.5)?|[{_NUMERAL}俩]{{1,7}})"
_SMALL = r"(?:\d\d?|[二三四五]?十[一二三四五六七八九]?|廿[一二三四五六七八九]?|零?[一二两三四五六七八九]|零)"
_MONTH = rf"(?:{digits.MONTH}|十[一二]?|[一二三四五六七八九])"
_UNIT = any_of(_UNITS)
_AMOUNT = rf"({_COUNT}|半|好?十?几十?|数) ?((?:[个多来半几] ?){{0,3}})({_UNIT})([半多]?)"
_WEEK = "(?:周|星期|礼拜)"
_STEP = "(上{1,4}|下{1,4}|这|本)一?个?"
# 上周一起去 and 这周三次 name no weekday.
_WEEKDAY = (
    "(一(?!起(?![床来得晚])|直|共|整[周个]|[定般样切些下]$|[点天周口堆])|[二三四五六1-7]|日(?![子程记常])|天(?![气天]))"
    r"(?![个次遍趟节顿\d]|[号点月](?![菜餐了的外]))"
)
_TO = " ?[-~到至] ?"
_NOT_A_DATE = "(?![线楼院馆门厅房床桌位机车球码字色店电选技口窗站厂坑文风病包箱柜]|[男女]?嘉宾|教[室学]|航站|公路|地铁|宿舍|元素|会议室)"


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


def _amount(count: str, between: str, unit: str, after: str) -> tuple[Unit, float, float]:
    """The unit, and the least and the most of it that the words can mean."""
    half = 0.5 if "半" in between + after or count == "半" or count.endswith(".5") else 0
    if "几" in count or count == "数":
        least, most = (20, 90) if count.endswith("十") else (11, 19) if "十" in count else (2, 7)
    elif len(count) == 2 and set(count) <= _DIGITS.keys():  # 两三天
        least, most = sorted(_DIGITS[character] for character in count)
    else:
        least = most = 0 if count == "半" else _number(count.removesuffix(".5"))
        if set(between + after) & set("多来几"):
            most += 9 if least and least % 10 == 0 else 1
    return _UNITS[unit], least + half, most + half


def _away(count: str, between: str, unit_word: str, after: str, side: str, today: str) -> Terms:
    if unit_word == "月" and "个" not in between and count not in ("半", "俩", "两", "数"):
        return t.month(_number(count)) if count[0] not in "几好十" or "几" not in count else NOTHING  # 五月前
    unit, least, most = _amount(count, between, unit_word, after)
    if unit == "year" and count.isdigit() and least >= 1900:  # 2020年以前
        return t.year(int(least))
    if unit_word == "日" and count.isdigit() and least > 9:  # 15日前
        return t.day(int(least))
    sign = -1 if side == "前" else 1
    if least != most:
        return t.vague(unit, sign * most, sign * least)
    return (t.same_day if today else t.away)(unit, sign * least)


def _stretch(sign: int, *amount: str) -> Term:
    unit, least, most = _amount(*amount)
    return (t.stretch if least == most else t.vague)(unit, sign * most)


def _offset(greats: str, word: str) -> int:
    """Each 大 in 大前天 goes one further."""
    offset = _OFFSETS[word]
    return offset + len(greats) * (offset // 2 if abs(offset) == 2 else 0)


def _steps(word: str) -> int:
    return word.count("下") - word.count("上")


def _weekday(word: str) -> Term:
    return t.weekday(6 if word in "日天" else _number(word) - 1)


def _ordinal(word: str) -> int:
    return -1 if word == "最后一" else 1 if word == "头一" else _number(word[1:])


def _clock(hour: str, rest: str = "", minute: str = "") -> Term:
    minutes = {"半": 30, "一刻": 15, "三刻": 45}.get(rest) or (_number(minute) if minute else 0)
    return t.clock(_number(hour), minutes)


def _lunar_date(month: str, day: str) -> Term:
    number = {"正": 1, "冬": 11, "腊": 12}.get(month) or _number(month)
    if not day:
        return lunar_month(number)
    if (number, _number(day)) == (12, 30):  # the year's last night, however long the month
        return lunar(1, 0)
    return lunar(number, _number(day))


def _holiday(day: Term, days_off: Term | None) -> Meaning:
    def meaning(step: str, off: str) -> Term:
        term = days_off if off and days_off else day
        if not step:
            return term
        return t.neighbour(term, _steps(step)) if _steps(step) else t.current(term)

    return meaning


_DAYS = Table(
    "前昨今明后",
    {
        "(大{0,3})([前昨今明后])(?:天|(?<![前后])日|儿个?)": lambda greats, word: t.relative(
            "day", _offset(greats, word)
        ),
        "前日|昨个": lambda: t.relative("day", -2),
        "(大?)([前昨今明后])(?:晚上?|夜里?|宵)": lambda greats, word: [
            t.relative("day", _offset(greats, word)),
            t.NIGHT,
        ],
        "([昨今明])(?:早上?|晨)": lambda word: [t.relative("day", _OFFSETS[word]), t.MORNING],
        "今明两?天": t.stretch("day", 0, 1),
        "明后两?天": t.stretch("day", 1, 2),
        "昨今两天": t.stretch("day", -1),
        "[如至而当]今|[之以目从提眼面跟空生向往先]前|[然之以最随落今往此过背]后|[说证聪表发文声透光黎]明": NOTHING,
        "今日头条|明日方舟|明日之[星子后]|今日说法|今夜无眠|明日黄花|昨日重现|明天会更好": NOTHING,
        "后天(?=的?(?:努力|培养|形成|养成|习得|因素|环境|教育|性|学习|训练|造成|练))|先天.{0,4}后天": NOTHING,
    },
)

_WEEKS = Table(
    "周期拜",
    {
        f"{_STEP}{_WEEK}": lambda step: t.relative("week", _steps(step)),
        f"{_STEP}{_WEEK}{_WEEKDAY}": lambda step, day: [t.relative("week", _steps(step)), _weekday(day)],
        f"{_STEP}{_WEEK}(?:末|六日|六周日)": lambda step: [t.relative("week", _steps(step)), t.WEEKEND],
        f"{_WEEK}([一二三四五六日天1-7])(?![次遍趟])": _weekday,
        f"{_WEEK}(?:末|六日)(?!愉快|快乐)": t.WEEKEND,
        f"(?<=[周期拜][一二三四五六][、和到至~-])([一二三四五六日])(?![个点次号月起直些])": _weekday,
        f"(第{_SMALL}|最后一|头一)个?{_WEEK}": lambda nth: t.nth("week", _ordinal(nth)),
        f"(第{_SMALL}|最后一|头一)个{_WEEK}([一二三四五六日天末])": lambda nth, day: (
            t.nth_weekday(_ordinal(nth), 5, 2)
            if day == "末"
            else t.nth_weekday(_ordinal(nth), "一二三四五六日".index(day.replace("天", "日")))
        ),
        f"那个?一?{_WEEK}(?![末一二三四五六日天])": t.enclosing("week"),
        "(?<=[周期拜])初": t.part(0),
        f"{_FRESH}{_COUNT}个?{_WEEK}|[上下这本]周[围边期岁到全转]|黑色星期五": NOTHING,
    },
)

_MONTHS = Table(
    "月旬",
    {
        f"{_STEP}月份?(?![亮饼光球子台])": lambda step: t.relative("month", _steps(step)),
        f"{_STEP}月的?(?:今天|这一?天)": lambda step: t.same_day("month", _steps(step)),
        f"{_FRESH}({_MONTH}|元) ?月份?(?![亮饼光球子薪]|天(?!气))": lambda n: t.month(
            1 if n == "元" else _number(n)
        ),
        f"{_FRESH}({_MONTH}){_TO}({_MONTH}) ?月份?": lambda a, b: t.through(
            t.month(_number(a)), t.month(_number(b))
        ),
        "([一二三四五六七八九])([二三四五六七八九])月份?": lambda a, b: t.through(
            t.month(_number(a)), t.month(_number(b))
        ),
        f"{_FRESH}({_MONTH})(?=[、和]{_MONTH}月)": lambda n: t.month(_number(n)),
        rf"(?<=月) ?({_SMALL})(?![\d{_NUMERAL}个次天周点岁人块元万年月斤件本场度%.:多几起直共些定般样])": lambda n: (
            t.weak(t.day(_number(n))) if n not in "一两" else NOTHING
        ),
        "月([初头中底末尾])(?!旬)": lambda third: t.part(_THIRDS[third], "month"),
        "(?<=[月份])([初中底末尾])(?![国午奖学考文秋])": lambda third: t.part(_THIRDS[third]),
        "([上中下])旬": lambda third: t.part(_THIRDS[third], "month"),
        "([上下前后])半个?月": lambda which: t.half(which in "下后", "month"),
        f"(?:[农阴旧]历)({_MONTH}|[正冬腊])月(?:初?({_SMALL})[日号]?)?": _lunar_date,
        f"([正腊冬])月(?:初?({_SMALL})[日号]?)?": _lunar_date,
        f"({_MONTH})月初([一二三四五六七八九十])(?![个天次号日])": _lunar_date,
        "(八)月(十五)(?![号日])": _lunar_date,
        f"{_FRESH}(?:{_COUNT}|几)个[多半]?月": NOTHING,
    },
)

_DATES = Table(
    "号日",
    {
        f"{_FRESH}({_SMALL}) ?号{_NOT_A_DATE}": lambda n: t.day(_number(n)),
        f"{_FRESH}({_SMALL}) ?日(?![游元语本内])": lambda n: t.weak(t.day(_number(n)), not n.isdigit()),
        f"(?<=月) ?({_SMALL}) ?[号日]": lambda n: t.day(_number(n)),
        f"{_FRESH}({_SMALL}){_TO}({_SMALL}) ?[号日]": lambda a, b: t.through(
            t.day(_number(a)), t.day(_number(b))
        ),
        f"{_FRESH}({_SMALL})(?=[、和]{_SMALL}[号日、])": lambda n: t.weak(t.day(_number(n))),
        rf"{_FRESH}({digits.MONTH})[./]({digits.DAY})[号日]": digits.month_and_day,
        rf"(?:[路街巷弄道穿]|[选排编]的?是?|球衣是?){_COUNT}号": NOTHING,
    },
)

_YEARS = Table(
    "年",
    {
        "(大{0,2})([前去今明后本])年(?![级龄纪轻糕会货薪]度?)度?": lambda greats, word: t.relative(
            "year", _offset(greats, word)
        ),
        "(上一|下一|这一)个?年度?": lambda step: t.relative("year", _steps(step)),
        "(大?)([前去明后])年的?(?:今天|今日|这一?天)": lambda greats, word: t.same_day(
            "year", _offset(greats, word)
        ),
        "(大?)([前去明后])年的?(?:这个?时候|这会儿?|此时|同期)": lambda greats, word: t.same_day(
            "year", _offset(greats, word)
        ),
        f"{_FRESH}({digits.YEAR}|[一二][九零〇][零〇一二三四五六七八九]{{2}}) ?年(?!历史|的历史)": lambda n: (
            t.year(_number(n))
        ),
        f"{_FRESH}({digits.YEAR}){_TO}({digits.YEAR}) ?年": lambda a, b: t.through(
            t.year(int(a)), t.year(int(b))
        ),
        # 23年 is a length of time unless a month follows.
        rf"{_FRESH}(\d\d|[零〇一二八九][零〇一二三四五六七八九])年": lambda n: t.weak(
            t.year(_number(n)), not (n[0] in "0零〇" or 80 < _number(n) < 99)
        ),
        "年([初中底末尾终])(?![奖考学国])": lambda third: t.part(_THIRDS[third], "year"),
        "(?<=年)([初中底末尾])(?![奖考学国秋午一二三])": lambda third: t.part(_THIRDS[third]),
        "([上下])半年": lambda which: t.half(which == "下", "year"),
        "(?:大年|(?<=[春过][节年]))初([一二三四五六七八九十])": lambda n: lunar(1, _number(n)),
        "年初([一二三四五六七八九])(?![个直起月])": lambda n: lunar(1, _number(n)),
        "[过失回出进]去年|[少青中老童成当晚幼]年": NOTHING,
    },
)

_PARTS_OF_A_YEAR = Table(
    "春夏秋冬季暑寒",
    {
        "([春夏秋冬])[天季]": lambda name: _SEASONS[name],
        "(?<=年)([春夏秋冬])(?![节至分])": lambda name: t.weak(_SEASONS[name]),
        "(?:今年的?|这个)([春夏秋冬])[天季]": lambda name: t.current(_SEASONS[name]),
        "([上下])一?个([春夏秋冬])[天季]": lambda step, name: t.neighbour(_SEASONS[name], _steps(step)),
        "暑假": t.months(7, 2),
        "寒假": t.months(1, 2),
        f"{_STEP}季度": lambda step: t.relative("quarter", _steps(step)),
        "第?([一二三四1-4])季度": lambda n: t.months(3 * _number(n) - 2, 3),
    },
)

_AMOUNTS = Table(
    "前后来近去这内",
    {
        f"{_FRESH}{_AMOUNT}[之以]?([前后])(的?今天|的这一?天)?": _away,
        f"(?:再过|(?<![不去经度难超错走来])过){_AMOUNT}": lambda *amount: _away(*amount, "后", ""),
        f"(?:最近|过去|近|这|(?<![提之以目])前)的?这?{_AMOUNT}(?:以?来|[之以]?内)?": lambda *amount: _stretch(
            -1, *amount
        ),
        f"{_FRESH}{_AMOUNT}以?来(?![了得一回着])": lambda *amount: _stretch(-1, *amount),
        f"(?:未来|接下来|今后|往后|之后|以后)的?这?{_AMOUNT}": lambda *amount: _stretch(1, *amount),
        f"([前后])的?({_COUNT})天(?<=[前后].天)(?#near)": lambda side, n: (
            t.shift("day", _number(n) * (-1 if side == "前" else 1))
            if n == "一"
            else _stretch(-1, n, "", "天", "")
        ),
        "以来|至今|到目前为止|到现在为止": t.SINCE,
        "前夕": t.shift("day", -1),
    },
)

_VAGUE = Table(
    "前近久刚阵段些几两",
    {
        "最近(?!的[一那]?[家个条]?(?:[地医超车厕药路距]|银行|便利))|近来|近期|近日|这些[天日]子?|这一?阵子?|这段(?:时间|日子)": t.vague(
            "day", -14
        ),
        "前一?阵[子儿]?|前一?段(?:时间|日子)|前些(?:时候|日子)|前不久|不久[之以]?前": t.vague("day", -45, -3),
        "前[几两些]天|前几日": t.vague("day", -7, -1),
        "这[两几]天": t.vague("day", -3),
        "[好很许]久[之以]?前|老早以前": t.vague("year", -10, -0.25),
        "[好很许]?多年[之以]?前|前[些几]年|早些?年": t.vague("year", -10, -2),
        "刚才|方才|刚刚(?!好)": t.vague("hour", -1),
        "过[两几些]天|过一?阵子|过一?段时间": t.vague("day", 1, 14),
        "离.{0,6}最近": NOTHING,
    },
)

_TIMES_OF_DAY = Table(
    "晨夜早午晚昏白",
    {f"(?:{words})(?!好[!,。~呀啊]|好$|茶|饭|觉)": term for words, term in _DAYPARTS.items()}
    | {f"(?:{_COUNT}|半|整整?一?)个?(?:晚上|上午|下午|早上)(?<!周..)|白天鹅": NOTHING},
)

_CLOCK = Table(
    "点时",
    {
        rf"{_FRESH}(?!一点)({_SMALL}) ?点(?:钟|整|(半|一刻|三刻)|({_SMALL})(?:分|(?<![点零][一二两三四五六七八九\d])))?": _clock,
        rf"{_FRESH}(一)点(?:钟|整|(半(?!点)|一刻|三刻)|({_SMALL})分)": _clock,
        "(?<=[晨午夜上晚到至])(一)点(?![点儿]|.{0,4}[都也][不没])": lambda hour: t.weak(_clock(hour)),
        rf"{_FRESH}({_SMALL})时(?:()({_SMALL})分)?": lambda *time: t.weak(_clock(*time)),
        rf"{_FRESH}({_SMALL}){_TO}({_SMALL})点": lambda a, b: t.through(_clock(a), _clock(b)),
        "[一两三四五六七八九][两三四五六七八九]点": lambda: NOTHING,
        rf"(?:[这那有]|以下|如下|提|出){_SMALL}点(?![钟半])": NOTHING,
        rf"{_SMALL}点(?:[一二三四五六七八九\d](?![十刻分\d点个起直])|建议|意见|要求|原因|理由|想法|看法|水|一线|区别|不同|问题|好处|经验|伤害|体会|感受|共识|式|之间)": NOTHING,
    },
)

_OTHERS = Table(
    "每天年现第最",
    {
        f"(?:每逢?隔?到?一?个?|逢)(?:{_WEEK}[一二三四五六日天末]?|天|日|晚|早|月|年|(?=.))|天天|年年": t.HABIT,
        "现在": t.NOW,
        f"(第{_SMALL}|最后一|头一)天": lambda nth: t.nth("day", _ordinal(nth)),
    },
)

_FESTIVALS = Table(
    "节旦五六庆十圣双夜诞年夕宵龙端秋阳腊明立分至",
    {
        rf"(?:([上下这])一?[个次])?{_FRESH}(?:{names})节?(?!快乐|[树歌粥档]|老人|上河图|[点十个岁]|礼物)"
        "(假期|小?长假|黄金周|期间|放假|那会儿?|那几天|那阵子?|的时候)?": _holiday(*terms)
        for names, terms in _HOLIDAYS.items()
    },
)

GRAMMAR = Grammar(
    [_DAYS, _WEEKS, _MONTHS, _DATES, _YEARS, _PARTS_OF_A_YEAR, _VAGUE, _AMOUNTS]
    + [_TIMES_OF_DAY, _CLOCK, _OTHERS, _FESTIVALS],
    ahead=(
        "(?<![主重只不需])要|打算|计划|准备|将|(?<![那这一开约机社体晚聚误])会(?![儿议])|想[去要吃看约请带]|到时|提醒|别忘|(?<!还)记得|"
        "约了|约好|预[约定订计]|[定订]在|订了|安排|一起.{0,8}吧|有空|有没有空|@见|等到?@|快到|马上|即将|就是|期待|截止|得去|再[说聊去]|吧$"
    ),
    behind="(?<![约订定忘好为算到])了(?![解不])|(?<![不难])过(?![来去年节生得两几])|来着|那天|那会|当时|还记得|记不记得|曾经?|已经|@.{0,3}[说聊提]",
    habit="每|经常|常常|总是|通常|一般|平时|习惯|往往|老是|喜欢|都(?:会|要|是)",
)
