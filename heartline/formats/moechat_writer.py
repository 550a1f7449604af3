"""Write a MoeChat character folder."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta, tzinfo
from typing import Any

from pydantic_core import to_json

from heartline.characters import Character, CharacterFiles
from heartline.characters.folder import folder_contents
from heartline.characters.macros import ORIGINAL
from heartline.characters.yaml_files import dump_yaml
from heartline.emotion import MoodRecord
from heartline.emotion.cycle import CYCLE_DAYS, cycle_day
from heartline.formats.contents import Fact, Remarks, exchanges
from heartline.formats.moechat import FIRST_FACT, SMALL_TALK, STATES
from heartline.records import Message

# MoeChat refuses a row without a vector of its own embedder's width, and never makes one again.
_BLANK_VECTOR = [0] * 768


def moechat_files(
    character: Character,
    files: CharacterFiles,
    messages: Sequence[Message],
    facts: Sequence[Fact],
    mood: MoodRecord | None,
    zone: tzinfo,
    remarks: Remarks,
) -> dict[str, bytes]:
    """The bytes of each file, by its path in the folder."""
    info = _info(character, files.info)
    if messages and character.settings.filter_period:
        info["settings"]["enableLongMemorySearchEnhance"] = False
        remarks.note("enableLongMemorySearchEnhance is off in the export: it needs MoeChat's own vectors")
    contents = folder_contents(CharacterFiles(info, {}, files.past, files.avatar))
    contents |= _world_books(character, remarks) | _diary(messages, zone)
    if recent := messages[max(0, len(messages) - character.settings.history_length) :]:
        contents["history.yaml"] = dump_yaml([{"role": m.role, "content": m.text} for m in recent])
    if facts:
        entries = (Fact(FIRST_FACT, min(fact.since for fact in facts)), *facts)
        contents["core_mem.yml"] = dump_yaml(
            {
                f"fact{number:06}": {"time": f"{fact.since.astimezone(zone):%F %T}", "text": fact.text}
                for number, fact in enumerate(entries)
            }
        )
    if mood:
        contents["emotion_state.json"] = to_json(_emotion_state(mood, zone), indent=2)
    return contents


def _info(character: Character, written: dict[str, Any]) -> dict[str, Any]:
    """MoeChat is strict about types, has other defaults, and has no place for a card's extra texts."""
    info = character.info
    typed = info.model_dump(by_alias=True, exclude_unset=True, exclude={"settings"})
    moved = ("scenario", "systemPrompt", "afterHistory")
    result = {
        key: value for key, value in (written | typed).items() if value is not None and key not in moved
    }
    prompts = (
        ORIGINAL.sub("", text) for text in (info.system_prompt, info.custom_prompt, info.after_history)
    )
    always = [entry.written for entry in character.lore if entry.unconditional]
    texts = {
        "customPrompt": "\n".join(filter(None, prompts)),
        "extraDescription": info.extra_description,
        "description": "\n".join(filter(None, (info.description, info.scenario, *always))),
    }
    settings = (written.get("settings") or {}) | info.settings.model_dump(by_alias=True)
    return result | {
        "name": character.name,
        **{key: text for key, text in texts.items() if text},
        "settings": {key: value for key, value in settings.items() if value is not None},
    }


def _world_books(character: Character, remarks: Remarks) -> dict[str, bytes]:
    books: dict[str, dict[str, str]] = defaultdict(dict)
    for entry in character.lore:
        if not entry.unconditional:
            book, trigger = books[entry.book], ", ".join(entry.keys) or entry.name or entry.content[:40]
            book[trigger] = f"{book.get(trigger, '')}\n{entry.content}".strip()
            conditional = bool(entry.secondary_keys or entry.group or entry.probability < 100)
            remarks.note("MoeChat finds lore by meaning alone, so its conditions are left out", conditional)
    return {f"data_base/{name}.yaml": dump_yaml(book) for name, book in books.items()}


def _diary(messages: Sequence[Message], zone: tzinfo) -> dict[str, bytes]:
    days: dict[str, bytearray] = defaultdict(bytearray)
    stamp = 0
    for said, replied in sorted(
        exchanges(messages), key=lambda pair: next(filter(None, pair)).time.timestamp()
    ):
        first = next(filter(None, (said, replied)))
        # The second is a row's key there, so no two may share one.
        stamp = max(stamp + 1, int(first.time.timestamp()))
        time = datetime.fromtimestamp(stamp, zone)
        user, char = (message.text if message else "" for message in (said, replied))
        row = {
            "timestamp": stamp,
            "text_tag": first.summary or SMALL_TALK,
            "msg": f"时间：{time:%F %T}\n{{{{user}}}}：{user}\n{{{{char}}}}：{char}",
            "vector": _BLANK_VECTOR,
        }
        days[f"memory/{time.year}-{time.month}-{time.day}.jsonl"] += to_json(row) + b"\n"
    return {name: bytes(rows) for name, rows in days.items()}


def _emotion_state(mood: MoodRecord, zone: tzinfo) -> dict[str, Any]:
    at = mood.at.astimezone(zone).replace(tzinfo=None)
    since = at - timedelta(minutes=mood.minutes_in_state)
    return {
        "valence": mood.valence,
        "arousal": mood.arousal,
        "character_state": next(word for word, state in STATES.items() if state == mood.state),
        "latent_emotions": {"frustration": mood.frustration},
        "meltdown_start_time": None if mood.state == "normal" else since.isoformat(),
        "cycle_day": cycle_day(at.date(), mood.cycle_start or at.date()),
        "cycle_length": CYCLE_DAYS,
        "last_cycle_update_timestamp": at.isoformat(),
    }
