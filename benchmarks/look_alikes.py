"""Write a diary of 10,000 look-alike memories, with questions, for recall_quality.py.

    python benchmarks/look_alikes.py look_alikes.jsonl

A memory is a person, a place and an activity. Each has about 60 others that differ in just one of the
three, and 300 more are a bit like everything. A question names the person and the place, and puts
the activity in other words. Questions come three at a time on one activity, as talk does.
"""

import argparse
import json
import random
from datetime import datetime, timedelta
from itertools import product
from pathlib import Path

SIZE = 10_000
VAGUE = 300
RUNS = 100
PEOPLE = "妈妈 爸爸 姐姐 弟弟 外婆 表哥 室友 老板 邻居 师傅 阿杰 小雨 老周 林林 大伟 婷婷 阿芳 小舟 老高 乐乐"
PLACES = "杭州 成都 厦门 青岛 西安 南京 苏州 昆明 大理 武汉 长沙 桂林 重庆 天津 大连 洛阳 兰州 珠海 宁波 贵阳"
# What was done, and how it is asked about.
ACTIVITIES = {
    "吃了顿火锅": "涮肉",
    "爬了一整天山": "登高远足",
    "看了场电影": "进影院",
    "逛了博物馆": "参观文物展",
    "去医院挂了号": "找大夫瞧病",
    "骑了很久的自行车": "蹬单车",
    "听了场演唱会": "去歌手的现场",
    "买了两件衣服": "挑外套和裙子",
    "钓了一下午鱼": "垂钓",
    "喝了杯咖啡": "点拿铁",
    "拍了好多照片": "摄影留念",
    "打了场篮球": "投篮比赛",
    "游了一小时泳": "下水池",
    "搭帐篷住了一晚": "野外露营",
    "大吵了一架": "闹矛盾",
    "错过了火车": "没赶上高铁",
    "参加了婚礼": "喝喜酒",
    "看了几套房子": "找住处",
    "领养了一只小狗": "收留流浪犬",
    "烤了一炉面包": "做烘焙",
    "修好了电脑": "排除笔记本故障",
    "去书店待了半天": "挑小说",
    "种了几棵树": "栽苗绿化",
    "唱了一晚上歌": "去KTV",
    "下了几盘棋": "对弈",
}
ENDINGS = ("挺开心的。", "有点累。", "时间过得真快。", "下回还想去。", "回来已经很晚了。", "印象很深。")


def conversation() -> dict[str, object]:
    chance = random.Random(0)
    people, places = PEOPLE.split(), PLACES.split()
    events = chance.sample(list(product(people, places, ACTIVITIES)), SIZE - VAGUE)
    texts = [f"和{who}在{where}{what}，{chance.choice(ENDINGS)}" for who, where, what in events]
    texts += [
        f"和{'、'.join(chance.sample(people, 3))}去过{'、'.join(chance.sample(places, 3))}，吃喝玩乐都有。"
        for _ in range(VAGUE)
    ]
    start, step = datetime(2022, 1, 1), timedelta(hours=2)
    messages = [
        {"id": str(number), "time": (start + place * step).isoformat(), "role": "user", "text": texts[number]}
        for place, number in enumerate(chance.sample(range(SIZE), SIZE))
    ]
    questions = [
        {
            "text": f"我和{events[number][0]}在{events[number][1]}{ACTIVITIES[activity]}，感觉怎么样？",
            "now": (start + SIZE * step).isoformat(),
            "kind": "look_alike",
            "evidence": [str(number)],
        }
        for activity in chance.choices(list(ACTIVITIES), k=RUNS)
        for number in chance.sample([n for n, event in enumerate(events) if event[2] == activity], 3)
    ]
    return {"id": "look_alikes", "messages": messages, "questions": questions}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Write a diary of look-alike memories.")
    parser.add_argument("file", type=Path)
    parser.parse_args().file.write_text(json.dumps(conversation(), ensure_ascii=False) + "\n", "utf-8")
