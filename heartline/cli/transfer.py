"""Bringing a character or a history in, and taking it out again."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Literal

import typer

from heartline.cli.options import CharacterOption, UserOption, YesOption, opened
from heartline.cli.output import confirm, one_line, progress, say, tell
from heartline.errors import ModelError
from heartline.inputs import DEFAULT_USER
from heartline.transfer.report import ExportFormat, IfExists, Imported

_DEFAULT_ENDINGS = {"jsonl": ".jsonl", "markdown": ".md", "card": ".png", "moechat": ""}

DryRunOption = Annotated[bool, typer.Option("--dry-run", help="Say what would happen, and change nothing.")]


def import_(
    path: Annotated[Path, typer.Argument(help="A card, lorebook, chat log, MoeChat folder or export.")],
    character: Annotated[
        str | None,
        typer.Option(
            "--character",
            "-c",
            metavar="ID",
            help="Whom to create or add to.  [default: the one that the file names, else xiaoman]",
        ),
    ] = None,
    user: UserOption = DEFAULT_USER,
    dry_run: DryRunOption = False,
    if_exists: Annotated[
        IfExists, typer.Option(help="What to do with a different character or world book of that id.")
    ] = "refuse",
    date_order: Annotated[
        Literal["dmy", "mdy"] | None, typer.Option(help="How to read a date such as 03/04/2025.")
    ] = None,
    encoding: Annotated[str, typer.Option(metavar="NAME", help="Of a CSV file, such as gbk.")] = "utf-8",
) -> None:
    """Bring in a character, a world book or old chats."""
    with opened(None) as her, ExitStack() as bar:
        advance, shown = None, 0

        def show(done: int, total: int) -> None:
            nonlocal advance, shown
            advance = advance or bar.enter_context(progress("Importing", total))
            advance(done - shown)
            shown = done

        report = her.import_file(
            path,
            character=character,
            user=user,
            dry_run=dry_run,
            progress=show,
            if_exists=if_exists,
            date_order=date_order,
            encoding=encoding,
        )
    _describe(report, dry_run)


def export(
    path: Annotated[Path | None, typer.Argument(help="Where to write.  [default: her id, here]")] = None,
    format: Annotated[
        ExportFormat | None, typer.Option("--format", "-f", help="[default: by the ending, or jsonl]")
    ] = None,
    character: CharacterOption = None,
    user: UserOption = DEFAULT_USER,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace a file that exists.")] = False,
) -> None:
    """Write out everything, a diary, a card or a MoeChat folder."""
    with opened(character) as her:
        path = path or Path(her.character.id + _DEFAULT_ENDINGS[format or "jsonl"])
        report = her.export(path, format=format, user=user, overwrite=overwrite)
    held = "her card" if report.format == "card" else _counts(message=report.messages, fact=report.facts)
    say(f"Wrote {report.path}: {held or 'the character alone'}.")
    for note in report.notes:
        say(f"Note: {one_line(note)}.")


def extract_facts(
    character: CharacterOption = None,
    user: UserOption = DEFAULT_USER,
    dry_run: DryRunOption = False,
    yes: YesOption = False,
) -> None:
    """Have the helper model read imported chats for facts."""
    with opened(character) as her:
        calls = her.queue_unread(user=user, dry_run=True)
        if not calls:
            say("Every turn has been read.")
            return
        say(f"This makes {_counts(call=calls)} to the helper model, one for each turn that it has not read.")
        if dry_run or not confirm("Go ahead? Ctrl-C stops it, and it goes on from there next time.", yes=yes):
            return
        before = {fact.id for fact in her.facts(user=user, history=True)}
        with progress("Reading", calls) as advance:
            her.extract_facts(user=user, progress=advance)
        new = {fact.id for fact in her.facts(user=user, history=True)} - before
        left = her.backlog(user=user)
        learnt = _counts(fact=len(new)) or "nothing new"
        say(f"Read {max(0, calls - left.waiting):,} of {calls:,}, and learnt {learnt}.")
        if left.failed:
            raise ModelError(
                f"{_counts(call=left.failed)} failed; run this again to retry. {left.last_error}"
            )


def _describe(report: Imported, dry_run: bool) -> None:
    for line in report.skipped:
        tell(line)
    if unlisted := report.skipped_count - len(report.skipped):
        tell(f"And {unlisted:,} more.")
    verb = f"would be {report.character_was}" if dry_run else report.character_was
    state = "" if report.character_was == "unchanged" else f" ({verb})"
    say(one_line(f"{report.kind} → character {report.character}{state}, user {report.user}"))
    for note in report.notes:
        say(f"Note: {one_line(note)}.")
    counts = _counts(
        message=report.messages, fact=report.facts, lore_entry=report.lore_entries, alias=report.aliases
    )
    parts = ("the character" if state else "", counts, "her mood" if report.mood else "")
    say(f"{'Would import' if dry_run else 'Imported'}: {', '.join(filter(None, parts)) or 'nothing new'}.")
    say(f"Already there: {report.already_there:,}. Skipped: {report.skipped_count:,}.")


def _counts(**counts: int) -> str:
    plurals = {"lore_entry": "lore_entries", "alias": "aliases"}
    named = ((n, noun if n == 1 else plurals.get(noun, f"{noun}s")) for noun, n in counts.items() if n)
    return ", ".join(f"{n:,} {noun.replace('_', ' ')}" for n, noun in named)
