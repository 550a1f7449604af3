"""Holidays by name."""

from heartline.timewords import terms as t
from heartline.timewords.english.words import STEP, not_after_word, stepped, table
from heartline.timewords.holidays import easter, fixed, floating, lunar
from heartline.timewords.rules import chosen, each_of
from heartline.timewords.terms import Term

# Of two names that begin alike, the longer comes first.
_HOLIDAYS = {
    "new year'?s? eve|nye": fixed(12, 31),
    "new year'?s?(?: day)?(?! resolution)": fixed(1, 1),
    "groundhog day(?= \\d)": fixed(2, 2),
    "valentine'?s(?: day)?|valentine day": fixed(2, 14),
    "(?:st\\.?|saint) (?:patrick|paddy)'?s?(?: day)?": fixed(3, 17),
    "(?:international )?women'?s day": fixed(3, 8),
    "april fool'?s?'?(?: day)?": fixed(4, 1),
    "earth day": fixed(4, 22),
    "may day|international (?:worker'?s'?|labou?r) day": fixed(5, 1),
    "cinco de mayo": fixed(5, 5),
    "(?:international )?children'?s day": fixed(6, 1),
    "(?:world )?environment day": fixed(6, 5),
    "flag day": fixed(6, 14),
    "juneteenth": fixed(6, 19),
    "canada day": fixed(7, 1),
    "independence day": fixed(7, 4),
    "bastille day": fixed(7, 14),
    "halloween": fixed(10, 31),
    "all saint'?s'? day": fixed(11, 1),
    "all soul'?s'? day": fixed(11, 2),
    "bonfire night|guy fawkes (?:night|day)": fixed(11, 5),
    "(?:veteran'?s'?|remembrance) day": fixed(11, 11),
    "(?:christmas|xmas) eve": fixed(12, 24),
    "(?:christmas|xmas)(?: day)?": fixed(12, 25),
    "boxing day": fixed(12, 26),
    "(?:mlk|martin luther king)(?: jr\\.?)? day": floating(1, 3, 0),
    "president'?s'? day": floating(2, 3, 0),
    "arbor day": floating(5, 0, 4),
    "mother'?s'? day": floating(5, 2, 6),
    "memorial day weekend": floating(6, 0, 0, -2, days=3),
    "memorial day": floating(6, 0, 0),
    "father'?s'? day": floating(6, 3, 6),
    "labou?r day weekend": floating(9, 1, 0, -2, days=3),
    "labou?r day": floating(9, 1, 0),
    "(?:columbus|indigenous people'?s'?) day": floating(10, 2, 0),
    "thanksgiving (?:weekend|break)": floating(11, 4, 3, days=4),
    "thanksgiving(?: day)?": floating(11, 4, 3),
    "black friday": floating(11, 4, 3, 1),
    "cyber monday": floating(11, 4, 3, 4),
    "mardi gras|(?:shrove|fat) tuesday|pancake day": easter(-47),
    "ash wednesday": easter(-46),
    "palm sunday": easter(-7),
    "(?:maundy|holy) thursday": easter(-3),
    "good friday": easter(-2),
    "easter monday": easter(1),
    "easter weekend": easter(-2, days=4),
    "easter(?: sunday| day)?": easter(),
    "pentecost|whit ?sunday": easter(49),
    "(?:chinese|lunar) new year'?s eve": lunar(1, 0),
    "(?:chinese|lunar) new year(?:'?s day)?|spring festival": lunar(1, 1),
    "lantern festival": lunar(1, 15),
    "dragon boat festival": lunar(5, 5),
    "mid[- ]autumn (?:festival|day)": lunar(8, 15),
}


def _holiday(step: str, *groups: str) -> Term:
    *names, weekend = groups
    term = chosen(_HOLIDAYS.values(), names)
    return stepped(t.then(term, t.ITS_WEEKEND) if weekend else term, step)


_HOLIDAY = (
    f"(?:{STEP} )?{not_after_word('merry|happy|a')}(?:{each_of(_HOLIDAYS)})( weekend)?"
    r"(?! (?:tree|song|music|movie|light|card|egg|island|bunny|carol|cookie|sweater|decoration|spirit)s?\b)"
)
FESTIVALS = table(
    "new nye valentine valentines patrick patricks paddy women womens fool fools earth may mayo juneteenth "
    "independence halloween bonfire fawkes veteran veterans remembrance christmas xmas boxing mlk luther "
    "president presidents mother mothers memorial father fathers labor labour columbus thanksgiving black "
    "cyber ash palm friday easter festival groundhog international children childrens environment "
    "flag canada bastille all indigenous arbor mardi tuesday pancake thursday pentecost whit whitsunday mid",
    [(_HOLIDAY, _holiday)],
)
