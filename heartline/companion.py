"""The front door."""

from __future__ import annotations

import asyncio
import copy
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta, tzinfo
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypedDict, Unpack

from heartline.characters import Character, list_characters
from heartline.emotion import Mood, Reading
from heartline.errors import InputError
from heartline.health import check
from heartline.inputs import DEFAULT_THREAD, DEFAULT_USER, MAX_MESSAGE, checked_name, checked_text, in_zone
from heartline.memory import forgetting, jobs, remembering
from heartline.memory.backfill import missing_vectors
from heartline.memory.branches import turn_named
from heartline.memory.mind import Mind
from heartline.memory.relationship import Relationship
from heartline.memory.resent.aside import without_forgotten
from heartline.memory.resent.lookups import Lookups
from heartline.memory.resent.placing import place
from heartline.memory.resent.transcript import message_id
from heartline.memory.search import search, strategy_for
from heartline.memory.topics import topics
from heartline.memory.turns import Branch
from heartline.memory.why import why
from heartline.recall import Strategy
from heartline.records import (
    Backlog,
    Check,
    Fact,
    Forgotten,
    Memory,
    MoodPoint,
    Plan,
    Reply,
    Role,
    Thread,
    Topic,
    Turn,
    Why,
)
from heartline.settings import Settings, changed_settings
from heartline.stores.transfer import Copied, copy_home
from heartline.streams import AsyncReplyStream, ReplyStream

if TYPE_CHECKING:
    from langchain_core.embeddings import Embeddings
    from langchain_core.language_models import BaseChatModel
    from langchain_core.messages import BaseMessage

    from heartline.formats.contents import DateOrder
    from heartline.graph.context import Options
    from heartline.graph.runner import Request, Runner
    from heartline.models.chat import ChatModels
    from heartline.models.trial import Trial
    from heartline.transfer.report import Exported, ExportFormat, IfExists, Imported

Time = datetime | str | None
MAX_RECALLED = 1000


class TurnOptions(TypedDict, total=False):
    user: str
    thread: str
    now: Time
    strategy: Strategy | None
    replacing: str | None  # A turn of which this is another version. Its thread is used.
    after: str | None  # A turn to go on from, in place of the thread's last. Its thread is used.
    message_id: str | None  # The same id with the same text is answered once.
    persona: str | None  # Stands in for her own persona and world book.
    context: Sequence[tuple[str, str]]  # (role, text) that she sees in this turn, and does not keep.
    earlier: Sequence[tuple[Role, str]]  # Likewise, but shown as history from before the thread began.
    sampling: Mapping[str, Any]  # For the chat model: temperature, max_tokens and so on.


