"""The chat from a pipe."""

from datetime import datetime, timedelta

import pytest

from heartline.characters import CharacterFiles, save_character
from tests.endpoint import Answer, Fault

LOUD = "[bold]a[/bold] [/oops] :smile: {0} \x1b[31mb\x1b]0;title\x07 \x9b2J \u202ec\r"


def said(her, **whose):
    return [(turn.message, turn.reply) for turn in her.history(**whose)]


@pytest.mark.parametrize(
    "typed", ["你好\n再见\n", "\ufeff你好\r\n\r\n  \r\n再见", "你好\r再见\r", "你好\n再见\n/quit\n还有\n"]
)
def test_each_line_is_a_message_and_only_replies_come_out(heartline, endpoint, her, typed):
    endpoint.replies += ["一", "二"]
    result = heartline("chat", "--user", "u", "--thread", "t", typed=typed)
    assert (result.status, result.out, result.err) == (0, "一\n二\n", "")
    assert said(her, user="u", thread="t") == [("你好", "一"), ("再见", "二")]
    assert said(her) == []


def test_a_slash_may_begin_a_message(heartline, her):
    heartline("chat", typed="/etc/hosts 坏了\n//help\n")
    assert [message for message, _ in said(her)] == ["/etc/hosts 坏了", "/help"]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("长" * 20_001, "太长了"),
        ("/greeting", "没有别的开场白"),
        ("你好".encode("gbk"), "not UTF-8"),
        ("a\0b", "U+0000"),
        ("/nonsense", "/nonsense"),
        ("/retry", "还没有说过话"),
        ("/forget 3", "第 3 条"),
    ],
    ids=range(7),
)
def test_bad_input_gets_one_line(heartline, endpoint, typed, cause):
    assert cause in heartline("chat", typed=typed).error
    assert not endpoint.chats


def test_empty_input_is_remarked_on(heartline):
    result = heartline("chat", "-c", "wren", typed="\n")
    assert (result.out, result.err) == ("", "No message came: the input was empty.\n")


@pytest.mark.parametrize(("failure", "out"), [(Fault(400), ""), (Answer("半句", cut="drop"), "半句\n")])
def test_a_failed_turn_ends_the_run_and_keeps_the_message(heartline, endpoint, her, failure, out):
    endpoint.replies.append(failure)
    result = heartline("chat", typed="第一句\n第二句\n")
    assert endpoint.url in result.error
    assert result.out == out
    assert said(her) == [("第一句", None)]
    heartline("chat", typed="/retry")
    assert said(her) == [("第一句", endpoint.reply)]


def test_why_shows_what_went_into_the_reply(heartline, endpoint, her):
    yesterday = datetime.now(her.zone) - timedelta(days=1)
    deep = {"fact": "团子跑丢了", "motive": "想被安慰", "cues": "发抖", "strategy": "先陪着"}
    endpoint.json_answers.append({"reading": {"arousal": 0.9}, "summary": "用户找猫", "deep": deep})
    her.chat("团子跑丢了，我找了好久", now=yesterday, thread="old")
    her.flush()
    her.add_fact("用户的猫叫团子")
    out = heartline("chat", typed="你真棒，还记得昨天团子怎么了吗\n/why").out
    expected = [f"昨天 → {yesterday:%Y-%m-%d}", f"{yesterday:%Y-%m-%d %H:%M}", "(bm25) #1", "(time) #"]
    expected += ["用户找猫", "先陪着", "用户的猫叫团子", "semantic", "强度", "愉悦 ", "给她的提示：你现在"]
    assert [text for text in expected if text not in out] == []


def test_retry_edit_undo_and_going_back(heartline, endpoint, her):
    endpoint.replies += ["一", "二", "三"]
    out = heartline("chat", typed="甲\n/retry\n/edit乙\n/versions").out
    assert " 2. 你：甲\n    二\n 3. 你：乙 （当前）\n    三\n" in out
    assert said(her) == [("乙", "三")]
    heartline("chat", typed="/versions 1\n/undo\n/redo")
    assert said(her) == [("甲", "一")]
    heartline("chat", typed="／undo")
    assert said(her) == []


