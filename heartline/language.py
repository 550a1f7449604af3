"""Which of the two languages a text is in."""

import re
from typing import Literal

Language = Literal["zh", "en"]

WEEKDAYS = {
    "zh": ("周一", "周二", "周三", "周四", "周五", "周六", "周日"),
    "en": ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"),
}

HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
_HAN = re.compile(f"[{HAN}]")
_LATIN_WORD = re.compile("[A-Za-z]{2,}")


def language_of(text: str, default: Language) -> Language:
    """A lone borrowed word such as "ok", or an emoji, leaves the default."""
    han, words = len(_HAN.findall(text)), len(_LATIN_WORD.findall(text))
    if han and han >= words:
        return "zh"
    return "en" if words > 1 else default


def estimate_tokens(text: str) -> int:
    """A cautious count for any tokenizer: one a Han character, one for three others."""
    han = (len(text.encode(errors="replace")) - len(text)) // 2
    return han + (len(text) - han) // 3 + 1
