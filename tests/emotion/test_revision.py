import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from heartline.emotion import EMOTIONS, Reading, revise
from tests.emotion.talk import CONFIDENCE, INSULT, PRAISE, readings

LASHING_OUT = INSULT.model_copy(update={"distress": True})

keys = st.sampled_from([*Reading.model_fields, *EMOTIONS]) | st.text(max_size=3)
words = st.sampled_from(["negative", "character", "false", "3", "NaN"]) | st.text(
    st.characters(exclude_categories=())
)
any_json = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | words,
    lambda inner: st.lists(inner, max_size=8) | st.dictionaries(keys, inner),
    max_leaves=12,
)


def test_a_full_reading_replaces_the_local_one():
    theirs = Reading(
        sentiment="negative",
        intensity=4,
        intention="sarcasm",
        target="character",
        arousal_impact=2,
        valence=-0.5,
        arousal=0.7,
        emotions=dict.fromkeys(EMOTIONS, 2.0),
    )
    assert revise(PRAISE, theirs.model_dump()) == theirs


def test_each_field_is_clamped_or_dropped_by_itself():
    revised = revise(
        PRAISE,
        {
            "sentiment": " Neutral",
            "intensity": 99,
            "arousal_impact": "-2.5",
            "valence": float("nan"),
            "arousal": True,
            "target": "the cat",
            "distress": "True",
            "intention": "small\ntalk",
            "emotions": {"joy": 0, "anger": 11, "fear": "some", "boredom": 5},
        },
    )
    emotions = PRAISE.emotions | {"anger": 10}
    changed = {"sentiment": "neutral", "intensity": 5, "arousal_impact": -2.5, "distress": True}
    assert revised == PRAISE.model_copy(update=changed | {"intention": "small talk", "emotions": emotions})


def test_the_eight_emotions_may_come_as_a_list():
    assert list(revise(PRAISE, {"emotions": [1, 2, 3, 4, 5, 6, 7, 8]}).emotions.values()) == list(range(1, 9))
    assert revise(PRAISE, {"emotions": [9, 9]}) == PRAISE


@pytest.mark.parametrize(
    ("local", "raw"),
    [
        (LASHING_OUT, {"sentiment": "negative", "target": "character"}),
        (LASHING_OUT, {"sentiment": "negative", "target": "character", "distress": None}),
        (LASHING_OUT, {"distress": False}),
        (LASHING_OUT, {"distress": False, "sentiment": "negative"}),
        (LASHING_OUT, {"distress": False, "sentiment": "negative", "target": "?"}),
        (CONFIDENCE, {"distress": False, "target": "character"}),
    ],
)
def test_a_missing_field_never_makes_a_hurting_user_hostile(local, raw):
    revised = revise(local, raw)
    assert not revised.hostile
    assert revised.distress or revised.confiding


def test_a_model_that_says_so_in_full_can_correct_a_false_alarm():
    assert revise(LASHING_OUT, {"sentiment": "negative", "target": "character", "distress": False}).hostile


@given(readings, any_json | st.dictionaries(keys, any_json))
@example(PRAISE, {"intensity": 10**400, "intention": "\ud800", "sentiment": [], "emotions": {"joy": {}}})
def test_any_json_gives_a_reading_that_can_be_stored(local, raw):
    revised = revise(local, raw)
    assert Reading.model_validate_json(revised.model_dump_json()) == revised
    assert tuple(revised.emotions) == EMOTIONS
    assert all(1 <= score <= 10 for score in revised.emotions.values())
