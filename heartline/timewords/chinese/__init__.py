"""The Chinese grammar. Its rules see simplified characters, and ASCII digits and punctuation."""

from heartline.timewords.chinese.amounts import AMOUNTS, COMPOUNDS, DURATIONS, EDGES, STEPS, VAGUE
from heartline.timewords.chinese.context import CONTEXT
from heartline.timewords.chinese.dates import DATES, MONTHS, PARTS_OF_MONTHS, SHORT_DATES
from heartline.timewords.chinese.days import CLOCK, DAYS, FORMAL_DAYS, TIMES_OF_DAY
from heartline.timewords.chinese.festivals import FESTIVALS
from heartline.timewords.chinese.lookalikes import LOOKALIKES, TITLES
from heartline.timewords.chinese.weeks import RARER_WEEKS, WEEKS
from heartline.timewords.chinese.years import CENTURIES, SEASONS_OF_THE_YEAR, YEARS
from heartline.timewords.rules import Grammar

GRAMMAR = Grammar(
    [
        DAYS,
        FORMAL_DAYS,
        TIMES_OF_DAY,
        CLOCK,
        WEEKS,
        RARER_WEEKS,
        MONTHS,
        PARTS_OF_MONTHS,
        DATES,
        SHORT_DATES,
        YEARS,
        CENTURIES,
        SEASONS_OF_THE_YEAR,
        FESTIVALS,
        EDGES,
        AMOUNTS,
        COMPOUNDS,
        DURATIONS,
        STEPS,
        VAGUE,
        CONTEXT,
        LOOKALIKES,
        TITLES,
    ],
    ahead=(
        "(?<![主重只不需])要|(?<![那这一开约机社体晚聚误唱])会(?![儿议])|将|打算|计划|准备|安排|期待|截止|"
        "想[去要吃看约请带在]|得[去交上做考开加]|再[说聊去]|约[了好]|预[约定订计]|[定订]在|订了|@有[个场一]|"
        "提醒|叫我|别忘|(?<!还)记得|到时|快到|马上|就是|等到?@|快@|@见$|"
        "有空|有时间|好不好|一起去|(?<![对是过])吧$|@.{0,3}(?:怎么过|去哪儿?玩?好|能不能|可以)"
    ),
    behind=(
        "(?<![约订定忘好为算到@])了(?![解不])(?<!要.了)(?<!要..了)(?<!要...了)|"
        "(?<![不难么起])过(?![来去年节生得两几])|来着|曾|已经|那会|当时|还记得|记不记得|为什么|为啥|"
        "[说聊提讲问]的|@.{0,3}说好|@.{0,6}你说|@[那天]{0,2}我说"
    ),
    habit=(
        "(?:每|经常|常常|总是|通常|一般|平时|习惯|往往|喜欢|讨厌)[^的@]{0,8}@|"
        "@[我你他她们]{0,2}(?:经常|常常|总是|通常|一般|习惯|往往|老是|都会|都喜欢|喜欢)|"
        "@(?:是.{0,6}(?:传统|节日)|.{0,2}是什么意思|用.{1,3}怎么[说写]|的?(?:由来|来历|起源|英文)|(?:有什么|有哪些|的)习俗)"
    ),
)
