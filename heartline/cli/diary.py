"""Looking into her diary, and moving along a thread."""

import math
from typing import Annotated

import typer

from heartline.cli.options import CharacterOption, ThreadOption, UserOption, resumed
from heartline.cli.output import one_line, say
from heartline.cli.view import quoted, viewing
from heartline.errors import InputError
from heartline.inputs import DEFAULT_THREAD, DEFAULT_USER

LimitOption = Annotated[int, typer.Option("--limit", "-n", min=1, help="The most to show.")]
_BAR = 12


def recall(
    text: Annotated[list[str], typer.Argument(help="A question, some words or a time.")],
    limit: LimitOption = 10,
    character: CharacterOption = None,
    user: UserOption = DEFAULT_USER,
) -> None:
    """Search her diary."""
    with viewing(character, user) as view:
        found = view.her.recall(" ".join(text), user=user, limit=limit)
        view.memories(found, notes=True)
        if not found:
            view.empty("no_memories")


def topics(
    limit: LimitOption = 20, character: CharacterOption = None, user: UserOption = DEFAULT_USER
) -> None:
    """Show what you talk about, thickest first."""
    with viewing(character, user) as view:
        labels, found = view.labels, view.her.topics(user=user, limit=limit)
        most = max((topic.count for topic in found), default=0)
        for topic in found:
            bar = ("█" * math.ceil(_BAR * topic.count / most)).ljust(_BAR)
            say(f"{bar} {one_line(' · '.join(topic.words))}", "bold")
            size = labels("topic", count=topic.count, days=topic.days)
            about = labels.listed(
                size, f"{topic.first:%Y-%m-%d} – {topic.last:%Y-%m-%d}", *map(labels, topic.emotions)
            )
            say(f"{'':{_BAR}} {about}", "dim")
            for example in topic.examples[:1]:
                say(f"{'':{_BAR}} {quoted(example.text)}")
        if not found:
            view.empty("no_topics")


def alias(
    word: Annotated[str | None, typer.Argument(help="Without it, the aliases are listed.")] = None,
    ids: Annotated[list[str] | None, typer.Argument(help="Memories, as 'recall' shows them.")] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Unbind the word.")] = False,
    character: CharacterOption = None,
    user: UserOption = DEFAULT_USER,
) -> None:
    """Bind a private word to memories."""
    with viewing(character, user) as view:
        if word is None and not remove:
            view.aliases()
        elif word is None or remove == bool(ids):
            raise InputError("Give a word, and then either the ids of memories or --remove.")
        elif ids:
            view.bind(word, ids)
        else:
            view.her.unalias(word, user=user)
            say(view.labels("removed"))


def undo(
    thread: ThreadOption = DEFAULT_THREAD, character: CharacterOption = None, user: UserOption = DEFAULT_USER
) -> None:
    """Take back the last exchange."""
    with viewing(character, user) as view:
        turn = view.her.undo(user=user, thread=resumed(view.her, user, thread))
        say(f"{one_line(turn.id)}  {view.labels('undone', text=quoted(turn.message or turn.reply or ''))}")


def redo(
    turn_id: Annotated[str, typer.Argument(metavar="id", help="As 'undo' showed it.")],
    character: CharacterOption = None,
    user: UserOption = DEFAULT_USER,
) -> None:
    """Bring back an exchange that was taken back."""
    with viewing(character, user) as view:
        turn = view.her.turn(turn_id, user=user)
        view.her.switch(turn.id, user=user)
        say(view.labels("restored", text=quoted(turn.message or turn.reply or "")))
