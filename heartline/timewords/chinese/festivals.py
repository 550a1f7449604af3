"""Holidays by name."""

from heartline.timewords import terms as t
from heartline.timewords.chinese.words import FRESH, steps_of
from heartline.timewords.holidays import easter, fixed, floating, lunar, solar_term
from heartline.timewords.rules import Table, chosen, each_of
from heartline.timewords.terms import Term

# Every name begins with a plain character, which lets one quick search rule them all out.
# Of two names that begin alike, the longer comes first.
_HOLIDAYS = {
    "情人节": fixed(2, 14),
    "三八妇女节|妇女节|三八节|三八(?<=年三八)|女神节": fixed(3, 8),
    "植树节": fixed(3, 12),
    "愚人节": fixed(4, 1),
    "五四青年节|青年节": fixed(5, 4),
    "六一儿童节|儿童节|六一": fixed(6, 1),
    "520(?=[那当]天)": fixed(5, 20),
    "建党节": fixed(7, 1),
    "建军节": fixed(8, 1),
    "教师节": fixed(9, 10),
    "万圣[节夜]": fixed(10, 31),
    "双十一|双11|光棍节": fixed(11, 11),
    "双十二|双12": fixed(12, 12),
    "平安夜|圣诞夜": fixed(12, 24),
    "圣诞|耶诞": fixed(12, 25),
    "跨年夜?(?![龄级度])": fixed(12, 31),
    "母亲节": floating(5, 2, 6),
    "父亲节": floating(6, 3, 6),
    "感恩节": floating(11, 4, 3),
    "黑色星期五(?<=年黑色星期五)|黑五(?![类花])": floating(11, 4, 3, 1),
    "复活节": easter(),
    "除夕夜?|大年三十|年三十|大年夜": lunar(1, 0),
    "元宵(?=[节那当夜晚]|(?<=年元宵))": lunar(1, 15),
    "龙抬头": lunar(2, 2),
    "七夕": lunar(7, 7),
    "中元节": lunar(7, 15),
    "重阳(?=[节那当]|(?<=年重阳))": lunar(9, 9),
    "腊八": lunar(0, 8),
    "小年夜?(?![轻纪龄糕])": lunar(0, 23),
    "立春": solar_term(3),
    "春分(?<!青春分)": solar_term(6),
    "立夏": solar_term(9),
    "夏至": solar_term(12),
    "立秋": solar_term(15),
    "秋分": solar_term(18),
    "立冬": solar_term(21),
    "冬至(?![少今于])": solar_term(24),
}
# Holidays with their usual number of days off
_BREAKS = {
    "元旦|新年(?:(?<=年新年)|(?<=年的新年)|(?=[那当]天))": (fixed(1, 1), 3),
    "五一劳动(?=节)|劳动(?=节)|五一(?!广场|路|大道|街|二)": (fixed(5, 1), 5),
    "十一国庆|国庆|十一(?=假期|小?长假|黄金周|期间|放假|那|的时候|[去回出我]|(?<=年十一)(?![月点]))": (
        fixed(10, 1),
        7,
    ),
    "春节|农历新年|过年(?<![去难错超]过年)(?![龄会纪])": (lunar(1, 1), 7),
    "端午": (lunar(5, 5), 3),
    "中秋": (lunar(8, 15), 3),
    "清明(?=[节那当假放小期回去我]|(?<=年清明))": (solar_term(7), 3),
}
_ALL = {names: (day, 1) for names, day in _HOLIDAYS.items()} | _BREAKS


def _holiday(step: str, *groups: str) -> Term:
    """国庆 is the week off, and 国庆节 or 国庆那天 the day itself. A short break has to be named."""
    *names, festival, setting = groups
    day, days_off = chosen(_ALL.values(), names)
    named = setting.endswith(("假", "假期", "周", "期间", "几天"))
    implied = days_off > 3 and not setting.endswith("天") and bool(setting or not festival)
    term = t.then(day, t.lasting("day", days_off)) if named or implied else day
    if not step:
        return term
    return t.neighbour(term, steps_of(step)) if steps_of(step) else t.current(term)


_HOLIDAY = (
    f"(?:([上下这])一?[个次])?{FRESH}(?<![李王刘陈杨赵吴孙郭])(?:{each_of(_ALL)})(节?)"
    "(?!节|快乐|安康|好$|是什么|月饼|联欢|老人|[树歌粥蒜档点十个岁])"
    "(假期|小?长假|黄金周|期间|放假|那会儿?|那几天|那阵子?|的时候|的?[那当这]一?天)?"
)
FESTIVALS = Table(
    "节旦五六庆十双夜诞年夕宵龙端秋阳腊清立春至八5",
    [(_HOLIDAY, _holiday)],
    needs="|".join(_ALL),
)