def test_alias_and_forget_take_numbers_from_the_last_list(heartline, her):
    heartline("chat", typed="我把钥匙藏在花盆底下\n/alias 老地方\n晚饭吃了饺子\n/recall 饺子\n/alias 冬至 1")
    bound = {word: [one.text for one in memories] for word, memories in her.aliases().items()}
    assert bound == {"老地方": ["我把钥匙藏在花盆底下"], "冬至": ["晚饭吃了饺子"]}
    heartline("chat", typed="/forget\nn\n/forget 花盆\n/forget 1\ny\n")
    assert [message for message, _ in said(her)] == ["晚饭吃了饺子"]
    heartline("chat", typed="/forget 今天\n是\n")
    assert said(her) == []


def test_she_opens_once_with_a_plan_that_is_due(heartline, endpoint, her):
    endpoint.json_answers.append({"plans": [{"text": "用户要去面试", "when": "明天"}]})
    her.chat("我明天要去面试", now=datetime.now(her.zone) - timedelta(days=3))
    her.flush()
    assert "用户要去面试" in heartline("plans").out
    endpoint.replies.append("面试怎么样？")
    assert heartline("chat").out == "面试怎么样？\n"
    assert heartline("chat").out == ""


def test_labels_follow_her_language(heartline):
    assert "Take back the last exchange" in heartline("chat", "-c", "wren", typed="/help").out
    assert "撤回上一轮对话" in heartline("chat", typed="/help").out


def test_text_stays_text(heartline, endpoint, her):
    endpoint.reply = LOUD
    her.add_fact(LOUD)
    line = LOUD.strip()
    out = heartline("chat", typed=f"{line}\n/why\n/facts\n/recall oops\n/versions\n/undo").out
    assert out.count("[bold]a[/bold] [/oops] :smile: {0}") >= 6
    assert not set(out) & set("\x1b\x07\x9b\u202e\r")


def test_a_chosen_greeting_opens_her_prompt_in_later_sittings_too(heartline, endpoint, home):
    info = {"greeting": "门口。", "alternateGreetings": ["码头。", "雨夜。"], "startWith": ["在吗", "在。"]}
    save_character("xia", CharacterFiles(info), home)
    endpoint.reply = "嗯"
    assert "1 到 3" in heartline("chat", "-c", "xia", typed="/greeting 4").error
    first = heartline("chat", "-c", "xia", typed="/greeting 3\n/greeting\n/greeting\n风真大\n")
    assert first.out.split() == ["雨夜。", "门口。", "码头。", "嗯"]
    assert "已经开始" in heartline("chat", "-c", "xia", typed="好冷\n/greeting\n").error
    lines = [message["content"] for message in endpoint.chats[-1].messages[1:-1]]
    assert lines == ["在吗", "在。\n\n码头。", "风真大", "嗯"]
    assert "好冷" in heartline("undo", "-c", "xia").out

    heartline("chat", "-c", "xia", "--user", "another", typed="你好")
    assert "门口。" in endpoint.chats[-1].prompt


@pytest.mark.parametrize(
    ("failure", "chinese", "english"),
    [
        (Fault(401), "API 密钥不对", "needs an API key"),
        (Fault(402), "模型账户的余额不足", "HTTP 402"),
        (Fault(404), "模型名称或接口地址不对", "has no model"),
        (Fault(429), "请求太频繁", "rate limit"),
        (Fault(503), "模型服务出了故障", "HTTP 503"),
        (Answer("一半", cut="drop"), "模型没有答完", "broke off"),
        (Answer("", "content_filter"), "这条回复被", "content filter"),
    ],
    ids=range(7),
)
def test_a_failing_model_is_explained_in_her_language(heartline, endpoint, failure, chinese, english):
    endpoint.reply = failure
    told, plain = (heartline("chat", "-c", her, typed="你好").error for her in ("xiaoman", "wren"))
    assert told.startswith(chinese)
    assert told.endswith(plain)
    assert english in plain
    assert plain.isascii()
