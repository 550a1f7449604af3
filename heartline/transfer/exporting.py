"""Write a user's memory, or the character herself, for use elsewhere."""

from collections.abc import Iterable
from pathlib import Path
from typing import get_args

from sqlalchemy import select

from heartline.characters import read_files
from heartline.characters.folder import write_folder
from heartline.errors import InputError
from heartline.files import write_whole
from heartline.formats.card_png import write_png_card
from heartline.formats.contents import Fact, Remarks
from heartline.formats.full_export import export_lines
from heartline.formats.markdown import diary_lines
from heartline.formats.moechat_writer import moechat_files
from heartline.memory.mind import Mind
from heartline.memory.owner import Owner, mine
from heartline.records import Message
from heartline.stores.tables import messages
from heartline.transfer.report import Exported, ExportFormat
from heartline.transfer.snapshot import snapshot

ENDINGS: dict[str, ExportFormat] = {".jsonl": "jsonl", ".md": "markdown", ".png": "card"}

_LIVE = (
    select(*messages.c["id", "said_at", "role", "text", "speaker", "summary"])
    .where(mine(messages, messages.c.live))
    .order_by(messages.c.said_at, messages.c.key)
)


def export_path(
    mind: Mind, character: str, user: str, path: Path, kind: ExportFormat | None, *, overwrite: bool
) -> Exported:
    kind = kind or ENDINGS.get(path.suffix.lower())
    if kind is None or kind not in get_args(ExportFormat):
        raise InputError(f"Name a format for {path} with --format: {', '.join(get_args(ExportFormat))}.")
    if kind != "moechat" and path.exists() and not (overwrite and path.is_file()):
        raise InputError(
            f"{path} already exists. Choose another name, or pass --overwrite to replace a file."
        )
    her, remarks = mind.world(character).character, Remarks()
    files = read_files(her.folder)
    if kind == "card":
        _write(path, [write_png_card(her, files)])
        return Exported(path, kind, 0, 0, [])

    relationship = mind.relationship(character, user)
    owner = relationship.owner
    if not owner.version.id:
        remarks.note(f"{character} has no memory of the user {owner.user!r}")
    if kind == "jsonl":
        saved = snapshot(owner)
        _write(path, export_lines(her.id, owner.user, files, saved))
        spoken = sum(bool(message.text) for turn in saved.turns for message in turn.messages)
        return Exported(
            path, kind, spoken, sum(bool(fact.text) for fact in saved.facts), remarks.note_lines()
        )

    said, known = _live_messages(owner), relationship.facts.ledger().facts.values()
    facts = [Fact(fact.text, fact.since) for fact in known if fact.until is None]
    if kind == "markdown":
        _write(path, map(str.encode, diary_lines(her, said, facts, mind.zone)))
    else:
        mood = next(reversed(relationship.moods.records()), None)
        write_folder(path, moechat_files(her, files, said, facts, mood, mind.zone, remarks))
    return Exported(path, kind, len(said), len(facts), remarks.note_lines())


def _live_messages(owner: Owner) -> list[Message]:
    return [Message(id_, owner.time(said_at), *rest) for id_, said_at, *rest in owner.rows(_LIVE)]


def _write(path: Path, parts: Iterable[bytes]) -> None:
    try:
        write_whole(path, parts)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
