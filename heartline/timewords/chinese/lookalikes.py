"""Sayings, names and titles that hold a time word and name no time."""

from heartline.timewords.rules import NOTHING, Table

_SAYINGS = (
    "明日黄花 明日复明日 今时今日 美好的明天 今日事今日毕 三月不知肉味 阳春三月 烟花三月 人间四月 七月流火 "
    "六月的天 寒冬腊月 十冬腊月 猴年马月"
)
_NAMES = (
    "今日头条 今日说法 今日关注 明日方舟 明日之星 明日之子 明日之后 明日香 今夜无眠 昨日重现 明天会更好 "
    "二月河 七月与安生 十月围城 十月革命 八月长安 十月稻田 周一围 周天成 周末情人 晚间新闻 午夜凶铃 "
    "昨夜星辰"
)
_PHRASES = f"{_SAYINGS} {_NAMES}".split()

_IN_MOST_TIMES = "今明昨天日周末月年一二三六七八十的会好"

LOOKALIKES = Table(
    (min(phrase, key=_IN_MOST_TIMES.__contains__) for phrase in _PHRASES), [("|".join(_PHRASES), NOTHING)]
)
TITLES = Table(
    "《部首本",
    [("《[^《》]{1,40}》", NOTHING), ("(?<=[看听唱读了过])[前后明昨今][天日]这[部首本]", NOTHING)],
    needs="《|这[部首本]",
)
