"""Dates in words. Models count days badly, so each date also says how long ago it was."""

from dataclasses import dataclass
from datetime import datetime, time, timedelta

from heartline.language import WEEKDAYS, Language
from heartline.records import Period, Plan

_NEAR = {
    "zh": {-2: "前天", -1: "昨天", 0: "今天", 1: "明天", 2: "后天"},
    "en": {-1: "yesterday", 0: "today", 1: "tomorrow"},
}
_FAR = {"zh": ("{}天前", "{}天后"), "en": ("{} days ago", "in {} days")}


@dataclass(frozen=True)
class Clock:
    now: datetime
    language: Language

    def day(self, at: datetime) -> str:
        at = at.astimezone(self.now.tzinfo)
        return f"{at:%Y-%m-%d} {WEEKDAYS[self.language][at.weekday()]}"

    def minute(self, at: datetime) -> str:
        return f"{self.day(at)} {at.astimezone(self.now.tzinfo):%H:%M}"

    def distance(self, at: datetime) -> str:
        days = (at.astimezone(self.now.tzinfo).date() - self.now.date()).days
        return _NEAR[self.language].get(days) or _FAR[self.language][days > 0].format(abs(days))

    def period(self, period: Period | Plan) -> str:
        start, last = period.start.astimezone(self.now.tzinfo), period.end - timedelta(seconds=1)
        if last - start >= timedelta(hours=25):
            return f"{self.day(start)} ~ {self.day(last)}"
        when = self.day(start) if start.time() == time() else self.minute(start)
        return f"{when}, {self.distance(start)}"
