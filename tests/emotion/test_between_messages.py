import math
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from benchmarks.mood_replay import AVERAGE, OURS, fullest_cell, replay
from heartline.emotion import Mood, MoodRecord, Temperament, feel, mood_at
from tests.emotion.talk import INSULT, NOON, PRAISE, SMALL_TALK, USUAL, later, talk


def history(*hours_and_valences):
    return [MoodRecord(at=later(hours=hours), valence=valence) for hours, valence in hours_and_valences]


def test_before_any_message_she_is_at_rest():
    assert mood_at([], NOON, USUAL) == mood_at(talk([INSULT]), later(hours=-1), USUAL) == Mood()


@pytest.mark.parametrize(("hours", "left"), [(2, 0.841), (8, 0.527), (17, 0.299)])
def test_afterglow(hours, left):
    records = talk([INSULT])
    mood = mood_at(records, later(hours=hours), USUAL)
    assert mood.afterglow == pytest.approx(left, abs=1e-3)
    assert mood.frustration == pytest.approx(records[0].frustration * left, abs=1e-3)
    assert mood.valence == pytest.approx(
        mood.baseline + (records[0].valence - mood.baseline) * left, abs=1e-3
    )


def test_the_last_record_alone_gives_the_weighted_baseline_of_all_of_them():
    records = talk([PRAISE, INSULT, SMALL_TALK, PRAISE, PRAISE], minutes_apart=400)
    now = later(hours=40)
    weights = [math.exp(-(now - record.at).total_seconds() / 3600 / 48) for record in records]
    total = sum(weight * record.valence for weight, record in zip(weights, records, strict=True))
    assert mood_at(records[-1:], now, USUAL).baseline == pytest.approx((total + 0.15) / (sum(weights) + 3))


def test_a_burst_of_messages_does_not_take_over_the_baseline():
    assert mood_at(talk([PRAISE] * 200, minutes_apart=0.1), later(hours=24), USUAL).baseline < 0.3


def test_she_has_cooled_down_by_tomorrow():
    records = talk([INSULT] * 9)
    today, tomorrow, after = (mood_at(records, later(days=days), USUAL) for days in range(3))
    assert (today.behaviour, after.behaviour) == ("furious", "neutral")
    assert tomorrow.valence > -0.35
    assert tomorrow.frustration < today.frustration / 4
    assert talk([INSULT], after=records, at=later(days=1))[-1].state == "normal"


def test_she_does_not_slide_back_after_a_meltdown():
    records = talk([INSULT] * 14, minutes_apart=8)
    assert records[-1].state == "meltdown"
    moods = [mood_at(records, later(hours=hours), USUAL) for hours in range(4, 100)]
    assert {(mood.behaviour, mood.shape) for mood in moods} == {("neutral", None)}


def test_time_acts_before_the_message():
    records, now = talk([INSULT] * 4), later(hours=9)
    faded = mood_at(records, now, USUAL)
    as_faded = MoodRecord(at=now, valence=faded.valence, arousal=faded.arousal)
    assert feel(records[-1], PRAISE, now, USUAL).valence == feel(as_faded, PRAISE, now, USUAL).valence


def test_without_afterglow_only_messages_move_her_but_a_meltdown_still_ends():
    still = Temperament(afterglow=False)
    records = talk([INSULT] * 10, temperament=still)
    assert mood_at(records[:3], later(days=9), still).valence == records[2].valence
    assert mood_at(records, later(days=1), still).behaviour == "neutral"


def test_she_settles_at_her_resting_mood():
    sunny = Temperament(resting_valence=0.3, resting_arousal=0.6)
    mood = mood_at(talk([INSULT], temperament=sunny), later(days=60), sunny)
    assert (mood.valence, mood.arousal) == pytest.approx((0.3, 0.6))


def test_momentum_weighs_the_last_four_records_and_fades():
    records = talk([INSULT, PRAISE, INSULT, PRAISE, PRAISE], minutes_apart=30)
    a, b, c, d = (record.valence for record in records[-4:])
    expected = ((b - a) + 2 * (c - b) + 3 * (d - c)) / 0.5 / 6 / 10
    assert mood_at(records, later(hours=2), USUAL).momentum == pytest.approx(expected)
    assert mood_at(records, later(hours=8), USUAL).momentum == pytest.approx(expected / math.e)


def test_effective_arousal_rises_with_strength_speed_and_talk():
    strong = history((0, -0.5))
    assert mood_at(strong, NOON, USUAL).effective_arousal == pytest.approx(0.45 + 0.15)
    hour_on = mood_at(strong, later(hours=1), USUAL)
    assert hour_on.effective_arousal == pytest.approx(0.7 * -hour_on.valence + 0.1)
    sudden = mood_at(talk([SMALL_TALK, INSULT]), NOON, USUAL)
    assert (sudden.momentum, sudden.effective_arousal) == pytest.approx((-0.4, 0.95))


def test_bands_are_fixed_at_first_and_then_her_own():
    happy = history(*((hour - 30, 0.6 + hour / 100) for hour in range(30)), (0, 0.4))
    assert mood_at(happy[-19:], NOON, USUAL).valence_band == 2
    assert mood_at(happy[-20:], NOON, USUAL).valence_band == -2


def test_a_history_of_small_talk_is_all_usual():
    records = talk([SMALL_TALK] * 40, minutes_apart=1)
    mood = mood_at(records, records[-1].at, USUAL)
    assert (mood.valence_band, mood.arousal_band) == (0, 0)


@pytest.mark.parametrize(
    ("records", "shape"),
    [
        (history((-1, 0), (0, 0.5)), "surge"),
        (history((-1.5, 0.2), (-1, 0), (0, -0.3)), "plunge"),
        (history((-3, 0), (0, 0.5)), None),
        (history((-5, 0.3), (0, -0.25)), "soured"),
        (history((-7, 0.3), (0, -0.25)), None),
        (history((-70, -0.3), (-40, -0.2), (-20, -0.3), (-1, 0.1), (0, 0.1)), "lifting"),
        (history((-9, -0.3), (-8, -0.3), (-1, 0.1), (0, 0.1)), None),
    ],
)
def test_shapes_show_for_two_hours(records, shape):
    assert mood_at(records, later(hours=1.9), USUAL).shape == shape
    assert mood_at(records, later(hours=2.1), USUAL).shape is None


def test_hours_are_real_ones_across_a_change_to_summer_time():
    zone = ZoneInfo("America/New_York")
    records = talk([INSULT] * 10, at=datetime(2026, 3, 8, 1, 45, tzinfo=zone))
    half_an_hour_on = datetime(2026, 3, 8, 3, 15, tzinfo=zone)
    assert mood_at(records, half_an_hour_on, USUAL).arousal == pytest.approx(0.794, abs=1e-3)


def test_a_clock_that_slips_back_and_is_put_right_passes_no_time():
    records = talk([SMALL_TALK], after=talk([INSULT] * 10), at=later(days=-400))
    assert mood_at(records, later(days=-400), USUAL).state == "meltdown"
    assert mood_at(records, later(minutes=30), USUAL).arousal == pytest.approx(0.794, abs=1e-3)


def test_a_clock_that_was_a_year_fast_does_not_freeze_her():
    records = talk([SMALL_TALK], after=talk([INSULT] * 10, at=later(days=365)))
    assert mood_at(records, later(hours=2), USUAL).state == "normal"


def test_over_a_month_no_cell_holds_more_than_40_percent_of_the_hours():
    hours = replay(seed=0)
    assert fullest_cell(hours[OURS]) <= 0.4 < fullest_cell(hours[AVERAGE])
