"""Words that change their neighbours."""

from heartline.timewords import terms as t
from heartline.timewords.chinese.words import WEEK
from heartline.timewords.rules import NOTHING, Table

CONTEXT = Table(
    "每逢天年月今这此现周",
    [
        ("每逢?隔?到?一?[个次]?|逢|年年", t.habit()),
        (f"每一?个?{WEEK}[一二三四五六日天末]?", t.habit("week")),
        ("每一?个?月", t.habit("month")),
        ("每一?年", t.habit()),
        ("每一?[天日晚早]|天天", t.habit("day")),
        ("现在", t.NOW),
        (
            "(?:(?<=[年月周期拜前后]的)|(?<=[去前明后]年)|(?<=个月))"
            "(?:今[天日]|这一?天|这个?时候|这会儿?|此时)",
            t.THIS_DAY,
        ),
        (
            "[马路网身手脸床桌街山楼车线加赶碰遇爱世会]上(?=[周月])(?<![加会]上(?=周[一二三四五六]))|"
            "(?<![周期拜])一下(?=[周月])|[剩留私楼手]下(?=[周月])",
            NOTHING,
        ),
        ("[基根日原剧课成版]本(?=[周月年])|[这那一几两]本(?=[周月年][刊报历鉴记])", NOTHING),
    ],
    needs="[每逢现]|天天|年年|[上下本][周月年]|[的年月][今这此]",
)
