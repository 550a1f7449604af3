from datetime import timedelta

from hypothesis import given
from hypothesis import strategies as st

from heartline.emotion import MoodRecord, Temperament, feel, mood_at
from tests.emotion.talk import INSULT, NOON, USUAL, later, readings, talk

minutes = st.floats(-120, 120) | st.floats(-1e6, 1e6)
conversations = st.lists(st.tuples(readings | st.just(INSULT), minutes), min_size=1, max_size=30)
temperaments = st.builds(
    Temperament,
    frustration_threshold=st.floats(0.1, 12),
    frustration_decay_rate=st.floats(0, 1),
    meltdown_duration_minutes=st.floats(0.01, 10_000),
    recovery_duration_minutes=st.floats(0, 10_000),
    time_scaling_factor=st.none() | st.floats(0, 1000, exclude_min=True),
    cycle=st.booleans(),
    afterglow=st.booleans(),
    resting_valence=st.floats(-1, 1),
    resting_arousal=st.floats(0, 1),
)


def fold(conversation, temperament):
    records, at = [], NOON
    for reading, gap in conversation:
        at += timedelta(minutes=gap)
        records = talk([reading], after=records, at=at, temperament=temperament)
    return records


@given(conversations, temperaments, minutes)
def test_everything_stays_in_range_for_any_readings_and_gaps(conversation, temperament, wait):
    records = fold(conversation, temperament)
    for record in records:
        # Loading checks every field's range.
        assert MoodRecord.model_validate_json(record.model_dump_json()) == record
    mood = mood_at(records, records[-1].at + timedelta(minutes=wait), temperament)
    assert -1 <= mood.valence <= 1
    assert 0 <= mood.arousal <= mood.effective_arousal <= 1
    assert 0 <= mood.frustration <= temperament.frustration_threshold
    assert abs(mood.momentum) <= 0.4
    assert abs(mood.valence_band) <= 2
    assert abs(mood.arousal_band) <= 1


@given(conversations, temperaments, st.lists(minutes, min_size=1, max_size=5))
def test_looking_never_changes_it(conversation, temperament, looks):
    records = fold(conversation, temperament)
    expected = mood_at(records, later(days=1), temperament)
    for look in looks:
        mood_at(records, later(minutes=look), temperament)
    assert records == fold(conversation, temperament)
    assert mood_at(records, later(days=1), temperament) == expected


@given(conversations, temperaments)
def test_the_mood_at_a_message_is_its_record(conversation, temperament):
    *_, last = records = fold(conversation, temperament)
    mood = mood_at(records, last.at, temperament)
    assert (mood.valence, mood.arousal, mood.state) == (last.valence, last.arousal, last.state)


@given(st.lists(readings, min_size=1, max_size=15), readings, st.floats(0, 1e6))
def test_a_clock_going_backwards_counts_as_no_time(said, reading, back):
    last = talk(said, minutes_apart=7)[-1]
    same_time = feel(last, reading, last.at, USUAL)
    earlier = feel(last, reading, last.at - timedelta(minutes=back), USUAL)
    clocks = {"at", "clock_reached"}
    assert earlier.model_dump(exclude=clocks) == same_time.model_dump(exclude=clocks)


@given(st.lists(st.tuples(readings.filter(lambda reading: not reading.hostile), minutes), max_size=30))
def test_only_hostility_can_upset_her(conversation):
    assert all(record.valence >= -0.2 and record.frustration == 0 for record in fold(conversation, USUAL))
