"""Numbers, and the pieces that several tables build their patterns from."""

from heartline.timewords import digits

DIGITS = dict(zip("零一二三四五六七八九〇两俩仨", [*range(10), 0, 2, 2, 3], strict=True))
_TENS = {"十": 10, "廿": 20, "卅": 30, "百": 100, "千": 1000}
_OFFSETS = {"前": -2, "昨": -1, "去": -1, "今": 0, "本": 0, "明": 1, "后": 2}
THIRDS = {"初": 0, "头": 0, "上": 0, "中": 1, "底": 2, "末": 2, "尾": 2, "终": 2, "下": 2}
NUMERAL = "零〇一二两三四五六七八九十百千"
FRESH = rf"(?<![\d.{NUMERAL}第])"  # a number starts here
COUNT = rf"(?:\d{{1,4}}(?:\.5)?|[{NUMERAL}俩仨]{{1,7}})"
SMALL = r"(?:\d\d?|[二三四五]?[十廿卅][一二三四五六七八九]?|零?[一二两三四五六七八九]|零)"
MONTH = rf"(?:{digits.MONTH}|十[一二]?|[一二三四五六七八九])"
WEEK = "(?:周|星期|礼拜)"
STEP = "(上{1,4}|下{1,4}|这|本|当前)一?个?"
NTH = f"((?:倒数)?第{SMALL}|最后一|头一)"
TO = " ?[-~到至] ?"


def number_of(text: str) -> int:
    if text.isdigit():
        return int(text)
    total = digit = 0
    for character in text:
        if character in _TENS:
            total, digit = total + (digit or 1) * _TENS[character], 0
        else:
            digit = digit * 10 + DIGITS[character]  # 二〇二三 is read digit by digit
    return total + digit


def steps_of(word: str) -> int:
    return word.count("下") - word.count("上")


def offset_of(greats: str, word: str) -> int:
    """Each 大 in 大前天 goes one further."""
    offset = _OFFSETS[word]
    return offset + len(greats) * int(offset / 2)


def ordinal(nth: str) -> int:
    if nth.startswith("倒数"):
        return -ordinal(nth[2:])
    return -1 if nth == "最后一" else number_of(nth[1:])
