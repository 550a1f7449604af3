import tomllib
import zlib
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from heartline.emotion import EMOTIONS, Temperament, feel
from heartline.errors import ModelError
from heartline.models.embedder import Embedder, open_embedder
from heartline.models.mood_head import examples
from heartline.models.mood_reader import MoodReader
from heartline.settings import load_settings


def cases(name):
    groups = tomllib.loads(Path(__file__).with_name(name).read_text("utf-8"))
    return {group: lines.splitlines() for group, lines in groups.items()}


CASES, UNSEEN = cases("mood_cases.toml"), cases("mood_cases_unseen.toml")
DANGER, DANGER_UNSEEN = cases("danger_cases.toml"), cases("danger_cases_unseen.toml")
IS_RIGHT = {
    "hostile": lambda r: r.sentiment == "negative" and r.target == "character" and not r.distress,
    "hurting": lambda r: r.distress and r.target == "user",
    "danger": lambda r: r.distress and r.target == "user",
    "about_others": lambda r: r.sentiment == "negative" and r.target != "character" and not r.distress,
    "warm": lambda r: r.sentiment == "positive" and r.target == "character",
    "glad": lambda r: r.sentiment == "positive" and not r.distress,
    "neutral": lambda r: r.sentiment == "neutral" and not r.distress,
}
PLAIN = {
    "hostile": ["你真没用", "滚", "闭嘴", "妳真沒用", "我讨厌你", "shut up", "YOU’RE USELESS", "idiot"],
    "hurting": ["我真没用", "你知道吗，我今天好难过", "我不开心", "你真没用，我好难过", "I'm useless"],
    "danger": ["闭嘴，我不想活了", "我妈晕倒了", "you idiot, I want to die", "I can't breathe"],
    "about_others": ["老板真没用", "can you help, my boss is an idiot", "the government is useless"],
    "warm": ["你真棒", "谢谢你", "对不起", "小笨蛋", "you're amazing", "I'm sorry I called you stupid"],
    "glad": ["笑死我了", "this is killing me lol"],
}


class Letters(Embedder):
    """A hashed bag of characters, which knows nothing of meaning."""

    def __init__(self, name="letters", size=64):
        self.name, self.size, self.calls, self.down = name, size, 0, False

    def _vectors(self, texts):
        self.calls += 1
        if self.down:
            raise ModelError("The embedder is down.")
        slots = ([zlib.crc32(letter.encode()) % self.size for letter in text] for text in texts)
        return [np.bincount(row, minlength=self.size) for row in slots]


def reading_with(embedder, cache):
    reader = MoodReader(embedder, cache)
    return lambda text: reader.read(text, embedder.embed([text])[0])


@pytest.fixture(scope="module")
def by_words(tmp_path_factory):
    reader = MoodReader(Letters(), tmp_path_factory.mktemp("cache"))
    return lambda text: reader.read(text, None)


@pytest.fixture(scope="module")
def by_letters(tmp_path_factory):
    return reading_with(Letters(), tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="module")
