"""Random talk in two threads, against a plain model of what should be remembered."""

import shutil
import tempfile
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from tests.fakes import fake_companion, number_of
from tests.memory.talk import diary, files_holding

START = datetime(2027, 1, 4, 20)
CITIES = ("Leeds", "York", "Bath", "Hull")
THREADS = st.sampled_from("ab")
HOMES = st.sampled_from(CITIES)
ANY = st.integers(0, 7)


@dataclass(frozen=True)
class Said:
    word: str
    city: str
    rude: bool
    at: datetime
    typos: int = 0
    id: str = ""
    reply: str = ""

    @property
    def text(self):
        insult = " Shut up, you useless idiot." * self.rude
        return f"I own {self.word}. I live in {self.city}.{insult}" + " Oh." * self.typos


def pick(items, number):
    """A list of none or one, so that a rule with nothing to work on does nothing."""
    return [items[-1 - number % len(items)]] if items else []


def last_word(fact):
    return fact.text.split()[-1]


class Talk(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.home, self.numbers, self.reflections = Path(tempfile.mkdtemp()), count(1000), {}
        self.her = fake_companion(home=self.home, reflections=self.reflections)
        self.threads, self.words, self.now = {"a": [], "b": []}, [], START
        self.left = {}  # Each turn that is not live, with its thread as it was when the turn was left.
        self.removed, self.unwanted_ids = set(), set()
        self.correction = None
        self.latest_home_holds = True  # Until the user takes a home away.

    def teardown(self):
        self.her.close()
        shutil.rmtree(self.home, ignore_errors=True)

    @property
    def live(self):
        return [said for thread in self.threads.values() for said in thread]

    def homes(self):
        return [fact for fact in self.her.facts() if "lives in" in fact.text]

    def tick(self):
        self.now += timedelta(seconds=1)
        return self.now

    def draft(self, city, rude, at):
        self.words.append(f"thing{next(self.numbers)}")
        return Said(self.words[-1], city, rude, at)

    def reflection(self, said):
        """Like a real model, it knows only the facts that it is shown, and words a thing anew each time."""

        def answer(prompt):
            verb = ("owns", "has got", "keeps")[next(self.numbers) % 3]
            others = [number_of(f"lives in {city}", prompt) for city in (*CITIES, "Ely") if city != said.city]
            home = {"text": f"The user lives in {said.city}", "quote": f"live in {said.city}"}
            thing = {"text": f"The user {verb} {said.word}", "quote": f"own {said.word}"}
            return {"facts": [thing, home | {"replaces": others}]}

        return answer

    def say(self, thread, said, send):
        self.reflections[said.text] = self.reflection(said)
        self.her.model.script = [reply := f"answer{next(self.numbers)}"]
        self.threads[thread].append(replace(said, id=send(said.text).turn_id, reply=reply))
        self.her.flush()

    def move(self, thread, branch):
        before, self.threads[thread] = self.threads[thread], list(branch)
        self.left |= dict.fromkeys(before, (thread, before))
        self.left = {said: place for said, place in self.left.items() if said not in branch}

    def say_instead(self, thread, old, said):
        self.move(thread, self.threads[thread][: self.threads[thread].index(old)])
        self.say(thread, said, lambda text: self.her.edit(old.id, text))

    @initialize(first=HOMES, second=HOMES)
    def begin(self, first, second):
        self.chat("a", first, rude=False)
        self.chat("b", second, rude=False)

    @rule(thread=THREADS, city=HOMES, rude=st.booleans())
    def chat(self, thread, city, rude):
        said = self.draft(city, rude, self.tick())
        self.say(thread, said, lambda text: self.her.chat(text, thread=thread, now=said.at))

    @rule(thread=THREADS)
    def regenerate(self, thread):
        for last in self.threads[thread][-1:]:
            before = {fact.id for fact in self.her.facts()}
            self.move(thread, self.threads[thread][:-1])
            self.say(thread, last, lambda _: self.her.regenerate(thread=thread))
            assert {fact.id for fact in self.her.facts()} == before

    @rule(thread=THREADS, place=ANY, city=HOMES, rude=st.booleans())
    def edit(self, thread, place, city, rude):
        for old in pick(self.threads[thread], place):
            self.say_instead(thread, old, self.draft(city, rude, old.at))

    @rule(thread=THREADS, place=ANY)
    def mend_a_typo(self, thread, place):
        for old in pick(self.threads[thread], place):
            self.say_instead(thread, old, replace(old, typos=old.typos + 1))

    @rule(thread=THREADS)
    def undo(self, thread):
        for last in self.threads[thread][-1:]:
            assert self.her.undo(thread=thread).id == last.id
            self.move(thread, self.threads[thread][:-1])

    @precondition(lambda self: self.left)
    @rule(number=ANY)
    def switch(self, number):
        for said in pick(list(self.left), number):
            self.her.switch(said.id)
            self.move(*self.left[said])

    @rule(thread=THREADS, city=HOMES)
    def move_house_while_a_turn_is_undone(self, thread, city):
        for last in self.threads[thread][-1:]:
            self.undo(thread)
            self.chat("b" if thread == "a" else "a", city, rude=False)
            self.her.switch(last.id)
            self.move(*self.left[last])

    @rule(thread=THREADS, place=ANY)
    def forget(self, thread, place):
        for said in pick(self.threads[thread], place):
            forgotten = self.her.forget(said.id)
            assert files_holding(self.home, said.word) == files_holding(self.home, said.reply) == []
            gone = {memory.turn_id for memory in forgotten.memories}
            assert gone & {one.id for one in self.live} == {said.id}
            self.threads[thread].remove(said)
            self.left = {
                one: (name, [other for other in branch if other.id not in gone])
                for one, (name, branch) in self.left.items()
                if one.id not in gone
            }
            # A fact goes with the turn that first stated it, even if others repeat it.
            if {last_word(fact) for fact in forgotten.facts} & {one.city for one in (*self.live, *self.left)}:
                self.latest_home_holds = False

    @rule(number=ANY)
    def remove_a_thing(self, number):
        for fact in pick([fact for fact in self.her.facts() if "thing" in fact.text], number):
            self.her.remove_fact(fact.id)
            self.removed.add(last_word(fact))

    @precondition(lambda self: len(self.words) > 4)
    @rule(how=st.sampled_from(["correct", "remove"]))
    def reject_the_home(self, how):
        for fact in self.homes():
            if how == "correct":
                self.correction = self.her.correct_fact(fact.id, "The user lives in Ely", now=self.tick())
            elif not self.correction:
                self.her.remove_fact(fact.id)
            else:
                return
            self.unwanted_ids.add(fact.id)
            self.latest_home_holds = False

    @precondition(lambda self: self.correction)
    @rule(how=st.sampled_from(["forget", "remove_fact"]))
    def take_back_the_correction(self, how):
        getattr(self.her, how)(self.correction.id)
        self.correction = None
        assert self.homes() == []

    @rule()
    def restart(self):
        self.her.close()
        self.her = fake_companion(home=self.home, reflections=self.reflections)

    @invariant()
    def she_keeps_just_what_is_live(self):
        her, live = self.her, self.live
        her.flush()
        assert her.backlog().waiting == 0
        for name, thread in self.threads.items():
            assert [(t.message, t.reply) for t in her.history(thread=name)] == [
                (s.text, s.reply) for s in thread
            ]
        assert sorted(diary(her)) == sorted(text for said in live for text in (said.text, said.reply))
        things = [last_word(fact) for fact in her.facts() if "thing" in fact.text]
        assert sorted(things) == sorted({said.word for said in live} - self.removed)
        for word in self.words[-2:]:
            found = any(word in memory.text for memory in her.recall(word, now=self.now))
            assert found == any(said.word == word for said in live)
        mood = her.mood(now=self.now)
        assert (mood.frustration > 0 or mood.state != "normal") == any(said.rude for said in live)

    @invariant()
    def the_user_has_one_home(self):
        self.her.flush()
        homes = self.homes()
        assert self.unwanted_ids.isdisjoint(fact.id for fact in homes)
        cities = [last_word(fact) for fact in homes]
        if self.correction:
            assert cities == ["Ely"]
        elif self.latest_home_holds:
            assert cities == [said.city for said in sorted(self.live, key=lambda said: said.at)[-1:]]
        else:
            assert cities in ([], *([said.city] for said in self.live))


TestTalk = Talk.TestCase
TestTalk.settings = settings(max_examples=12, stateful_step_count=20)
