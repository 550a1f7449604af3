import pytest

from heartline import Companion
from heartline.inputs import DEFAULT_USER
from heartline.models.embedder import open_embedder
from heartline.settings import load_settings
from tests.fakes import fake_companion
from tests.recall.diaries import recalled, remember, series


@pytest.mark.parametrize("question", ["猫", "冻干", "switch"])
def test_keywords_work_while_the_embedder_is_down(her, question):
    her.embeddings.down = True
    remember(her, "05-01T10:00 给猫买了Switch造型的冻干罐", "05-02T10:00 交了电费")
    assert recalled(her, question) == ["给猫买了Switch造型的冻干罐"]


def test_an_answer_is_found_by_the_question_before_it(her):
    remember(her, "05-01T10:00 >厦门你最喜欢哪个景点？", "05-01T10:01 鼓浪屿", "05-02T10:00 交了电费")
    assert set(recalled(her, "厦门我最喜欢的景点是？")) == {"厦门你最喜欢哪个景点？", "鼓浪屿"}


def test_whose_words_are_asked_for_counts(her):
    remember(her, "05-01T10:00 推荐电影甲", "05-02T10:00 >推荐电影乙")
    assert recalled(her, "你给我推荐过什么电影")[0] == "推荐电影乙"
    assert recalled(her, "我推荐过什么电影")[0] == "推荐电影甲"


def test_a_speakers_name_means_their_own_words(her):
    said = [("Ann", "I adopted a greyhound"), ("Bo", "Ann, I adopted a terrier")]
    her.remember(
        {"id": name, "time": f"2027-05-0{day}T10:00", "role": "user", "speaker": name, "text": text}
        for day, (name, text) in enumerate(said, 1)
    )
    assert recalled(her, "What did Ann adopt?")[0] == "I adopted a greyhound"


def test_a_summary_is_a_further_search_key(her):
    her.reflections["终于把那个弄完了"] = {"summary": "用户提交了毕业论文"}
    her.chat("终于把那个弄完了", now="2027-05-01T10:00")
    her.flush()
    assert recalled(her, "我的毕业论文")[0] == "终于把那个弄完了"


@pytest.mark.parametrize("copies", [15, 400])
def test_near_copies_do_not_crowd_the_list(her, copies):
    others = ["跑步的时候把脚崴了，肿得很厉害", "报名了秋天的半程马拉松，跑步有目标了"]
    remember(
        her, *series("01-01T07:00", others + [f"又去河边公园跑步了 {n}" for n in range(copies)], hours=5)
    )
    found = recalled(her, "跑步")
    assert set(others) < set(found)
    assert len(found) == 4


@pytest.mark.parametrize("limit", [2, 10])
def test_an_exact_hit_on_a_rare_word_is_always_returned(her, limit):
    common = [f"garden party plan with food and music, part {n} {n + 100} {n + 200}" for n in range(60)]
    long_note = "Zorblax " + " ".join(f"filler{n}" for n in range(300))
    remember(her, *series("01-01T10:00", [long_note, *common], hours=5))
    remember(her, *series("03-01T10:00", [f"other {n}" for n in range(300)], hours=1))
    assert long_note in recalled(her, "garden party plan with food and music for zorblax", limit=limit)


def test_a_rare_word_is_found_however_it_was_cut(her):
    remember(her, "05-01T10:00 我想去青岚宗看看", "05-02T10:00 交了电费")
    assert recalled(her, "路过青岚宗的时候下雨了")[0] == "我想去青岚宗看看"


@pytest.mark.parametrize(
    "message", ["你好", "哈哈哈", "好的，谢谢", "在吗", "hello!", "ok sounds good", "👍", "？"]
)
def test_small_talk_recalls_nothing_even_when_it_was_said_before(her, message):
    remember(her, f"05-01T10:00 {message}", "05-01T10:01 我养了一只猫")
    assert recalled(her, message) == []


def test_calling_her_by_name_recalls_nothing(her):
    name = her.character.name
    remember(her, f"05-01T10:00 {name}，早上好", "05-02T10:00 我的猫叫点点")
    assert recalled(her, f"{name}，你真可爱") == []
    assert recalled(her, f"{name}，点点怎么了")[0] == "我的猫叫点点"


def test_an_alias_ranks_first_whatever_the_gate_says(her):
    remember(her, "05-01T10:00 在河边的咖啡馆躲雨", "05-02T10:00 老地方的面馆关门了")
    her.alias("老地方", "05-01T10:00 在河边的咖啡馆躲雨")
    her.alias("哈哈", "05-01T10:00 在河边的咖啡馆躲雨")
    assert recalled(her, "老地方") == ["在河边的咖啡馆躲雨", "老地方的面馆关门了"]
    assert recalled(her, "哈哈") == ["在河边的咖啡馆躲雨"]


def test_a_new_process_loads_summaries_events_and_later_changes(database_url, monkeypatch):
    monkeypatch.setattr("heartline.memory.recollection.BATCH", 2)
    with fake_companion(
        database_url=database_url, reflections={"前天弄完了": {"summary": "用户提交了论文"}}
    ) as her:
        her.chat("前天弄完了", now="2027-05-10T10:00")
        her.flush()
        remember(her, *series("04-01T10:00", ["tulip", "harbour", "lantern"], days=1))
    with fake_companion(database_url=database_url) as her:
        assert recalled(her, "论文")[0] == recalled(her, "5月8日我干嘛了")[0] == "前天弄完了"
        her.forget(her.recall("tulip")[0].id)
        assert (recalled(her, "tulip"), recalled(her, "lantern")) == ([], ["lantern"])


def test_her_own_past_reaches_the_prompt_and_is_not_the_users(her):
    scene = her.character.past[0]
    her.chat("你好")
    assert scene.text[:10] not in her.model.note
    her.chat(f"你还记得{scene.when}吗？")
    assert scene.text[:10] in her.model.note
    assert not any(scene.text[:10] in text for text in recalled(her, scene.text))


def test_a_large_limit_is_filled(her):
    remember(her, *series("01-01T10:00", [f"tulip {n} {n + 1000}" for n in range(300)], hours=1))
    assert len(recalled(her, "tulip", limit=250)) == 250


ENGLISH = [
    (["My cat is called Biscuit.", ">What a sweet name!"], "what's my cat called", "How much is my rent?"),
    (["I'm Priya, by the way."], "what's my name?", "good morning!"),
    (["I live in Leeds.", ">Lovely.", "I can't stand coriander."], "Where do I live?", "brb, phone"),
]
CHINESE = [
    (["我叫林小川", ">好的，记住啦。"], "我叫什么名字", "你好"),
    (["我养了一只猫，叫团子", ">听起来好可爱！"], "我有宠物吗？", "我的车牌号是多少？"),
    (["我住在成都"], "我家在哪个城市？", "等一下，接个电话"),
]


@pytest.mark.real_models
@pytest.mark.parametrize(
    ("model", "cases"),
    [
        (None, ENGLISH + CHINESE),
        ("sentence-transformers/all-MiniLM-L6-v2", ENGLISH),
        ("intfloat/e5-small-v2", ENGLISH[::2]),
    ],
)
def test_a_tiny_diary_answers_and_stays_quiet_with_any_embedder(model, cases):
    open_embedder(load_settings(embedding_model=model)).load()  # Or words alone might pass.
    with Companion(embedding_model=model) as her:
        for lines, question, unrelated in cases:
            remember(her, *series("05-01T10:00", lines, minutes=1))
            assert recalled(her, question)[:1] == lines[:1]
            assert recalled(her, unrelated) == []
            her.erase(user=DEFAULT_USER)
