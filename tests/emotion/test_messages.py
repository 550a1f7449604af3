from datetime import date, timedelta

import pytest
from pydantic import ValidationError

from heartline.emotion import MoodRecord, Reading, Temperament, feel, mood_at
from tests.emotion.talk import CONFIDENCE, INSULT, NOON, PRAISE, USUAL, later, talk

JIBE = Reading(sentiment="negative", intensity=4, arousal_impact=3, target="character")


def numbers(mood):
    return mood.valence, mood.arousal, mood.frustration


@pytest.mark.parametrize(
    ("before", "reading", "cycle", "after"),
    [
        ((0, 0, 0), PRAISE, False, (0.2877, 0.0707, 0)),
        ((-0.25, 0.41, 3.8), JIBE, False, (-0.4914, 0.6704, 4.2522)),
        ((-0.25, 0.41, 3.8), JIBE, True, (-0.5526, 0.6704, 4.4591)),
        ((-0.9, 0.2, 6), PRAISE, False, (-0.8461, 0.3171, 5.7)),
        ((0, 0.3, 0), CONFIDENCE, False, (-0.1424, 0.2284, 0)),
    ],
)
def test_reference_values(before, reading, cycle, after):
    valence, arousal, frustration = before
    on_day_25 = NOON.date() - timedelta(days=24)
    record = MoodRecord(
        at=NOON, valence=valence, arousal=arousal, frustration=frustration, cycle_start=on_day_25
    )
    assert numbers(feel(record, reading, NOON, Temperament(cycle=cycle))) == pytest.approx(after, abs=1e-4)


@pytest.mark.parametrize("minutes_apart", [0, 1])
def test_the_tenth_insult_melts_her_down(minutes_apart):
    records = talk([INSULT] * 10, minutes_apart=minutes_apart)
    assert [record.state for record in records] == ["normal"] * 9 + ["meltdown"]
    assert numbers(records[-1]) == (-1, 1, 0)


@pytest.mark.parametrize(
    ("minutes", "state", "level"),
    [
        (30, "meltdown", 0.794),
        (60, "meltdown", 0.491),
        (89.99, "meltdown", 0.3),
        (90, "recovering", 0.3),
        (95, "recovering", 0.15),
        (100, "normal", 0),
    ],
)
@pytest.mark.parametrize("meanwhile", [[], [PRAISE, INSULT, CONFIDENCE]])
def test_a_meltdown_follows_the_clock_whatever_is_said(minutes, state, level, meanwhile):
    records = talk(meanwhile, after=talk([INSULT] * 10), at=later(minutes=5), minutes_apart=10)
    mood = mood_at(records, later(minutes=minutes), USUAL)
    assert mood.state == state
    assert numbers(mood) == pytest.approx((-level, level, 0), abs=1e-3)


def test_an_apology_does_not_hurry_the_recovery():
    records = talk([PRAISE], after=talk([INSULT] * 10), at=later(minutes=95))
    assert (records[-1].state, records[-1].valence) == ("recovering", pytest.approx(-0.15, abs=1e-3))
    assert mood_at(records, later(minutes=99), USUAL).state == "recovering"
    assert mood_at(records, later(minutes=101), USUAL).state == "normal"


def test_a_fast_scale_ends_the_meltdown_sooner_and_a_slow_one_on_time():
    fast, slow = Temperament(time_scaling_factor=5), Temperament(time_scaling_factor=0.1)
    records = talk([INSULT] * 10)
    assert [mood_at(records, later(minutes=m), fast).state for m in (9, 10, 20)] == [
        "meltdown",
        "recovering",
        "normal",
    ]
    end, start = (mood_at(records, later(minutes=m), slow) for m in (89.999, 90))
    assert (end.state, start.state) == ("meltdown", "recovering")
    assert start.valence == pytest.approx(end.valence, abs=1e-3)


@pytest.mark.parametrize(
    "reading",
    [
        CONFIDENCE,
        INSULT.model_copy(update={"target": "other"}),
        INSULT.model_copy(update={"distress": True}),
    ],
)
@pytest.mark.parametrize("minutes_apart", [0, 600])
def test_fifty_sad_confidences_neither_frustrate_her_nor_turn_her_cold(reading, minutes_apart):
    records = talk([reading] * 50, minutes_apart=minutes_apart)
    assert {(record.state, record.frustration) for record in records} == {("normal", 0)}
    assert all(-0.2 <= record.valence < 0 for record in records)
    assert mood_at(records, records[-1].at, USUAL).behaviour == "neutral"


def test_a_confidence_neither_deepens_nor_cures_her_anger():
    *_, angry, after = talk([INSULT] * 5 + [CONFIDENCE])
    assert after.valence == pytest.approx(angry.valence * 0.97)


def test_distress_in_happy_words_does_not_cheer_her():
    assert talk([PRAISE.model_copy(update={"distress": True})])[0].valence < 0


def test_the_cycle_turns_at_the_users_midnight_and_repeats():
    def frustration(at):
        record = MoodRecord(at=at, cycle_start=date(2026, 3, 2))
        return feel(record, INSULT, at, Temperament(cycle=True)).frustration

    steady = frustration(later(days=20, hours=11, minutes=59))
    assert frustration(later(days=20, hours=12)) == pytest.approx(steady * 1.4)
    assert frustration(later(days=28)) == pytest.approx(steady * 1.1)


@pytest.mark.parametrize(
    ("valence", "split", "high", "low"),
    [
        (0.61, 0.7, "ecstatic", "content"),
        (0.6, 0.4, "cheerful", "calm"),
        (0.21, 0.4, "cheerful", "calm"),
        (0.2, 0.4, "neutral", "neutral"),
        (-0.2, 0.4, "neutral", "neutral"),
        (-0.21, 0.4, "irritable", "cold"),
        (-0.8, 0.4, "irritable", "cold"),
        (-0.81, 0.7, "furious", "desolate"),
    ],
)
def test_nine_behaviours(valence, split, high, low):
    records = [MoodRecord(at=NOON, valence=valence, arousal=split + side) for side in (0.01, -0.01)]
    assert [mood_at([record], NOON, USUAL).behaviour for record in records] == [high, low]


def test_a_temperament_reads_moechats_keys():
    block = {"FRUSTRATION_THRESHOLD": 2, "TIME_SCALING_FACTOR": None, "emotion_profile_matrix": [[1]], 7: 1}
    touchy = Temperament.model_validate(block)
    assert touchy == Temperament(frustration_threshold=2)
    assert [record.state for record in talk([INSULT] * 3, temperament=touchy)][1:] == ["normal", "meltdown"]
    assert Temperament.model_validate(None) == USUAL


@pytest.mark.parametrize(
    "block",
    [
        {"FRUSTRATION_DECAY_RATE": 2},
        {"MELTDOWN_DURATION_MINUTES": 0},
        {"frustration_threshold": "nan"},
        "calm",
    ],
)
def test_an_impossible_temperament_is_refused(block):
    with pytest.raises(ValidationError):
        Temperament.model_validate(block)
