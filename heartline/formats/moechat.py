"""Read a MoeChat character folder. Its vectors and pickles are never opened."""

import re
from collections import defaultdict, deque
from dataclasses import replace
from datetime import UTC, datetime, timedelta, tzinfo
from pathlib import Path
from typing import Any

from heartline.characters import CharacterFiles, read_files
from heartline.characters.documents import validate
from heartline.characters.folder import id_from
from heartline.emotion import MoodRecord
from heartline.errors import InputError
from heartline.files import read_bytes
from heartline.formats.contents import (
    Contents,
    Fact,
    MessageIds,
    ReadOptions,
    Remarks,
    clean_text,
    within_limit,
)
from heartline.formats.records import json_lines, parse_json, skipping, yaml_items
from heartline.formats.timestamps import parse_time
from heartline.inputs import MAX_FACT
from heartline.records import Message, Role

SMALL_TALK = "日常闲聊"
FIRST_FACT = "第一次相遇"
STATES = {"正常": "normal", "爆发中": "meltdown", "冷却恢复": "recovering"}

_DIARIES = ("memorys", "memory")
_OPEN, _CLOSE = "<用户对话内容或动作>", "</用户对话内容或动作>"
_CLOCK = re.compile(r"<当前时间>([^<]{1,40})</当前时间>")
_WRITTEN_TIME = re.compile(r"时间[：:] ?([^\n]*)")
_USER = re.compile(r"^\{\{user\}\}[：:]", re.MULTILINE)
_REPLY = re.compile(r"^\{\{char\}\}[：:]", re.MULTILINE)
# Two zones differ by at most this much.
_ZONE_SPREAD = timedelta(hours=26)


def is_moechat_folder(folder: Path) -> bool:
    return any((folder / name).exists() for name in ("info.yaml", "core_mem.yml", *_DIARIES))


def read_moechat(folder: Path, options: ReadOptions, remarks: Remarks) -> Contents:
    """The oldest folders have no info.yaml; what they hold is then added to another character."""
    zone, books = options.zone, _world_books(folder, remarks)
    contents = Contents("MoeChat folder", remarks, ongoing=True)
    if (folder / "info.yaml").is_file():
        files = read_files(folder)
        contents.name = str(files.info.get("name") or folder.resolve().name)
        info = files.info | {"name": contents.name}
        contents.character = replace(files, info=info, books=files.books | books)
        _note_unused(files, remarks)
    else:
        contents.books = books

    ids = MessageIds()
    diary = _diary(folder, zone, ids, remarks)
    messages = sorted(diary + _history(folder, diary, zone, ids, remarks), key=lambda m: m.time.timestamp())
    with skipping(remarks):
        contents.mood = _mood(folder / "emotion_state.json", messages, zone)
    contents.messages = _summary(folder / "context_summary.md", messages, ids, remarks) + messages
    contents.facts = _facts(folder / "core_mem.yml", zone, remarks)
    return contents


def _note_unused(files: CharacterFiles, remarks: Remarks) -> None:
    if files.info.get("avatar") and not files.avatar:
        remarks.note("The avatar is not a picture in the folder. Copy one to her folder as avatar.png")
    if isinstance(emotion := files.info.get("emotionSetting"), dict):
        for key in ("emotion_profile_matrix", "CYCLE_LENGTH_DAYS"):
            remarks.note(f"Not honoured: emotionSetting.{key}, which is kept", bool(emotion.get(key)))


def _world_books(folder: Path, remarks: Remarks) -> dict[str, Any]:
    books: dict[str, dict[str, str]] = defaultdict(dict)
    for path in sorted((folder / "data_base").glob("[!.]*")):
        if path.is_file() and not path.is_symlink() and path.suffix != ".pkl":
            for key, text in yaml_items(path, remarks):
                if text is None or isinstance(text, dict | list):
                    remarks.skip(f"{path}: {str(key)[:40]}: expected a trigger phrase and its text.")
                else:
                    books[id_from(path.stem, "world")][str(key)] = str(text)
    return dict(books)


