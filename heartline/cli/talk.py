"""One sitting of the chat. This is how it goes through a pipe, where standard output holds only her words."""

from collections.abc import Iterable
from contextlib import closing

from heartline.characters.greetings import greeting_number, greeting_of, greetings
from heartline.cli.output import confirm, held_notices, plain, tell
from heartline.cli.view import View
from heartline.companion import Companion
from heartline.errors import InputError, ModelError
from heartline.records import Turn


class Talk:
    def __init__(self, her: Companion, user: str, thread: str) -> None:
        self.her = her
        self.user = user
        self.thread = thread
        self.view = View(her, user, numbered=True)
        self.labels = self.view.labels
        self.undone: list[Turn] = []
        self.over = False

    def load(self) -> None:
        with held_notices():
            self.her.load()

    def send(self, text: str, replacing: str | None = None) -> None:
        stream = self.her.stream(text, user=self.user, thread=self.thread, replacing=replacing)
        with held_notices(), closing(stream):
            self.speak(stream)

    def greet(self) -> None:
        character = self.her.character
        if greeting := greeting_of(character, self.thread):
            self.speak([greeting])
        if (count := len(greetings(character))) > 1:
            tell(self.labels("greeting", number=greeting_number(character, self.thread), count=count))

    def nudge(self) -> None:
        try:
            if opening := self.her.nudge(self.user, thread=self.thread):
                self.speak([opening])
        except ModelError as error:
            tell(error)  # It stays due, and the chat goes on.

    def last(self) -> Turn:
        if turns := self.her.history(user=self.user, thread=self.thread, limit=1):
            return turns[0]
        raise InputError(self.labels("nothing_said"))

    def speak(self, chunks: Iterable[str]) -> None:
        begun = False
        try:
            for chunk in chunks:
                begun = True
                print(plain(chunk), end="", flush=True)
        finally:
            if begun:
                print(flush=True)

    def ask(self, question: str) -> bool:
        return confirm(question, yes=False)

    def reword(self, message: str) -> str:
        """Only a terminal can offer the old words for editing."""
        raise InputError(self.labels("needs", usage="/edit TEXT"))