class Companion:
    """A character with her memory of each user. Threads may share one, and models load on first use.

    `character` is an id, or the Path of a folder. `settings` are those of docs/settings.md, such as
    `home`, `timezone` and `base_url`. A naive time is in her zone, and `now` defaults to the clock.
    """

    def __init__(
        self,
        character: str | Path | None = None,
        *,
        model: str | BaseChatModel | None = None,
        helper_model: str | BaseChatModel | None = None,
        embeddings: Embeddings | None = None,
        **settings: Any,
    ) -> None:
        self._mind = Mind(
            character, model=model, helper_model=helper_model, embeddings=embeddings, **settings
        )
        self._character = self._mind.default_character
        self._runners: list[Runner] = []  # At most one, shared with `as_character`.
        self._starting = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def character(self) -> Character:
        return self._mind.world(self._character).character

    @property
    def settings(self) -> Settings:
        return self._mind.settings

    @property
    def zone(self) -> tzinfo:
        return self._mind.zone

    @property
    def runner(self) -> Runner:
        """What `heartline.integrations` builds on."""
        return self._runner()

    @property
    def can_reflect(self) -> bool:
        """False once the tiny stand-in model has been loaded, which learns no facts."""
        return self._mind.models.can_reflect

    def characters(self) -> list[Character]:
        return list_characters(self.settings.home)

    def as_character(self, character: str | Path) -> Self:
        """Another character on the same models and database. Closing one closes both."""
        other = copy.copy(self)
        other._character = self._mind.open_character(character).id
        return other

    def edit_character(self, **info: str) -> Character:
        """Change texts of her info.yaml, such as `personality`. A bundled character is copied first."""
        from heartline.characters.editing import edit_info

        edit_info(self.character, info, self.settings.home)
        return self.character

    def try_model(self, **settings: Any) -> Trial:
        """Ask for a word from the chat model that these settings would give. Nothing is changed."""
        from heartline.models.trial import try_model

        return try_model(changed_settings(self.settings, **settings))

    def load(self) -> None:
        """Download and load the models now, so that the first reply does not wait for them."""
        self._runner()
        self._mind.load(self._character)

    # Talking

    def chat(self, text: str, **options: Unpack[TurnOptions]) -> Reply:
        return self._runner().run(self._request(text, options))

    async def achat(self, text: str, **options: Unpack[TurnOptions]) -> Reply:
        return await self._arun(text, options, None)

    def stream(self, text: str, **options: Unpack[TurnOptions]) -> ReplyStream:
        """Text chunks. Afterwards the stream's `reply` is what `chat` would have returned."""
        request = self._request(text, options)
        return ReplyStream(lambda on_text: self._runner().run(request, on_text))

    def astream(self, text: str, **options: Unpack[TurnOptions]) -> AsyncReplyStream:
        return AsyncReplyStream(lambda on_text: self._arun(text, options, on_text))

    def regenerate(self, **options: Unpack[TurnOptions]) -> Reply:
        """Another reply to the thread's last message. The old one stays if this fails."""
        last = self._with(options.get("user", DEFAULT_USER)).conversation.last(
            options.get("thread", DEFAULT_THREAD)
        )
        if last.message is None:
            raise InputError("She spoke last, so there is no message to answer again.")
        return self.edit(last.id, last.message, **options)

    def edit(self, turn_id: str, text: str, **options: Unpack[TurnOptions]) -> Reply:
        """Say something else in a turn's place. All that followed it is left on the old branch."""
        options["replacing"] = turn_id
        return self.chat(text, **options)

    def undo(self, *, user: str = DEFAULT_USER, thread: str = DEFAULT_THREAD) -> Turn:
        """Take back the thread's last turn, and return it."""
        return self._with(user).conversation.undo(checked_name(thread, "thread"))

    def switch(self, turn_id: str, *, user: str = DEFAULT_USER) -> None:
        """Go back to a turn that was regenerated, edited or undone, with all that had followed it."""
        self._with(user).conversation.switch(checked_name(turn_id, "turn"))

    def nudge(
        self, user: str = DEFAULT_USER, *, thread: str = DEFAULT_THREAD, now: Time = None
    ) -> str | None:
        """The opening message that is due, if any. It joins the thread, and is given once."""
        relationship, now = self._with(user), self._time(now)
        if relationship.facts.follow_up(now) is None:
            return None
        from heartline.nodes.nudge import nudge

        return nudge(self._mind, relationship, checked_name(thread, "thread"), now)

    def history(
        self,
        *,
        user: str = DEFAULT_USER,
        thread: str = DEFAULT_THREAD,
        limit: int | None = 50,
        before: str | None = None,
    ) -> list[Turn]:
        """The thread's last turns, oldest first. `before` is a turn's id, for earlier pages."""
        return self._with(user).conversation.history(checked_name(thread, "thread"), limit, before)

    def turn(self, turn_id: str, *, user: str = DEFAULT_USER) -> Turn:
        """Any turn, even one that was replaced or undone."""
        return self._with(user).conversation.turn(checked_name(turn_id, "turn"))

    def turns_after(self, turn_id: str, *, user: str = DEFAULT_USER, limit: int = 50) -> list[Turn]:
        """The next turns of its thread, oldest first."""
        return self._with(user).conversation.after(checked_name(turn_id, "turn"), _checked_limit(limit))

    def threads(self, *, user: str = DEFAULT_USER, limit: int | None = 100, offset: int = 0) -> list[Thread]:
        return self._with(user).conversation.threads(limit, offset)

    def why(self, turn_id: str, *, user: str = DEFAULT_USER) -> Why:
        return why(self._with(user), checked_name(turn_id, "turn"))

    # For apps that resend their whole history

    def place(
        self,
        text: str,
        history: Sequence[tuple[Role, str]],
        *,
        user: str = DEFAULT_USER,
        chat: str | None = None,
        now: Time = None,
    ) -> TurnOptions:
        """Bring the diary in line with an app's history, and return the options for `text`, its next message.

        `chat` is the app's own id for the conversation, if it has one.
        """
        text, now = checked_text(text, "message", MAX_MESSAGE).strip(), self._time(now)
        found = place(self._with(user), history, text, now.timestamp(), chat and checked_name(chat, "chat"))
        return TurnOptions(
            user=user,
            now=now,
            message_id=message_id(text),
            thread=found.thread,
            replacing=found.replacing,
            after=found.after,
            earlier=found.earlier,
        )

    def holds(self, text: str, *, user: str = DEFAULT_USER) -> bool:
        """Whether a stored message begins as this one does."""
        return bool(Lookups(self._with(user).owner).holding(text))

    def aside(
        self,
        messages: Sequence[tuple[str, str]],
        *,
        user: str = DEFAULT_USER,
        in_character: bool = False,
        **sampling: Any,
    ) -> AsyncReplyStream:
        """The chat model's answer to (role, text) pairs. Nothing is recalled, stored or felt: no turn id."""

        def prepare() -> tuple[ChatModels, list[BaseMessage], Mood]:
            from heartline.prompts.aside import aside_prompt

            lines = without_forgotten(self._with(user).owner, messages)
            prompt = aside_prompt(self.character, lines, in_character=in_character)
            return self._mind.models, prompt, self.mood(user=user)

        async def answer(on_text: Callable[[str], None]) -> Reply:
            from heartline.graph.runner import reply_of

            models, prompt, mood = await asyncio.to_thread(prepare)
            return reply_of(await models.areply(prompt, on_text, **sampling), "", mood, [])

        return AsyncReplyStream(answer)

    # The diary

    def remember(self, messages: Iterable[Mapping[str, Any]], *, user: str = DEFAULT_USER) -> int:
        """Store dicts of id, time, role, text and an optional speaker. Returns how many were new."""
        return remembering.remember(self._with(user), remembering.read_messages(messages, self.zone))

    def recall(
        self,
        text: str,
        *,
        user: str = DEFAULT_USER,
        now: Time = None,
        limit: int = 10,
        strategy: Strategy | None = None,
    ) -> list[Memory]:
        """The memories that the text calls up, best first, or none."""
        text = checked_text(text, "question", MAX_MESSAGE)
        return search(self._mind, self._with(user), text, self._time(now), _checked_limit(limit), strategy)

    def diary(
        self, start: Time, end: Time, *, user: str = DEFAULT_USER, limit: int | None = None, offset: int = 0
    ) -> list[Memory]:
        """What was said from `start` up to `end`, in order."""
        return self._with(user).diary.between(self._time(start), self._time(end), limit, offset)

    def days(self, start: Time, end: Time, *, user: str = DEFAULT_USER) -> dict[date, int]:
        """How many messages each day of a period holds."""
        return self._with(user).diary.days(self._time(start), self._time(end))

    def last_day(self, *, user: str = DEFAULT_USER) -> date | None:
        """The latest day on which anything was said."""
        return self._with(user).diary.last_day()

    def topics(self, *, user: str = DEFAULT_USER, limit: int = 20) -> list[Topic]:
        """What the user talks about, thickest first."""
        return topics(self._mind, self._with(user), _checked_limit(limit))

    def alias(self, word: str, *memory_ids: str, user: str = DEFAULT_USER) -> None:
        """Bind a private word to memories, which then come first whenever it is said."""
        self._with(user).aliases.bind(word, [checked_name(id_, "id") for id_ in memory_ids])

    def unalias(self, word: str, *, user: str = DEFAULT_USER) -> None:
        self._with(user).aliases.unbind(word)

    def aliases(self, *, user: str = DEFAULT_USER) -> dict[str, list[Memory]]:
        relationship = self._with(user)
        bound = relationship.aliases.all().items()
        return {
            word: list(relationship.diary.memories({key: {} for key in keys}).values())
            for word, keys in bound
        }

    # Facts and plans

    def facts(self, *, user: str = DEFAULT_USER, history: bool = False) -> list[Fact]:
        """What is true of the user now, oldest first. `history` adds what has stopped being true."""
        return [
            fact for fact in self._with(user).facts.ledger().facts.values() if history or fact.until is None
        ]

    def add_fact(self, text: str, *, user: str = DEFAULT_USER, now: Time = None) -> Fact:
        return self._with(user).fact_editor.state(text, self._time(now))

    def correct_fact(self, fact_id: str, text: str, *, user: str = DEFAULT_USER, now: Time = None) -> Fact:
        """Replace a fact. No model changes a fact that the user added or corrected."""
        return self._with(user).fact_editor.state(
            text, self._time(now), correcting=checked_name(fact_id, "id")
        )

    def pin_fact(self, fact_id: str, pinned: bool = True, *, user: str = DEFAULT_USER) -> Fact:
        """A pinned fact is in every prompt."""
        return self._with(user).fact_editor.pin(fact_id, pinned)

    def remove_fact(self, fact_id: str, *, user: str = DEFAULT_USER) -> None:
        """Drop a fact or a plan, and keep the message that it came from. `forget` takes both."""
        self._with(user).fact_editor.remove(fact_id)

    def plans(self, *, user: str = DEFAULT_USER) -> list[Plan]:
        return sorted(self._with(user).facts.ledger().plans.values(), key=lambda plan: plan.start)

    # Mood

    def mood(self, *, user: str = DEFAULT_USER, now: Time = None) -> Mood:
        return self._with(user).moods.at(self._time(now))

    def moods(
        self, *, user: str = DEFAULT_USER, now: Time = None, days: float = 7, points: int = 168
    ) -> list[MoodPoint]:
        """Her mood at even steps over the last days, ending now."""
        if not (0 < days <= 3660 and 2 <= points <= 5000):
            raise InputError("A mood history takes up to 3,660 days, and between 2 and 5,000 points.")
        end, step = self._time(now), timedelta(days=days) / (points - 1)
        return self._with(user).moods.series([end - step * back for back in reversed(range(points))])

    def appraise(self, text: str) -> Reading:
        """How the local reader takes a message. It changes nothing."""
        text = checked_text(text, "message", MAX_MESSAGE)
        return self._mind.reader.read(text, self._mind.vectors.in_time([text])[0])

    # Forgetting

    def forget(
        self,
        *ids: str,
        user: str = DEFAULT_USER,
        period: tuple[Time, Time] | None = None,
        dry_run: bool = False,
    ) -> Forgotten:
        """Remove memories, turns, facts or plans by id, or a period, with all that came from them."""
        if not ids and period is None:
            raise InputError("Name what to forget: an id, or a period.")
        span = period and (self._time(period[0]), self._time(period[1]))
        target = forgetting.Target([checked_name(id_, "id") for id_ in ids], span)
        return (forgetting.preview if dry_run else forgetting.forget)(self._with(user), target)

    def repeats(self, forgotten: Forgotten, *, user: str = DEFAULT_USER) -> list[Memory]:
        """Other messages that repeat some of the words, which the user may want gone too."""
        return forgetting.repeats(self._with(user), forgotten)

    def erase(self, *, user: str) -> None:
        """Remove everything that this character keeps about a user."""
        forgetting.erase(self._with(user))

    # Moving in and out

    def import_file(
        self,
        path: str | Path,
        *,
        character: str | None = None,
        user: str = DEFAULT_USER,
        dry_run: bool = False,
        progress: Callable[[int, int], object] | None = None,
        if_exists: IfExists = "refuse",
        date_order: DateOrder | None = None,
        encoding: str | None = None,
    ) -> Imported:
        """Bring in a card, lorebook, chat log, MoeChat folder or export, without a chat model.

        It goes to `character`, else to the one that the file names, else to this one.
        `progress` is told how many new messages are done, and of how many.
        """
        from heartline.transfer.importing import import_path

        return import_path(
            self._mind,
            self.character,
            Path(path).expanduser(),
            character=character,
            user=user,
            dry_run=dry_run,
            progress=progress,
            if_exists=if_exists,
            date_order=date_order,
            encoding=encoding,
        )

    def export(
        self,
        path: str | Path,
        *,
        format: ExportFormat | None = None,
        user: str = DEFAULT_USER,
        overwrite: bool = False,
    ) -> Exported:
        """Write her and what she keeps about a user. The endings .jsonl, .md and .png imply a format."""
        from heartline.transfer.exporting import export_path

        target = Path(path).expanduser()
        return export_path(self._mind, self._character, user, target, format, overwrite=overwrite)

    def extract_facts(
        self, *, user: str = DEFAULT_USER, progress: Callable[[], object] | None = None
    ) -> None:
        """Reflect on the turns that `queue_unread(dry_run=True)` counts. Stopped, it goes on next time."""
        from heartline.graph.extraction import Extraction

        self.queue_unread(user=user)
        Extraction(self._mind).run(self._character, self._with(user).owner.version.id, progress)

    # Upkeep

    def flush(self, progress: Callable[[], object] | None = None) -> None:
        """Give each waiting reflection, and each missing vector, one attempt."""
        self._runner().worker.drain(retry_now=True, progress=progress)
        self._mind.fill_vectors()

    def backlog(self, *, user: str | None = None) -> Backlog:
        """The turns that wait for reflection: one user's, or with None the whole database's."""
        return self._mind.queue.backlog(None if user is None else self._with(user).owner.version.id)

    def queue_unread(self, *, user: str = DEFAULT_USER, dry_run: bool = False) -> int:
        """Queue remembered turns for reflection, at one model call each. Returns how many."""
        return jobs.enqueue_unread(self._with(user).owner, dry_run=dry_run)

    def missing_vectors(self, *, user: str = DEFAULT_USER) -> int:
        """How many messages and facts the present embedder has still to see. `flush` then embeds them."""
        relationship = self._with(user)
        if self._mind.vectors.space is None:
            self._mind.vectors.if_up(["."])
        if missing := missing_vectors(relationship.owner, self._mind.vectors.space):
            relationship.want_vectors()
        return missing

    def check(self, *, user: str = DEFAULT_USER) -> list[Check]:
        """Try the database and each model, at the cost of two tiny chat-model calls."""
        return check(self._mind, self._character, user)

    def backup(self, target: str | Path) -> None:
        """Copy the SQLite file as it is at one moment, even while she is in use."""
        self._mind.database.backup(Path(target).expanduser())

    def copy_to(self, database_url: str) -> Copied:
        """Copy the home's SQLite file, with every character and user, to PostgreSQL."""
        return copy_home(self.settings.home, self._mind.database, database_url)

    def close(self, *, wait: bool = True) -> None:
        """Without `wait`, the reflection that is due stays in its queue for the next start."""
        try:
            while self._runners:
                self._runners.pop().worker.close(wait=wait)
        finally:
            self._mind.close()

    def _with(self, user: str) -> Relationship:
        return self._mind.relationship(self._character, user)

    def _time(self, time: Time) -> datetime:
        return in_zone(time, self.zone)

    def _runner(self) -> Runner:
        """LangGraph is imported only by a process that talks."""
        with self._starting:
            if not self._runners:
                from heartline.graph.runner import Runner

                self._runners.append(Runner(self._mind))
            return self._runners[0]

    async def _arun(self, text: str, options: TurnOptions, on_text: Callable[[str], None] | None) -> Reply:
        runner, request = await asyncio.to_thread(lambda: (self._runner(), self._request(text, options)))
        return await runner.arun(request, on_text)

    def _request(self, text: str, options: TurnOptions) -> Request:
        from heartline.graph.context import Context, Options
        from heartline.graph.runner import Request

        if unknown := options.keys() - TurnOptions.__annotations__.keys():
            raise TypeError(f"A turn has no option {min(unknown)!r}.")
        text, now = checked_text(text, "message", MAX_MESSAGE), options.get("now")
        user, strategy = checked_name(options.get("user", DEFAULT_USER), "user"), options.get("strategy")
        run = Options(
            thread=checked_name(options.get("thread", DEFAULT_THREAD), "thread"),
            persona=options.get("persona"),
            host=tuple(options.get("context", ())),
            earlier=tuple(options.get("earlier", ())),
            sampling=options.get("sampling", {}),
        )
        if replacing := options.get("replacing"):
            old = self._with(user).conversation.turn(checked_name(replacing, "turn"))
            run = replace(
                self._branching(run, user, replacing, beside=True), restore_on_failure=old.message == text
            )
            now = now or old.at
        elif after := options.get("after"):
            run = self._branching(run, user, after, beside=False)
        strategy = strategy and strategy_for(self.character, strategy)
        context = Context(character=self._character, user=user, strategy=strategy, now=self._time(now))
        return Request(text, options.get("message_id"), context, run)

    def _branching(self, run: Options, user: str, turn_id: str, *, beside: bool) -> Options:
        turn = turn_named(self._with(user).owner, checked_name(turn_id, "turn"))
        if turn.thread is None:
            raise InputError(f"The turn {turn_id!r} belongs to no thread.")
        return replace(run, thread=turn.thread, branch=Branch(turn.parent if beside else turn.key))


def _checked_limit(limit: int) -> int:
    if not 0 <= limit <= MAX_RECALLED:
        raise InputError(f"The limit must be between 0 and {MAX_RECALLED}.")
    return limit
