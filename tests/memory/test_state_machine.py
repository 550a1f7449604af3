"""Random talk, against a plain model of what should be remembered."""

import shutil
import tempfile
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from tests.fakes import fake_companion, states
from tests.memory.talk import diary, files_holding, texts

NOW = "2027-01-04T20:00"
THREADS = st.sampled_from("ab")


@dataclass(frozen=True)
class Said:
    id: str
    word: str
    rude: bool
    reply: str

    @property
    def text(self):
        return f"I own {self.word}." + " Shut up, you useless idiot." * self.rude


class Talk(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.home, self.numbers, self.reflections = Path(tempfile.mkdtemp()), count(1000), {}
        self.her = fake_companion(home=self.home, reflections=self.reflections)
        self.threads, self.left, self.words = {"a": [], "b": []}, [], []

    def teardown(self):
        self.her.close()
        shutil.rmtree(self.home, ignore_errors=True)

    @property
    def live(self):
        return [said for thread in self.threads.values() for said in thread]

    def say(self, send, rude, word=None):
        draft = Said("", word or f"thing{next(self.numbers)}", rude, f"answer{next(self.numbers)}")
        self.words.append(draft.word)
        self.reflections[draft.text] = states(f"The user owns {draft.word}", f"own {draft.word}")
        self.her.model.script = [draft.reply]
        return Said(send(draft.text).turn_id, draft.word, rude, draft.reply)

    def cut(self, thread, place):
        self.left.append((thread, self.threads[thread][place], list(self.threads[thread])))
        del self.threads[thread][place:]

    @rule(thread=THREADS, rude=st.booleans())
    def chat(self, thread, rude):
        self.threads[thread].append(self.say(lambda text: self.her.chat(text, thread=thread, now=NOW), rude))

    @rule(thread=THREADS)
    def regenerate(self, thread):
        for last in self.threads[thread][-1:]:
            self.cut(thread, -1)
            self.threads[thread].append(
                self.say(lambda _: self.her.regenerate(thread=thread), last.rude, last.word)
            )

    @rule(thread=THREADS, place=st.integers(0, 3), rude=st.booleans())
    def edit(self, thread, place, rude):
        if place < len(self.threads[thread]):
            old = self.threads[thread][place]
            self.cut(thread, place)
            self.threads[thread].append(self.say(lambda text: self.her.edit(old.id, text), rude))

    @rule(thread=THREADS)
    def undo(self, thread):
        if self.threads[thread]:
            assert self.her.undo(thread=thread).id == self.threads[thread][-1].id
            self.cut(thread, -1)

    @precondition(lambda self: self.left)
    @rule()
    def go_back(self):
        thread, turn, branch = self.left.pop()
        self.her.switch(turn.id)
        self.threads[thread], self.left = branch, []

    @rule(thread=THREADS, place=st.integers(0, 3))
    def forget(self, thread, place):
        if place < len(self.threads[thread]):
            gone, self.left = self.threads[thread].pop(place), []
            self.her.forget(gone.id)
            assert files_holding(self.home, gone.word) == files_holding(self.home, gone.reply) == []

    @rule()
    def restart(self):
        self.her.close()
        self.her = fake_companion(home=self.home, reflections=self.reflections)

    @invariant()
    def she_keeps_just_what_is_live(self):
        her, live = self.her, self.live
        her.flush()
        for name, thread in self.threads.items():
            assert [(t.message, t.reply) for t in her.history(thread=name)] == [
                (s.text, s.reply) for s in thread
            ]
        assert sorted(diary(her)) == sorted(text for said in live for text in (said.text, said.reply))
        assert sorted(texts(her.facts())) == sorted(f"The user owns {said.word}" for said in live)
        for word in self.words[-4:]:
            found = any(word in memory.text for memory in her.recall(word, now=NOW))
            assert found == any(said.word == word for said in live)
        mood = her.mood(now=NOW)
        assert (mood.frustration > 0 or mood.state != "normal") == any(said.rude for said in live)


TestTalk = Talk.TestCase
TestTalk.settings = settings(max_examples=15, stateful_step_count=25)