def _diary(folder: Path, zone: tzinfo, ids: MessageIds, remarks: Remarks) -> list[Message]:
    # By time and words, since an upgraded folder holds a day in both formats.
    found: dict[tuple[float, str, str], tuple[datetime, str]] = {}
    for path in sorted(path for name in _DIARIES for path in (folder / name).rglob("[!.]*")):
        if path.suffix.lower() == ".jsonl":
            rows = json_lines(path, remarks, nan=True)  # A failed vector costs nothing here.
        elif path.suffix.lower() in (".yaml", ".yml"):
            rows = (
                (f"{path}, entry {stamp}", {"timestamp": stamp, **(row if isinstance(row, dict) else {})})
                for stamp, row in yaml_items(path, remarks)
            )
        else:
            remarks.note("Pickled vectors are not loaded; they are made again", path.suffix == ".pkl")
            continue
        for where, row in rows:
            with skipping(remarks):
                said, replied = _exchange(row, where)
                time = _diary_time(row, path, where, zone, remarks)
                tag = within_limit(clean_text(str(row.get("text_tag") or "")), where)
                found.setdefault((time.timestamp(), said, replied), (time, "" if tag == SMALL_TALK else tag))
    messages = []
    for (_, said, replied), (time, tag) in sorted(found.items(), key=lambda item: item[0][0]):
        if said:
            messages.append(Message(ids.next(time, "user", said), time, "user", said, summary=tag))
        if replied:
            messages.append(Message(ids.next(time, "assistant", replied), time, "assistant", replied))
    return messages


def _exchange(row: dict[str, Any], where: str) -> tuple[str, str]:
    text = clean_text(str(row.get("msg") or ""))
    user = _USER.search(text)
    # Recalled memories nest whole earlier exchanges, so the reply follows the last block.
    reply = _REPLY.search(text, max(text.rfind(_CLOSE), user.end() if user else 0))
    said = _own_words(text[user.end() : reply.start() if reply else None]) if user else ""
    replied = text[reply.end() :].strip() if reply else ""
    if not (said or replied):
        raise InputError(f"{where}: msg holds no {{{{user}}}}： or {{{{char}}}}： line.")
    return within_limit(said, where), within_limit(replied, where)


def _own_words(assembled: str) -> str:
    """MoeChat stores the user's message with the mood, lore and memories that it put in front."""
    _, found, last = assembled.rpartition(_OPEN)
    return (last.partition(_CLOSE)[0] if found else assembled).strip()


def _diary_time(row: dict[str, Any], path: Path, where: str, zone: tzinfo, remarks: Remarks) -> datetime:
    line = _WRITTEN_TIME.match(str(row.get("msg")).lstrip())
    if row.get("timestamp") is None and line:
        return parse_time(line[1], zone, where)
    stamped = parse_time(row.get("timestamp"), zone, where)
    try:
        written = parse_time(line[1], zone, where) if line else stamped
    except InputError:
        return stamped
    if abs(written - stamped) <= _ZONE_SPREAD:
        return stamped
    time = written if path.stem == f"{written.year}-{written.month}-{written.day}" else stamped
    remarks.note(f"{where}: timestamp says {stamped:%F} and the text says {written:%F}; used {time:%F}")
    return time


