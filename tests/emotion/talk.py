"""Readings, and a way to say several in a row, for the mood tests."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from hypothesis import strategies as st

from heartline.emotion import Reading, Temperament, feel

NOON = datetime(2026, 3, 2, 12, tzinfo=ZoneInfo("Asia/Shanghai"))
USUAL = Temperament()

INSULT = Reading(sentiment="negative", intensity=5, arousal_impact=4, target="character")
PRAISE = Reading(sentiment="positive", intensity=3.5, arousal_impact=2, target="character")
CONFIDENCE = Reading(sentiment="negative", intensity=5, arousal_impact=-1, target="user")
SMALL_TALK = Reading()

readings = st.builds(
    Reading,
    sentiment=st.sampled_from(["positive", "negative", "neutral"]),
    target=st.sampled_from(["character", "user", "other"]),
    intensity=st.floats(1, 5),
    arousal_impact=st.floats(-5, 5),
    distress=st.booleans(),
)


def later(**gap):
    return NOON + timedelta(**gap)


def talk(said, *, after=(), at=NOON, minutes_apart=0, temperament=USUAL):
    records = list(after)
    for i, reading in enumerate(said):
        when = at + timedelta(minutes=i * minutes_apart)
        records.append(feel(records[-1] if records else None, reading, when, temperament))
    return records
