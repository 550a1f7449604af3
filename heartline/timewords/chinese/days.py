"""Near days, parts of a day and clock times."""

from heartline.timewords import terms as t
from heartline.timewords.chinese.words import FRESH, NUMERAL, SMALL, TO, number_of, offset_of
from heartline.timewords.rules import HAN, NOTHING, Table
from heartline.timewords.terms import Term

_DAYPARTS = {
    "凌晨": t.SMALL_HOURS,
    "一?大清?早上?|早上|早晨|上午": t.MORNING,
    "中午": t.NOON,
    "下午": t.AFTERNOON,
    "傍晚": t.DUSK,
    "晚上": t.NIGHT,
}
_AN_HOUR = r"(?:\d\d?|[五六七八九十])[点:]"
# These set a scene as often as they name a time.
_SCENES = {
    "后?半夜": t.SMALL_HOURS,
    f"清[晨早]|早间|一早|(?<=[号日一二三四五六])早(?![点了一就安饭餐])|早(?={_AN_HOUR})": t.MORNING,
    "[正晌]午": t.NOON,
    "午后": t.AFTERNOON,
    "黄昏": t.DUSK,
    f"晚间|夜[里间晚]|[深午]夜|(?<=[号日一二三四五六那当])晚(?![点了一会安饭餐])|晚(?={_AN_HOUR})": t.NIGHT,
    "白天": t.daypart(6, 18),
}


def _near_day(greats: str, word: str) -> Term:
    return t.relative("day", offset_of(greats, word))


DAYS = Table(
    "前昨今明后",
    [
        ("(大{0,3})([前昨今明后])(?:天|儿个?|(?<=[昨今明])个儿)", _near_day),
        ("(大?)([前昨今明后])日(?![子本记期常程])", _near_day),
        ("(大?)([前昨今明后])(?:晚上?|(?<![前后])夜里?)", lambda *day: [_near_day(*day), t.NIGHT]),
        ("()([昨今明])(?:早上?|晨)", lambda *day: [_near_day(*day), t.MORNING]),
        ("今明两天", t.stretch("day", 0, 1)),
        ("明后两?天", t.stretch("day", 1, 2)),
        ("昨今两天", t.stretch("day", -1)),
        # The first character ends another word, or the last begins one.
        (
            "(?<![比例假不])如今|[之以目提眼面山门窗床胸身桌台楼车村课饭睡考赛婚事产向往先当]前|"
            "从前(?=天天|年年|[日晚儿])",
            NOTHING,
        ),
        (
            "[然之以最随落今往此背饭课身门婚事产术赛酒雨幕售午先]后|(?<![不难])过后|[证聪文透光黎小]明",
            NOTHING,
        ),
        (
            "[前后]天(?:桥|空|使|堂|花板|鹅|线|台)|[前后]儿[子童]|[前后]晚[饭餐会]|明天[赋使]|(?<![出头沙])发明|[前后明]天气(?![温氛色死得])",
            NOTHING,
        ),
        (
            "后天(?=的?(?:努力|培养|形成|养成|习得|因素|环境|教育|性|造成|练[出成]))|"
            "先天.{0,6}后天|(?<=是)后天的",
            NOTHING,
        ),
    ],
)
FORMAL_DAYS = Table(
    "次翌本",
    [
        ("(?<![一二两三几每这那上下多])[次翌]日", t.adjacent_day(1)),
        ("(?<![日基根剧课书这那一几记])本日(?![子本记期常程历语])", t.relative("day", 0)),
    ],
)
_NOT_IN_GENERAL = f"(?!好(?:(?!{HAN})|[呀啊哇])|茶|场|型|睡不着|起不来|不[要能该])"
TIMES_OF_DAY = Table(
    "晨夜早午晚昏白",
    [
        *((words, t.weak(term)) for words, term in (_DAYPARTS | _SCENES).items()),
        *((f"(?:{words}){_NOT_IN_GENERAL}", term) for words, term in _DAYPARTS.items()),
        ("[一整半两几个]个?(?:[晚早]上|[上下]午)", NOTHING),
    ],
)


def _clock(hour: str, fraction: str = "", minute: str = "") -> Term:
    return t.clock(
        number_of(hour), {"半": 30, "一刻": 15, "三刻": 45}.get(fraction) or number_of(minute or "0")
    )


CLOCK = Table(
    "点时",
    [
        # 两点 and 三点 are as often points in an argument, and 一点 is nearly always "a little".
        (f"{FRESH}(?!一点)({SMALL}) ?点", lambda hour: t.weak(_clock(hour))),
        ("(?<=[晨午夜上晚到至])(一)点(?![点儿]|.{0,4}[都也][不没])", lambda hour: t.weak(_clock(hour))),
        (f"{FRESH}(?![一两三四]点)({SMALL}) ?点", _clock),
        ("(?:(?<=夜)|(?<=夜里))([两三四])点", _clock),
        (f"{FRESH}([两三四])点(?=多|左右|的时候|[才就起睡醒见到开去出]|[上下]班)", _clock),
        (
            rf"{FRESH}({SMALL}) ?点(?:钟|整|(半(?!点)|一刻|三刻)|({SMALL})(?:分|(?<=[^点][\d{NUMERAL}])))",
            _clock,
        ),
        (
            f"差({SMALL})分({SMALL})点",
            lambda short, hour: t.clock(number_of(hour) - 1, 60 - number_of(short)),
        ),
        (f"{FRESH}({SMALL})时(?:()({SMALL})分)?", lambda *time: t.weak(_clock(*time))),
        (f"{FRESH}({SMALL}){TO}({SMALL})点", lambda a, b: t.through(_clock(a), _clock(b))),
        ("([五六七八])([六七八九])点", lambda a, b: t.through(_clock(a), _clock(b))),
        ("1点点?[都也][不没]", NOTHING),
        (f"(?:[打得考评给]了?|评分是?){SMALL}点{SMALL}分", NOTHING),
        (
            f"(?:[这那有提涨跌剩加扣]|[涨跌掉加扣]了|以下|如下|[提指]出|(?:总结|列举?|归纳|写)了){SMALL}点(?![钟半多的])",
            NOTHING,
        ),
        (
            rf"{SMALL}点(?:[二三四五六七八九\d](?![十刻分\d点个])|建议|意见|要求|原因|理由|"
            rf"想法|看法|水|一线|区别|问题|经验|伤害|体力|档|零$)",
            NOTHING,
        ),
    ],
)
