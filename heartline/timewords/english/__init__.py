"""The English grammar. Its rules see lower case."""

from heartline.timewords.english.amounts import AMOUNTS, CALENDAR, STRETCHES, VAGUE
from heartline.timewords.english.context import CONTEXT
from heartline.timewords.english.dates import DATES, DAYS_OF_THE_MONTH
from heartline.timewords.english.days import CLOCK, NEAR_DAYS, PARTS_OF_A_DAY
from heartline.timewords.english.festivals import FESTIVALS
from heartline.timewords.english.weeks import DAYS_OF_THE_WEEK
from heartline.timewords.english.years import NUMERALS, SEASONS_OF_THE_YEAR, YEARS_IN_WORDS
from heartline.timewords.rules import Grammar

GRAMMAR = Grammar(
    [
        NEAR_DAYS,
        PARTS_OF_A_DAY,
        CLOCK,
        DAYS_OF_THE_WEEK,
        DAYS_OF_THE_MONTH,
        DATES,
        NUMERALS,
        YEARS_IN_WORDS,
        SEASONS_OF_THE_YEAR,
        FESTIVALS,
        CALENDAR,
        AMOUNTS,
        STRETCHES,
        VAGUE,
        CONTEXT,
    ],
    ahead=(
        r"\b(?:will|won't|shall|should|gonna|going to|wanna|(?:want|need|have|has) to|plan(?:s|ning)?|hope|"
        r"let'?s|remind|see you|can't wait|looking forward|excited for|wish me|how about|sound good|are you|"
        r"due|deadline|upcoming|coming|scheduled?|booked|free|available|ha(?:ve|s) (?:an?|my)|'ve got|"
        r"starts|begins|opens|closes|ends|expires|arrives|leaves?|i'd like|i need an?|forecast|"
        r"what's the weather|(?:i|we) (?:start|see|fly|move|meet)|(?:am|am i|is|are) \w+ing|"
        r"can (?:you|we|i) (?!remember|recall|tell)\w+)\b|"
        r"'ll\b|'(?:m|re) (?:\w+ing|off|away)\b|\b(?:by|until|till|is|are) (?:on |in |(?:the )?end of )?@|"
        r"^(?:\w+, )?(?:please |help me )?"
        r"(?:book|set|add|cancel|arrange|reserve|meet|call me|wake me|find (?:a|some|us|time))\b|"
        r"\b(?:could|would) (?:you|we) (?!remember|recall|tell|remind)\w"
    ),
    behind=(
        r"\b(?:did|didn't|was|wasn't|were|had|been|haven't|(?<!'ve )got|remember (?:what|when|how)|i read|"
        r"went|saw|said|told|came|took|made|met|ate|bought|left|ran|felt|gave|won(?!')|lost|spent|wrote|"
        r"drove|flew|slept|broke|built)\b|"
        # "Walked" is past, but "I'm excited" is not.
        r"\b(?=\w{2,20}ed\b)(?<!be |'m |am |is |'s )(?<!'re |are |ing )(?!\w*eed\b|scheduled|booked|planned)"
    ),
    habit=(
        r"\b(?:every|usually|always|often|normally|typically|generally|sometimes|daily|weekly|favou?rite|"
        r"(?:week|mon|tues|wednes|thurs|fri|satur|sun)days)\b|\bi (?:love|hate|like) (?:the |in )?@"
    ),
)
