"""A long chat of short turns, to weigh the data folder and to time a turn."""

import random
from datetime import datetime, timedelta

from tests.fakes import FakeChat, FakeEmbeddings, fake_companion, reflected_message

WIDTH = 384  # That of the default embedder.
START = datetime(2026, 1, 1, 9)
PEOPLE = ("同事", "妈妈", "室友", "小林", "表弟", "老同学", "邻居", "教练")
PLACES = ("河边", "菜市场", "图书馆", "新开的面馆", "医院", "体育馆", "花店", "火车站", "山上", "电影院")
DEEDS = ("散步", "买了橘子", "聊了很久", "拍了照片", "吃了午饭", "等了半小时", "淋了雨", "看见一只猫")


def companion(home):
    def reflection(messages):
        """A summary for one turn in two, and a fact for one in ten."""
        said = reflected_message(messages[-1].text)
        number = int(said.rpartition(" ")[2])
        facts = [{"text": f"用户常{said[1:]}", "quote": said}] if number % 10 == 0 else []
        return {"summary": f"用户{said[1:]}" if number % 2 == 0 else "", "facts": facts}

    return fake_companion(
        home=home,
        model=FakeChat(answer=lambda messages: "听起来不错，后来呢？下次也带我去看看吧。"),
        helper_model=FakeChat(answer=reflection),
        embeddings=FakeEmbeddings(WIDTH, model="wide"),
    )


def say(her, number):
    chance = random.Random(number)
    said = f"我和{chance.choice(PEOPLE)}在{chance.choice(PLACES)}{chance.choice(DEEDS)} {number}"
    her.chat(said, now=START + timedelta(hours=number))
    her.model.prompts.clear()
    her.helper.prompts.clear()


def weight(home):
    return sum(path.stat().st_size for path in home.iterdir())


def grow(home, start, end):
    """The folder's bytes after these turns: while she is open, with SQLite's log, and then closed."""
    with companion(home) as her:
        for number in range(start, end):
            say(her, number)
        her.flush()
        in_use = weight(home)
    return in_use, weight(home)
