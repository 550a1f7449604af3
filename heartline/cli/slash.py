"""The chat's commands. Each takes the sitting, and whatever was typed after its name."""

import re
from collections.abc import Callable

from heartline.characters.greetings import greeting_number, greetings, numbered
from heartline.cli.forget import offer, read_period
from heartline.cli.mood import show_mood
from heartline.cli.output import aligned, say
from heartline.cli.talk import Talk
from heartline.cli.view import quoted
from heartline.cli.why import message_of, show_why
from heartline.errors import InputError, NotFoundError
from heartline.records import Turn

# A Chinese keyboard may give the full-width slash, and no space before Chinese words.
_COMMAND = re.compile(r"[/／]([a-z]+)(?![!-~])\s*(.*)", re.IGNORECASE | re.DOTALL)
_NUMBERS = re.compile(r"(?:^|\s+)(\d{1,4}(?:[\s,，]+\d{1,4})*)$")


def respond(talk: Talk, line: str) -> None:
    """Send a message, or run a command."""
    line = line.strip()
    if found := _COMMAND.fullmatch(line):
        name = found[1].lower()
        if not (command := COMMANDS.get("quit" if name == "exit" else name)):
            raise InputError(talk.labels("no_command", name=f"/{name[:40]}"))
        command(talk, found[2])
    else:
        talk.send(line[1:] if line.startswith("//") else line)


def _why(talk: Talk, _: str) -> None:
    talk.view.listed.clear()
    show_why(talk.view, talk.last())


def _recall(talk: Talk, text: str) -> None:
    if not text:
        raise _misused(talk, "recall")
    talk.view.listed.clear()
    talk.view.memories(found := talk.her.recall(text, user=talk.user), notes=True)
    if not found:
        talk.view.empty("no_memories")


def _facts(talk: Talk, _: str) -> None:
    view = talk.view
    view.listed.clear()
    view.facts(facts := talk.her.facts(user=talk.user))
    if not facts:
        view.empty("no_facts")
    if plans := [plan for plan in talk.her.plans(user=talk.user) if plan.open]:
        view.heading("plans")
        view.plans(plans)


def _mood(talk: Talk, _: str) -> None:
    show_mood(talk.view)


def _retry(talk: Talk, _: str) -> None:
    turn, message = _last_message(talk)
    talk.send(message, replacing=turn.id)


def _edit(talk: Talk, text: str) -> None:
    turn, message = _last_message(talk)
    if text := text or talk.reword(message):
        talk.send(text, replacing=turn.id)


def _versions(talk: Talk, choice: str) -> None:
    last, labels = talk.last(), talk.labels
    versions = {str(n): talk.her.turn(id_, user=talk.user) for n, id_ in enumerate(last.versions, 1)}
    if choice:
        if choice not in versions:
            raise InputError(labels("no_number", number=choice[:40]))
        _go_to(talk, versions[choice])
        return
    for number, turn in versions.items():
        asked = f"{labels.pair('you', quoted(turn.message))} " if turn.message else ""
        say(f"{number:>2}. {asked}{labels('present') if turn.id == last.id else ''}".rstrip(), "dim")
        say(f"    {quoted(turn.reply or '…')}")
    say(labels("choose_version"), "dim")


def _undo(talk: Talk, _: str) -> None:
    talk.last()
    talk.undone.append(turn := talk.her.undo(user=talk.user, thread=talk.thread))
    say(talk.labels("undone", text=quoted(turn.message or turn.reply or "")), "dim")


def _redo(talk: Talk, _: str) -> None:
    if not talk.undone:
        raise InputError(talk.labels("nothing_undone"))
    _go_to(talk, talk.her.turn(talk.undone.pop().id, user=talk.user))


def _forget(talk: Talk, what: str) -> None:
    """Words that are neither numbers, ids nor a period are searched for."""
    words, ids = _with_numbers(talk, what) if _NUMBERS.fullmatch(what) else (what, [])
    span = read_period(words, talk.her.zone) if words else None
    if not ids and not span:
        ids = words.split() or [talk.last().id]
    talk.view.listed.clear()
    try:
        offer(talk.view, ids, span, talk.ask, talk.ask)
    except NotFoundError:
        if not words:
            raise
        _recall(talk, words)
        if talk.view.listed:
            say(talk.labels("choose_memory"), "dim")


def _alias(talk: Talk, text: str) -> None:
    word, ids = _with_numbers(talk, text)
    if ids and not word:
        raise _misused(talk, "alias")
    if word and not ids:
        turn, _ = _last_message(talk)
        ids = [message.id if (message := message_of(talk.view, turn)) else turn.id]
    talk.view.listed.clear()
    if word:
        talk.view.bind(word, ids)
    else:
        talk.view.aliases()


def _greeting(talk: Talk, choice: str) -> None:
    character, count = talk.her.character, len(greetings(talk.her.character))
    if count < 2:
        raise InputError(talk.labels("no_greetings"))
    if talk.her.history(user=talk.user, thread=talk.thread, limit=1):
        raise InputError(talk.labels("begun"))
    if choice and choice not in map(str, range(1, count + 1)):
        raise InputError(talk.labels("which_greeting", count=count))
    talk.thread = numbered(talk.thread, int(choice or greeting_number(character, talk.thread) % count + 1))
    talk.greet()


def _help(talk: Talk, _: str) -> None:
    for line in aligned([_usage(talk, name) for name in COMMANDS]):
        say(line)
    say(talk.labels("help_footer"), "dim")


def _quit(talk: Talk, _: str) -> None:
    talk.over = True


def _usage(talk: Talk, name: str) -> list[str]:
    return f"/{name} {talk.labels(f'help_{name}')}".split("\t")


def _misused(talk: Talk, name: str) -> InputError:
    return InputError(talk.labels("needs", usage=_usage(talk, name)[0]))


def _last_message(talk: Talk) -> tuple[Turn, str]:
    turn = talk.last()
    if turn.message is None:
        raise InputError(talk.labels("she_spoke_last"))
    return turn, turn.message


def _go_to(talk: Talk, turn: Turn) -> None:
    talk.her.switch(turn.id, user=talk.user)
    say(talk.labels("restored", text=quoted(turn.message or turn.reply or "")), "dim")
    if turn.message and turn.reply:
        talk.speak([turn.reply])


def _with_numbers(talk: Talk, text: str) -> tuple[str, list[str]]:
    """The words, and the ids for which the numbers after them stand."""
    if not (found := _NUMBERS.search(text[:1000])):
        return text, []
    numbers, listed = [int(number) for number in re.findall(r"\d+", found[1])], talk.view.listed
    if unknown := [number for number in numbers if not 1 <= number <= len(listed)]:
        raise InputError(talk.labels("no_number", number=unknown[0]))
    return text[: found.start()], [listed[number - 1] for number in numbers]


COMMANDS: dict[str, Callable[[Talk, str], None]] = {
    "why": _why,
    "recall": _recall,
    "facts": _facts,
    "mood": _mood,
    "retry": _retry,
    "edit": _edit,
    "versions": _versions,
    "undo": _undo,
    "redo": _redo,
    "forget": _forget,
    "alias": _alias,
    "greeting": _greeting,
    "help": _help,
    "quit": _quit,
}
