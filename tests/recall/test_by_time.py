from datetime import date

import pytest

from tests.recall.diaries import recalled, remember, series


def test_yesterdays_memory_ranks_above_last_weeks(her):
    remember(
        her,
        "05-06T10:00 和团子玩了毛线球，团子玩得很开心",
        "05-13T10:00 陪团子追激光笔",
        "05-13T15:00 交了电费",
    )
    found = her.recall("昨天和团子玩了什么", now="2027-05-14T20:00")
    assert found[0].text == "陪团子追激光笔"
    assert found[0].why.keys() >= {"bm25", "time"}


def test_an_imported_message_happened_relative_to_when_it_was_sent(her):
    remember(her, "2025-04-10T09:00 前天去爬山了", "2025-04-20T09:00 交了电费")
    assert recalled(her, "2025年4月8日我干嘛了") == ["前天去爬山了"]
    assert recalled(her, "2025年4月10日我们聊了什么") == ["前天去爬山了"]
    assert recalled(her, "前天我干嘛了") == []


def test_a_date_from_the_model_is_not_stored(her):
    her.reflections["去看了海"] = {"summary": "用户在2027年3月1日去看了海", "date": "2027-03-01"}
    her.chat("去看了海", now="2027-05-10T10:00")
    her.flush()
    assert recalled(her, "3月1日我干嘛了") == []
    assert her.recall("海")[0].happened == []


def test_days_are_those_of_the_users_zone(her):
    her.remember([{"id": "1", "time": "2027-05-02T23:10:00+00:00", "role": "user", "text": "出门跑步"}])
    assert recalled(her, "昨天我说了什么", "05-04T12:00") == ["出门跑步"]
    assert recalled(her, "前天我说了什么", "05-04T12:00") == []


def test_a_plan_is_found_on_the_day_it_was_for(her):
    remember(her, "05-10T09:00 明天去拔牙", "05-11T09:00 嗯嗯", "05-12T09:00 交了电费")
    found = her.recall("周二我干嘛了", now="2027-05-14T20:00")
    assert [memory.text for memory in found] == ["明天去拔牙", "嗯嗯"]
    assert found[0].happened[0].start.date() == date(2027, 5, 11)


def test_a_long_event_is_no_answer_about_one_day(her):
    remember(her, "05-01T09:00 去年我换了工作")
    assert recalled(her, "去年3月5日我干嘛了") == []
    assert recalled(her, "去年我干嘛了") == ["去年我换了工作"]


def test_the_callers_clock_decides_what_yesterday_is(her):
    for day, text in enumerate(["进了森林", "渡过大河", "到了城堡"], 1):
        her.chat(text, now=f"1950-06-0{day}T12:00")
    assert recalled(her, "昨天我们说了什么", "1950-06-03T13:00")[0] == "渡过大河"


@pytest.mark.parametrize("question", ["今天我都说了什么", "What did we talk about today?", "今晚聊了啥"])
def test_at_one_in_the_morning_today_is_the_day_that_just_ended(her, question):
    remember(her, "05-12T21:00 交了电费", "05-13T21:00 看完了一本书")
    assert recalled(her, question, "05-14T01:00") == ["看完了一本书"]


def test_what_is_told_at_one_in_the_morning_happened_the_day_before(her):
    remember(her, "05-12T01:00 今天去拔牙了")
    assert recalled(her, "5月11日我干嘛了") == ["今天去拔牙了"]


@pytest.mark.parametrize("question", ["昨晚我们聊了什么", "What did we talk about last night?"])
def test_last_night_runs_past_midnight(her, question):
    remember(
        her, "05-13T09:00 交了电费", "05-13T23:00 在看球赛", "05-14T01:30 终于赢了", "05-14T09:00 去上班"
    )
    assert set(recalled(her, question)) == {"在看球赛", "终于赢了"}


