"""Small files in each format, made up for the tests."""

import base64
import json
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile
from zoneinfo import ZoneInfo

from PIL import Image, PngImagePlugin

from heartline.formats.contents import ReadOptions
from heartline.formats.detect import read_path

ZONE = ZoneInfo("Asia/Shanghai")

CARD_FIELDS = {
    "name": "Ada Quill",
    "description": "{{char}} keeps the lighthouse. {{ 7*7 }}",
    "personality": "Patient.",
    "scenario": "A storm.",
    "first_mes": "Come in, {{user}}.",
    "mes_example": "<START>\n{{user}}: Cold?\n{{char}}: Always.\n<START>\n{{char}}: Mind the stairs.",
}
CARD_BOOK = {
    "entries": [
        {"keys": [], "content": "The lamp never goes out.", "constant": True, "use_regex": True},
        {"keys": ["gull"], "content": "The gull is called Admiral.", "enabled": True, "insertion_order": 5},
    ]
}
WORLD_INFO = {
    "entries": {
        "0": {"uid": 0, "key": ["青岚宗"], "keysecondary": [], "selective": True, "content": "掌门是白鹤。"},
        "1": {"uid": 1, "key": ["白鹤"], "content": "白鹤怕水。", "order": 200, "scanDepth": None},
        "2": {"uid": 2, "key": ["青岚宗"], "content": "已废弃。", "disable": True},
    }
}
TAVERN_CHAT = [
    {"user_name": "unused", "character_name": "unused", "chat_metadata": {}},
    {"name": "Ada Quill", "is_user": False, "send_date": "April 10, 2025 9:05pm", "mes": "Come in."},
    {"name": "Sam", "is_user": True, "send_date": "April 10, 2025 9:05pm", "mes": "前天去爬山了"},
    {
        "name": "Ada Quill",
        "is_user": False,
        "send_date": "2025-04-10T13:06:00.000Z",
        "mes": "Which peak?",
        "swipes": ["A rejected reply.", "Which peak?"],
        "swipe_id": 1,
    },
    {"name": "System", "is_system": True, "send_date": 1744290400000, "mes": "A hidden note."},
]
CSV_LOG = (
    'time,role,text\n2025-04-20 21:05:00,user,"前天去爬山了, 很累"\n2025-04-20 21:06:00,assistant,哪座山？\n'
)


def read(path, **options):
    return read_path(path, ReadOptions(ZONE, **options))


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, list):
        content = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in content)
    elif isinstance(content, dict):
        content = json.dumps(content, ensure_ascii=False, indent=1)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def card(version=2, **fields):
    data = CARD_FIELDS | {"character_book": CARD_BOOK, "creator_notes": "Not for the prompt."} | fields
    return {"spec": f"chara_card_v{version}", "spec_version": f"{version}.0", "data": data}


def picture(kind="PNG", **cards):
    texts = PngImagePlugin.PngInfo()
    for keyword, document in cards.items():
        texts.add_text(keyword, base64.b64encode(json.dumps(document).encode()).decode())
    Image.new("RGB", (4, 4), "teal").save(output := BytesIO(), kind, pnginfo=texts)
    return output.getvalue()


def archive(members):
    with ZipFile(output := BytesIO(), "w", ZIP_DEFLATED) as zipped:
        for name, data in members.items():
            zipped.writestr(name, data)
    return output.getvalue()


def assembled(text, clock, recalled=""):
    own_words = f"<用户对话内容或动作>\n{text}\n</用户对话内容或动作>"
    return f"心情不错。{recalled}\n<当前时间>{clock}</当前时间>\n{own_words}\n"


def diary_row(stamp, clock, said, replied, tag="日常闲聊"):
    msg = f"时间：{clock}\n{{{{user}}}}：{said}\n{{{{char}}}}：{replied}"
    return {"timestamp": stamp, "text_tag": tag, "msg": msg, "vector": [0.1, 0.2]}


def moechat_folder(folder):
    first = diary_row(
        1751601600,
        "2025-07-04 12:00:00",
        assembled("给团子买了冻干", "2025-07-04 12:00:00"),
        "它爱吃吗？",
        "用户购置猫粮",
    )
    nested = assembled("早呀", "2025-07-05 08:00:00", recalled=first["msg"])
    history = [
        {"role": "system", "content": "当前时间"},
        {"role": "user", "content": nested},
        {"role": "assistant", "content": "早。\n睡得好吗？"},
        {"role": "user", "content": assembled("我去上班了", "2025-07-05 08:30:00")},
        {"role": "assistant", "content": "路上小心。"},
    ]
    files = {
        "info.yaml": "name: 阿澄\nuser: 阁下\nbirthday: 2000-01-01\nheight: 160\ndescription: 茶馆老板。\n"
        "settings:\n  enableEmotionSystem: true\n  loreBooksDepth: 2\n"
        "emotionSetting:\n  FRUSTRATION_THRESHOLD: 8\ngsvSetting:\n  seed: -1\n",
        "memory/2025-7-4.jsonl": [first],
        "memory/2025-7-5.jsonl": [diary_row(1751673600, "2025-07-05 08:00:00", nested, "早。\n睡得好吗？")],
        "memorys/2025-7-1.yaml": "1751342400:\n  text_tag: 用户学游泳\n  msg: |-\n"
        "    时间：2025-07-01 12:00:00\n"
        "    {{user}}：我在学游泳\n    {{char}}：加油。\n",
        "memorys/2025-7-1.pkl": b"not a pickle",
        "core_mem.yml": "# 核心记忆\n\naaaaaaaaaa:\n  text: 第一次相遇\n  time: '2025-07-01 11:00:00'\n"
        "0123456701:\n  text: 用户养了一只叫团子的猫\n  time: 2025-07-04 12:00:05\n",
        "data_base/茶馆.yaml": "听雨楼: 阿澄的茶馆，临河。\n1984: 茶馆开张的年份。\n",
        "data_base/tmp/cache.pkl": b"not a pickle",
        "emotion_state.json": {
            "valence": -0.5,
            "arousal": 0.4,
            "character_state": "正常",
            "latent_emotions": {"frustration": 3.0},
            "meltdown_start_time": None,
            "cycle_day": 3,
            "last_cycle_update_timestamp": "2025-07-05T00:00:00",
        },
        "history.yaml": "".join(f"- {json.dumps(item, ensure_ascii=False)}\n" for item in history),
    }
    for name, content in files.items():
        write(folder / name, content)
    return folder
