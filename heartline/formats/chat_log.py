"""Chat logs: SillyTavern's JSONL, and plain JSONL, JSON or CSV of time, role and text."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import Any

from heartline.errors import InputError
from heartline.formats.contents import Contents, MessageIds, ReadOptions, Remarks, clean_text, within_limit
from heartline.formats.records import skipping
from heartline.formats.timestamps import date_order, parse_time
from heartline.inputs import MAX_NAME
from heartline.records import Message, Role

Records = Iterable[tuple[str, dict[str, Any]]]

_COLUMNS = {
    "time": ("time", "timestamp", "datetime", "created_at", "send_date", "时间", "date", "日期"),
    "role": ("role", "角色", "sender", "from", "发送者"),
    "text": ("text", "content", "message", "内容", "消息"),
    "speaker": ("speaker", "name", "说话人"),
}
_ROLES: dict[str, Role] = {
    **dict.fromkeys(("user", "human", "me", "用户", "我"), "user"),
    **dict.fromkeys(("assistant", "ai", "bot", "char", "character", "model", "助手", "角色"), "assistant"),
}
_NOT_SPOKEN = ("system", "tool", "developer", "系统")


def is_log_record(record: object) -> bool:
    return isinstance(record, dict) and (
        "mes" in record or _is_header(record) or "role" in named_columns(record)
    )


def read_log(records: Records, options: ReadOptions, remarks: Remarks) -> Contents:
    rows, tavern = [], False
    for where, record in records:
        if _is_header(record):
            tavern = True
        elif "mes" in record:
            tavern = True
            rows.append((where, _from_tavern(record)))
        else:
            rows.append((where, named_columns(record)))
    order = options.date_order or date_order((where, row.get("time")) for where, row in rows)

    ids, messages = MessageIds(), []
    for where, row in rows:
        with skipping(remarks):
            written = unicodedata.normalize("NFKC", str(row.get("role") or "")).strip()
            if written.lower() in _NOT_SPOKEN:
                remarks.note("System and hidden messages are left out")
                continue
            if (role := _ROLES.get(written.lower())) is None:
                raise InputError(f"{where}: the role must be user or assistant, and is {written[:40]!r}.")
            if not (text := within_limit(_text(row.get("text")), where)):
                raise InputError(f"{where}: there is no text.")
            time = parse_time(row.get("time"), options.zone, where, order)
            speaker = clean_text(str(row.get("speaker") or ""))[:MAX_NAME]
            messages.append(Message(ids.next(time, role, text), time, role, text, speaker))

    if not tavern:
        return Contents("chat log", remarks, messages=_oldest_first(messages))
    names = Counter(message.speaker for message in messages if message.role == "assistant")
    name = names.most_common(1)[0][0] if names else ""
    # File order is the truth here: times are to the minute, and a swipe carries a later one.
    return Contents("SillyTavern chat", remarks, name=name, messages=messages)


def _is_header(record: dict[str, Any]) -> bool:
    return (
        "mes" not in record and ("chat_metadata" in record or "user_name" in record) and "role" not in record
    )


def named_columns(record: dict[str, Any]) -> dict[str, Any]:
    given = {key.strip().lower(): value for key, value in record.items()}
    row = {
        column: given[name] for column, names in _COLUMNS.items() for name in reversed(names) if name in given
    }
    day, clock = given.get("date") or given.get("日期"), str(row.get("time"))
    if day and clock != day and ":" in clock[:6]:
        row["time"] = f"{day} {clock}"
    return row


def _from_tavern(record: dict[str, Any]) -> dict[str, Any]:
    """`mes` is the swipe that was chosen; the others were rejected."""
    hidden, by_user = (str(record.get(key)).lower() in ("true", "1") for key in ("is_system", "is_user"))
    return {
        "time": record.get("send_date") or record.get("gen_finished"),
        "role": "system" if hidden else "user" if by_user else "assistant",
        "text": record["mes"],
        "speaker": record.get("name"),
    }


def _text(value: object) -> str:
    """Chub wraps the text in an object, and OpenAI-style logs hold a list of parts."""
    if isinstance(value, list):
        return "\n".join(filter(None, map(_text, value)))
    if isinstance(value, dict):
        return _text(value.get("message", value.get("text")))
    return "" if value is None else clean_text(str(value))


def _oldest_first(messages: list[Message]) -> list[Message]:
    """A log written newest first is turned over, so that messages of the same minute keep their order."""
    if messages and messages[0].time > messages[-1].time:
        times = [message.time for message in messages]
        if times == sorted(times, reverse=True):
            messages.reverse()
    return sorted(messages, key=lambda message: message.time.timestamp())