@pytest.mark.parametrize(
    ("question", "first"),
    [
        ("上次聊到哪了", "那就选蓝色"),
        ("Where did we leave off last time?", "那就选蓝色"),
        ("我们第一次聊了什么", "我叫林小川"),
        ("What did we talk about the first time?", "我叫林小川"),
    ],
)
def test_the_last_and_the_first_sitting(her, question, first):
    remember(
        her,
        "04-01T10:00 我叫林小川",
        "05-09T10:00 想买窗帘",
        "05-09T10:05 那就选蓝色",
        "05-14T19:55 我回来了",
    )
    assert recalled(her, question)[0] == first


def test_the_last_and_the_first_time_of_a_subject(her):
    remember(her, *series("01-01T10:00", [f"去游泳，游了{n}圈" for n in range(100, 220)], days=1))
    assert recalled(her, "我上次游泳是什么时候")[0] == "去游泳，游了219圈"
    assert recalled(her, "我第一次游泳是什么时候")[0] == "去游泳，游了100圈"


@pytest.mark.parametrize(
    ("question", "follow_up"), [("昨天我吃了什么", "那前天呢？"), ("昨天我吃了什么", "What about Wednesday?")]
)
def test_a_follow_up_keeps_the_subject(her, question, follow_up):
    chores = series("05-12T08:00", [f"整理了第{n}个抽屉里的旧文件" for n in "一二三四五六七八九十"], hours=1)
    remember(her, *chores, "05-12T19:00 吃了饺子", "05-13T19:00 吃了拉面")
    assert her.chat(question, now="2027-05-14T20:00").recalled[0].text == "吃了拉面"
    assert her.chat(follow_up, now="2027-05-14T20:01").recalled[0].text == "吃了饺子"


def test_a_follow_up_keeps_the_time(her):
    remember(her, "05-06T10:00 团子在睡觉", "05-12T10:00 团子在追球", "05-13T10:00 团子在喝水")
    her.chat("前天我干嘛了", now="2027-05-14T20:00")
    assert her.chat("那团子呢？", now="2027-05-14T20:01").recalled[0].text == "团子在追球"


def test_a_long_period_is_spread_over(her):
    remember(her, *series("04-01T20:00", [f"那一晚的第{n}句长长的话" for n in range(200)], seconds=20))
    remember(her, *series("04-02T12:00", [f"日记{n}" for n in range(29)], days=1))
    days = sorted(memory.said_at.day for memory in her.recall("上个月我们聊了什么", now="2027-05-14T20:00"))
    assert len(set(days)) == 10
    assert (days[0], days[-1]) == (1, 30)


@pytest.mark.parametrize("question", ["我们都聊过些什么？", "你还记得我吗", "What do you know about me?"])
def test_a_question_about_everything_is_spread_over_the_whole_diary(her, question):
    remember(her, *series("01-01T12:00", [f"日记{n}" for n in range(100)], days=1))
    assert recalled(her, question)[:3] == ["日记0", "日记99", "日记50"]


def test_the_same_words_on_other_days_of_a_period_are_other_events(her):
    remember(her, *series("05-03T07:00", ["去跑步了"] * 5, days=1))
    assert len(recalled(her, "上周我哪几天跑步了")) == 5


@pytest.mark.parametrize("message", ["今天好累啊", "How are you today?", "你今天过得怎么样？", "明天见"])
def test_a_passing_today_recalls_nothing(her, message):
    remember(her, "05-14T09:00 交了电费", "05-14T10:00 明天去拔牙")
    assert recalled(her, message) == []


def test_a_vague_time_leans_and_excludes_nothing(her):
    remember(her, "2025-01-01T10:00 去爬山看日出", "05-12T10:00 去爬山看日落", "05-13T10:00 交了电费")
    assert recalled(her, "我最近爬山看了什么") == ["去爬山看日落", "去爬山看日出"]


def test_a_character_can_take_a_period_whole_or_under_a_floor(with_settings):
    lines = ["05-13T10:00 把冬天的厚衣服和被子都收起来了", "05-13T15:00 喂团子"]
    whole, strict = with_settings(enableLongMemorySearchEnhance=False), with_settings(longMemoryThreshold=0.3)
    remember(whole, *lines)
    remember(strict, *lines)
    assert recalled(whole, "昨天团子怎么样") == [line[12:] for line in lines]
    assert recalled(strict, "昨天团子怎么样") == ["喂团子"]
