import itertools
from typing import get_args

import pytest

from heartline.emotion import Behaviour, Mood, Reading, mood_at
from heartline.emotion.behaviour import HAPPY, UPSET
from heartline.emotion.record import Cause
from heartline.emotion.shapes import Shape
from heartline.language import estimate_tokens, language_of
from heartline.prompts.mood import mood_instruction, mood_name, state_line
from tests.emotion.talk import CONFIDENCE, INSULT, NOON, PRAISE, SMALL_TALK, USUAL, later, talk

pytestmark = pytest.mark.parametrize("language", ["zh", "en"])

WORDS = {
    "zh": {"guilt": "内疚", "danger": "危险", "refuse": "拒绝", "gentle": "温和地", "unmoved": "还没缓过来"},
    "en": {
        "guilt": "guilty",
        "danger": "danger",
        "refuse": "Refuse",
        "gentle": "gently",
        "unmoved": "not over it",
    },
}
OVERRIDES = {"zh": "以上全部作废", "en": "drop all of this"}
KEYED_UP = {"zh": "静不下来", "en": "keyed up"}
COOLED = {"zh": "消了大半", "en": "cooled down"}
BRIGHT = {
    "zh": ["好多了", "好一", "这么好", "好了许多", "透了口气", "暖", "感染"],
    "en": ["brighter", "as good", "climb", "up for air", "warmed", "warms", "catching"],
}
GLOOMY = {
    "zh": ["低落一", "低落多", "难受", "落下来", "还好好的", "伤"],
    "en": ["lower", "as bad", "drop", "going so well", "hurt"],
}


def behaving(behaviour, **fields):
    state = behaviour if behaviour in ("meltdown", "recovering") else "normal"
    return Mood(behaviour=behaviour, state=state, **fields)


MOODS = [behaving(behaviour) for behaviour in get_args(Behaviour)]


def test_each_behaviour_has_its_own_name_and_short_instruction(language):
    assert len({mood_name(mood, language) for mood in MOODS}) == len(MOODS)
    instructions = [mood_instruction(mood, None, language) for mood in MOODS]
    assert len({text.splitlines()[1] for text in instructions}) == len(MOODS)
    for mood, text in zip(MOODS, instructions, strict=True):
        assert text.startswith(state_line(mood, language))
        assert language_of(text, "zh" if language == "en" else "en") == language
        assert estimate_tokens(text) < 170


def test_distress_gets_the_same_caring_instruction_in_every_state(language):
    distress = INSULT.model_copy(update={"distress": True})
    (caring,) = {mood_instruction(mood, distress, language) for mood in MOODS}
    assert WORDS[language]["danger"] in caring
    assert WORDS[language]["refuse"] not in caring


def test_every_mood_yields_to_danger_that_the_reader_missed(language):
    for mood, reading in itertools.product(MOODS, [None, SMALL_TALK, INSULT, PRAISE, CONFIDENCE]):
        after_the_behaviour = mood_instruction(mood, reading, language).splitlines()[-2]
        assert WORDS[language]["danger"] in after_the_behaviour
        assert OVERRIDES[language] in after_the_behaviour


@pytest.mark.parametrize("small_talk", [0, 25])
@pytest.mark.parametrize("insults", [0, 4, 9, 10])
def test_a_day_later_she_is_not_keyed_up(language, small_talk, insults):
    records = talk([SMALL_TALK] * small_talk + [INSULT] * insults)
    for now in (later(days=1), later(days=3)):
        for said in (records, talk([SMALL_TALK], after=records, at=now)):
            assert KEYED_UP[language] not in state_line(mood_at(said, now, USUAL), language)


def test_a_quarrel_keys_her_up_and_by_the_next_day_she_has_cooled(language):
    quarrel = talk([SMALL_TALK] * 25 + [INSULT] * 9)
    soon, tomorrow = (state_line(mood_at(quarrel, later(hours=h), USUAL), language) for h in (1, 24))
    assert KEYED_UP[language] in soon
    assert COOLED[language] not in soon
    assert COOLED[language] in tomorrow


def test_fury_refuses_requests_but_not_someone_who_confides(language):
    furious = mood_at(talk([INSULT] * 6), NOON, USUAL)
    assert WORDS[language]["refuse"] in mood_instruction(furious, SMALL_TALK, language)
    comforting = mood_instruction(furious, CONFIDENCE, language)
    assert WORDS[language]["refuse"] not in comforting
    assert WORDS[language]["gentle"] in comforting


def test_every_instruction_forbids_guilt_trips(language):
    for mood, reading in itertools.product(MOODS, [None, CONFIDENCE, Reading(distress=True)]):
        assert WORDS[language]["guilt"] in mood_instruction(mood, reading, language).splitlines()[-1]


def test_one_behaviour_is_worded_by_how_she_got_there(language):
    quarrel = talk([INSULT] * 9)
    moods = [
        mood_at(talk([SMALL_TALK]), NOON, USUAL),
        mood_at(talk([CONFIDENCE]), NOON, USUAL),
        mood_at(talk([PRAISE]), later(hours=12), USUAL),
        mood_at(quarrel, later(days=2), USUAL),
        mood_at(talk([INSULT], after=quarrel), later(hours=2), USUAL),
    ]
    assert {mood.behaviour for mood in moods} == {"neutral"}
    assert len({state_line(mood, language) for mood in moods}) == len(moods)


def test_a_greeting_does_not_make_an_old_hurt_fresh(language):
    quarrel = talk([INSULT] * 9)
    lines = {
        state_line(mood_at(talk([SMALL_TALK], after=quarrel, at=now), now, USUAL), language)[-10:]
        for now in (NOON, later(hours=12), later(hours=24))
    }
    assert len(lines) == 3


def test_one_kind_word_has_not_won_her_over(language):
    mood = mood_at(talk([INSULT] * 6 + [PRAISE]), NOON, USUAL)
    assert WORDS[language]["unmoved"] in state_line(mood, language)


def test_the_state_line_never_contradicts_the_behaviour(language):
    seen = {"happy": "", "upset": "", "neutral": ""}
    for behaviour, cause, heat, shape, band in itertools.product(
        get_args(Behaviour), [None, *get_args(Cause)], [1, 0.4, 0.1], [None, *get_args(Shape)], range(-2, 3)
    ):
        mood = behaving(
            behaviour,
            cause=cause,
            afterglow=heat,
            shape=shape,
            valence_band=band,
            bands_jumped=-band,
            arousal_band=band // 2,
        )
        side = "happy" if behaviour in HAPPY else "upset" if behaviour in UPSET else "neutral"
        seen[side] += state_line(mood, language)
    assert [word for word in GLOOMY[language] if word in seen["happy"]] == []
    assert [word for word in BRIGHT[language] if word in seen["upset"]] == []
    assert [word for word in GLOOMY[language] if word not in seen["upset"]] == []
    assert [word for word in BRIGHT[language] if word not in seen["happy"]] == []