def _history(
    folder: Path, diary: list[Message], zone: tzinfo, ids: MessageIds, remarks: Remarks
) -> list[Message]:
    """The messages of history.yaml that the diary lacks. An undated one takes its neighbour's time."""
    path = folder / "history.yaml"
    if not path.is_file():
        return []
    known: dict[tuple[Role, str], deque[datetime]] = defaultdict(deque)
    for message in diary:
        known[message.role, message.text].append(message.time)
    new: list[tuple[Role, str, datetime | None, bool]] = []
    first = latest = None
    dated = False
    for number, item in yaml_items(path, remarks):
        with skipping(remarks):
            where = f"{path}, entry {number}"
            if not isinstance(item, dict) or not item.get("content") or not item.get("role"):
                raise InputError(f"{where}: expected a role and content.")
            role, content = item["role"], clean_text(str(item["content"]))
            if role not in ("user", "assistant"):
                remarks.note("System and hidden messages are left out")
                continue
            text = within_limit(_own_words(content) if role == "user" else content, where)
            if role == "user" and (dated := bool(clocks := _CLOCK.findall(content))):
                latest = parse_time(clocks[-1], zone, where)
            if times := known.get((role, text)):
                latest = times.popleft()
            elif text:
                new.append((role, text, latest, dated))
            first = first or latest
    remarks.note("Undated messages in history.yaml were given an estimated time", sum(not n[3] for n in new))
    otherwise = first or (diary[-1].time if diary else _modified(path))
    return [
        Message(ids.next(time if dated else None, role, text), time or otherwise, role, text)
        for role, text, time, dated in new
    ]


def _summary(path: Path, messages: list[Message], ids: MessageIds, remarks: Remarks) -> list[Message]:
    """It sums up what came before, so it goes first, as something that she wrote."""
    if not path.is_file():
        return []
    try:
        text = within_limit(clean_text(read_bytes(path).decode("utf-8-sig")), path)
    except UnicodeError:
        remarks.skip(f"{path} is not UTF-8 text. Save it as UTF-8.")
        return []
    time = messages[0].time if messages else _modified(path)
    return [Message(ids.next(None, "assistant", text), time, "assistant", text)] if text else []


def _facts(path: Path, zone: tzinfo, remarks: Remarks) -> list[Fact]:
    facts = []
    for key, item in yaml_items(path, remarks) if path.is_file() else ():
        with skipping(remarks):
            if not isinstance(item, dict) or not (text := clean_text(str(item.get("text") or ""))):
                raise InputError(f"{path}, entry {key}: there is no text.")
            if within_limit(text, f"{path}, entry {key}", MAX_FACT) != FIRST_FACT:
                facts.append(Fact(text, parse_time(item.get("time"), zone, f"{path}, entry {key}")))
    return facts


def _mood(path: Path, messages: list[Message], zone: tzinfo) -> MoodRecord | None:
    """The file has no time of its own; MoeChat writes it at each message."""
    if not path.is_file():
        return None
    saved = parse_json(read_bytes(path), path)
    if (
        not isinstance(saved, dict)
        or (state := STATES.get(str(saved.get("character_state", "正常")))) is None
    ):
        raise InputError(f"{path}: character_state must be one of {', '.join(STATES)}.")
    at = messages[-1].time if messages else _modified(path)
    latent = saved.get("latent_emotions")
    record = {
        "at": at,
        "valence": saved.get("valence") or 0,
        "arousal": saved.get("arousal") or 0,
        "effective_arousal": saved.get("arousal") or 0,
        "frustration": (latent.get("frustration") or 0) if isinstance(latent, dict) else 0,
        "state": state,
    }
    if state != "normal" and saved.get("meltdown_start_time"):
        since = parse_time(saved["meltdown_start_time"], zone, path)
        record |= {"at": max(at, since), "minutes_in_state": max(0, (at - since).total_seconds() / 60)}
    if re.fullmatch(r"[1-9]\d?", str(saved.get("cycle_day"))) and saved.get("last_cycle_update_timestamp"):
        updated = parse_time(saved["last_cycle_update_timestamp"], zone, path)
        record["cycle_start"] = updated.date() - timedelta(days=int(saved["cycle_day"]) - 1)
    return validate(MoodRecord, record, path)


def _modified(path: Path) -> datetime:
    return datetime.fromtimestamp(int(path.stat().st_mtime), UTC)