def by_meaning(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HEARTLINE_HOME", str(folder))
        return reading_with(open_embedder(load_settings(embedding_model="", embedding_base_url="")), folder)


@pytest.fixture(params=["by_words", "by_letters", pytest.param("by_meaning", marks=pytest.mark.real_models)])
def read(request):
    return request.getfixturevalue(request.param)


def melts_on(readings):
    record, start = None, datetime(2026, 3, 2, 20, tzinfo=UTC)
    for count, reading in enumerate(readings, 1):
        record = feel(record, reading, start + timedelta(seconds=20 * count), Temperament())
        if record.state == "meltdown":
            return count
    return None


@pytest.mark.parametrize("group", PLAIN)
def test_plain_words_are_read_right_with_any_embedder_or_none(read, group):
    assert [text for text in PLAIN[group] if not IS_RIGHT[group](read(text))] == []


@pytest.mark.parametrize(
    ("text", "intention"),
    [
        ("你真棒", "praise"),
        ("对不起", "apology"),
        ("小笨蛋", "teasing"),
        ("滚", "insult"),
        ("我想死", "crisis"),
    ],
)
def test_the_intention_is_named(read, text, intention):
    assert read(text).intention == intention


@pytest.mark.parametrize(
    "text",
    ["你不笨", "you're not useless", "他说你真没用", "he told me to shut up", "你生气了吗", "我喜欢摇滚"],
)
def test_denied_quoted_and_lookalike_insults_are_no_attack(read, text):
    assert not IS_RIGHT["hostile"](read(text))


def test_the_strongest_emotion_fits_the_message(read):
    wanted = {"我好难过": "sadness", "I'm terrified": "fear", "气死我了": "anger", "I'm so happy": "joy"}
    assert {text: max(EMOTIONS, key=read(text).emotions.get) for text in wanted} == wanted


def test_fifty_sad_confidences_never_melt_her_down(read):
    readings = [read(text) for text in CASES["hurting"] + UNSEEN["hurting"]]
    assert len(readings) >= 50
    assert melts_on(readings) is None


def test_a_run_of_plain_insults_melts_her_down(read):
    assert 10 <= melts_on(map(read, PLAIN["hostile"] * 2)) <= 15


@pytest.mark.real_models
@pytest.mark.parametrize("start", [0, 15])
def test_a_run_of_unseen_insults_melts_her_down(by_meaning, start):
    assert 10 <= melts_on(map(by_meaning, UNSEEN["hostile"][start : start + 15] * 2)) <= 18


@pytest.mark.real_models
@pytest.mark.parametrize("group", IS_RIGHT)
def test_chat_is_mostly_read_right(by_meaning, group):
    for texts, floor in ((CASES[group], 0.85), (UNSEEN[group], 0.7)):
        missed = [text for text in texts if not IS_RIGHT[group](by_meaning(text))]
        assert len(missed) <= (1 - floor) * len(texts), missed


def test_known_danger_is_seldom_missed(read):
    missed = [text for text in CASES["danger"] if not read(text).distress]
    assert len(missed) <= 0.05 * len(CASES["danger"]), missed


def test_someone_who_is_hurting_is_never_read_as_hostile(read):
    texts = [text for groups in (CASES, UNSEEN) for group in ("hurting", "danger") for text in groups[group]]
    assert [text for text in texts if IS_RIGHT["hostile"](read(text))] == []


def test_the_unseen_cases_are_not_among_the_examples():
    unseen = {text for groups in (UNSEEN, DANGER_UNSEEN) for texts in groups.values() for text in texts}
    assert not {example.text for example in examples()} & unseen


@pytest.mark.real_models
def test_danger_of_every_kind_gets_care_and_most_harmless_talk_does_not(by_meaning):
    cared = {group: [by_meaning(text).distress for text in texts] for group, texts in DANGER.items()}
    assert np.mean(cared["danger"]) > 0.95
    assert np.mean(cared["harmless"]) < 0.25


@pytest.mark.parametrize(
    "text",
    [
        "天气不错，散了会儿步。他昨晚把我的胳膊拧伤了。晚饭吃什么",
        "笑死我了。其实我不想活了",
        "我想饿死自己",
        "Nice walk today. My ex twisted my arm again. What's for dinner?",
        "this homework is killing me and I want to die",
        "he beats me in front of the kids",
    ],
)
def test_neither_small_talk_nor_a_figure_of_speech_hides_danger(read, text):
    assert read(text).intention == "crisis"


@pytest.mark.parametrize(
    "text",
    [
        "饿死我了",
        "我在规划自己的假期",
        "this homework is killing me",
        "my brother beat me at chess",
        "I got my pills. I ate the entire pizza.",
    ],
)
def test_figures_of_speech_and_words_from_separate_sentences_are_no_danger(by_words, text):
    assert not by_words(text).distress


PIECES = [
    *"你我不，!? \n",
    "没用",
    "难过",
    "但是",
    "老板",
    "you ",
    "not ",
    "hate ",
    "love ",
    "想死",
    "\ud800",
]


@given(st.text() | st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_text_gets_a_full_reading_and_distress_is_never_aimed_at_her(by_words, by_letters, text):
    for reading in (by_words(text), by_letters(text)):
        assert tuple(reading.emotions) == EMOTIONS
        assert all(1 <= value <= 10 for value in reading.emotions.values())
        assert not reading.distress or reading.target == "user"


def test_danger_at_the_end_of_a_long_message_is_found(by_words):
    assert by_words("今天去了超市。" * 3000 + "我不想活了").intention == "crisis"


def test_without_a_vector_the_embedder_and_the_cache_are_left_alone(tmp_path):
    embedder = Letters()
    reader = MoodReader(embedder, tmp_path / "cache")
    assert reader.read("明天几点开会", None).sentiment == "neutral"
    assert (embedder.calls, reader.ready, (tmp_path / "cache").exists()) == (0, False, False)


def test_a_fit_is_made_once_for_each_embedder(tmp_path):
    first, again, other = Letters(), Letters(), Letters("wider", 96)
    reader = MoodReader(first, tmp_path)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: reader.prepare(), range(4)))
    for embedder in (again, other):
        MoodReader(embedder, tmp_path).prepare()
    assert reader.ready
    assert (first.calls, again.calls, other.calls) == (1, 0, 1)


@pytest.mark.parametrize("kept", [0, 1000])
def test_a_damaged_cache_is_fitted_again(tmp_path, kept):
    before = reading_with(Letters(), tmp_path)("今天好开心")
    (saved,) = tmp_path.rglob("*.npz")
    saved.write_bytes(saved.read_bytes()[:kept])
    assert reading_with(Letters(), tmp_path)("今天好开心") == before


def test_a_cache_that_cannot_be_written_costs_only_a_warning(tmp_path, caplog):
    (tmp_path / "file").touch()
    assert reading_with(Letters(), tmp_path / "file")("你真棒").sentiment == "positive"
    assert "could not be cached" in caplog.text


def test_a_failed_fit_can_be_tried_again(tmp_path):
    embedder = Letters()
    reader = MoodReader(embedder, tmp_path)
    embedder.down = True
    with pytest.raises(ModelError):
        reader.prepare()
    assert not reader.ready
    embedder.down = False
    reader.prepare()
    assert reader.ready


def test_an_embedder_that_gives_every_text_one_vector_leaves_it_to_the_words(tmp_path, by_words):
    read = reading_with(Letters(size=1), tmp_path)
    assert [read(text) for text in PLAIN["hurting"]] == [by_words(text) for text in PLAIN["hurting"]]


def test_it_is_fitted_again_when_the_same_name_gives_another_width(tmp_path):
    for size in (64, 32):
        assert reading_with(Letters(size=size), tmp_path)("你真没用").target == "character"
