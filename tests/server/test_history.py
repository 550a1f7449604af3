"""What a resent history does to the diary."""

import itertools
from datetime import datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.fakes import fake_companion, states
from tests.server.apps import EVER

START = datetime(2027, 1, 4, 20)


class Chat:
    """One conversation in an app, as (message, reply) pairs."""

    def __init__(self, her, *turns, **options):
        self.her, self.turns, self.options = her, list(turns), options

    def say(self, *texts, window=None):
        for text in texts:
            self.her.clock += timedelta(seconds=20)
            lines = [
                line
                for turn in self.turns[-window if window else 0 :]
                for line in zip(("user", "assistant"), turn, strict=True)
            ]
            options = self.her.place(text, lines, now=self.her.clock, **self.options)
            self.reply = self.her.chat(text, **options)
            self.turns.append((text, self.reply.text))
        return self

    def swipe(self):
        return self.say(self.turns.pop()[0])

    def edit(self, place, text):
        del self.turns[place:]
        return self.say(text)

    def stored(self):
        thread = self.her.turn(self.reply.turn_id, user=self.options.get("user", "default")).thread
        turns = self.her.history(thread=thread, limit=None, user=self.options.get("user", "default"))
        return [(turn.message, turn.reply) for turn in turns]


def companion(**options):
    her, numbers = fake_companion(**options), itertools.count(1)
    her.clock, her.model.answer = START, lambda messages: f"reply {next(numbers)}."
    return her


@pytest.fixture
def her():
    with companion() as her:
        yield her


def said(her, role="user"):
    return sorted(one.text for one in her.diary(*EVER) if one.role == role)


def facts(her):
    her.flush()
    return [fact.text for fact in her.facts()]


def test_new_turns_trimmed_windows_swipes_and_edits_on_each_database(database_url):
    with companion(database_url=database_url) as her:
        chat = Chat(her).say("一", "二", "三").say("四", "五", window=1).swipe().say("六").edit(4, "伍")
        chat.turns[1] = ("贰", chat.turns[1][1])
        assert chat.say("陆").stored() == chat.turns
        assert said(her) == sorted(message for message, _ in chat.turns)
        assert her.holds(chat.turns[0][1])


def test_a_swipe_moves_the_mood_once_and_an_older_swipe_can_be_picked(her):
    her.model.script = ["嗯。", "去灯塔吧。", "去博物馆吧。"]
    chat = Chat(her).say("在吗", "你真没用")
    first, mood = chat.turns[-1], her.mood(now=her.clock + timedelta(minutes=1))
    chat.swipe()
    assert "灯塔" not in her.model.prompt
    assert said(her, "assistant") == ["去博物馆吧。", "嗯。"]
    assert mood.valence != pytest.approx(her.mood(user="nobody").valence, abs=0.02)
    assert her.mood(now=her.clock + timedelta(seconds=40)).valence == pytest.approx(mood.valence, abs=0.01)
    chat.turns[-1] = first
    assert chat.say("好").stored() == chat.turns
    assert "灯塔" in her.model.prompt
    assert "博物馆" not in her.model.prompt


@pytest.mark.parametrize("in_place", [False, True])
@pytest.mark.parametrize("later", [0, 2])
def test_an_edit_rewinds_facts(her, in_place, later):
    her.reflections["I am a nurse"] = states("The user is a nurse.", "nurse")
    her.reflections["I retrained as a pilot"] = states("The user is a pilot.", "pilot", replacing="nurse")
    chat = Chat(her).say("hello", "I am a nurse")
    her.flush()
    chat.say("so", "I retrained as a pilot", *"ab"[:later])
    assert facts(her) == ["The user is a pilot."]
    if in_place:
        chat.turns[3] = ("nice weather", chat.turns[3][1])
        chat.say("anyway")
    else:
        chat.edit(3, "nice weather")
    assert "pilot" not in her.model.prompt
    assert facts(her) == ["The user is a nurse."]
    assert chat.stored() == chat.turns


def test_a_deleted_turn_leaves_the_diary_but_a_trimmed_one_stays(her):
    chat = Chat(her).say(*"abcde")
    del chat.turns[2]
    assert chat.say("f").stored() == chat.turns
    del chat.turns[1]  # As an app does that keeps the first turn and trims after it.
    chat.say("g")
    assert said(her) == list("abdefg")


def test_her_edited_or_continued_reply_is_taken_in_and_a_trimmed_one_is_not(her):
    chat = Chat(her).say("a", "你真没用")
    mood = her.mood(now=her.clock)
    chat.turns[-1] = ("你真没用", "reply 2. And more.")
    options = her.place(
        "c",
        [("user", "a"), ("assistant", "reply 1."), *zip(("user", "assistant"), chat.turns[-1], strict=True)],
    )
    assert options["replacing"] is options["after"] is None
    assert her.mood(now=her.clock) == mood
    assert chat.say("c").stored() == chat.turns
    chat.turns[-1] = ("c", "reply")
    assert chat.say("d").stored()[2] == ("c", "reply 3.")


@pytest.mark.parametrize("same_replies", [False, True])
@pytest.mark.parametrize("length", [1, 3])
def test_a_new_chat_with_the_same_opening_rewinds_nothing(her, length, same_replies):
    if same_replies:
        her.model.answer = lambda messages: "嗯。"
    yesterday = Chat(her).say(*["早安", "甲", "乙"][:length])
    her.clock += timedelta(days=1)
    today = Chat(her).say("早安", "丙").swipe()
    assert (yesterday.stored(), today.stored()) == (yesterday.turns, today.turns)


def test_identical_history_is_a_swipe_only_for_the_latest_turn_and_within_minutes(her):
    chat = Chat(her).say("a").swipe().say("b")
    her.clock += timedelta(hours=1)
    chat.swipe().say("c", "d")
    assert said(her) == list("abbcd")
    Chat(her, *chat.turns[:2]).say("c", "e")
    assert said(her) == list("abbccde")


def test_a_branch_from_far_back_keeps_all_that_followed(her):
    chat = Chat(her).say(*"abcdefghijklmn")
    Chat(her, *chat.turns[:2]).say("x", "y")
    assert said(her) == list("abcdefghijklmnxy")


def test_chats_side_by_side_keep_their_threads(her):
    chats = [Chat(her).say(f"opening {number}", "嗯") for number in range(9)]
    for chat in chats:
        chat.say("嗯", window=1)
    assert [chat.stored() for chat in chats] == [chat.turns for chat in chats]


def test_the_apps_own_id_tells_an_edited_first_message_from_a_new_chat(her):
    Chat(her).say("a").edit(0, "b")
    Chat(her, chat="1").say("c", "d").edit(0, "e")
    Chat(her, chat="2").say("e")
    assert said(her) == list("abee")


def test_a_turn_that_failed_is_kept_when_the_app_drops_it(her):
    chat = Chat(her).say("a", "b")
    her.model.script = [RuntimeError("down")]
    with pytest.raises(Exception, match="down"):
        chat.say("c")
    chat.say("d", "e")
    assert said(her) == list("abcde")


def test_a_chat_begun_elsewhere_is_shown_to_her_and_not_stored(her):
    chat = Chat(her, ("", "Welcome aboard."), ("my cat is Juniper", "Lovely."))
    for text in "her name?", "sure?":
        chat.say(text)
        assert her.model.prompt.count("Juniper") == her.model.prompt.count("Welcome aboard") == 1
    assert said(her) == ["her name?", "sure?"]


def test_messages_sent_in_a_row_or_answered_by_another_model_are_stored_once(her):
    chat = Chat(her).say("a")
    chat.turns += [("b", "another model's"), ("c", "")]
    assert chat.say("d").swipe().stored() == [(text, reply or None) for text, reply in chat.turns]


@pytest.mark.parametrize("place", [0, 1, 2])
def test_a_resent_copy_of_a_forgotten_turn_reaches_neither_prompt_nor_diary(her, home, place):
    texts = ["one", "two"]
    texts.insert(place, "I live at 9 Quince Lane")
    her.model.script = [f"So, {text}." for text in texts]
    chat = Chat(her).say(*texts)
    her.forget(her.recall("Quince", now=her.clock)[0].id)
    her.model.prompts.clear()
    chat.say("where do I live?").swipe().say("really?")
    Chat(her, chat.turns[place]).say("and in a copy of the chat?", "no?")
    assert not any("Quince" in message.text for prompt in her.model.prompts for message in prompt)
    assert [message for message, _ in chat.stored()] == ["one", "two", "where do I live?", "really?"]
    assert not any(b"Quince" in file.read_bytes() for file in home.glob("heartline.db*"))


@pytest.mark.parametrize(("before", "whole"), [((), False), (("one",), False), (("one",), True)])
def test_a_swipe_of_a_forgotten_message_is_refused(her, before, whole):
    chat = Chat(her).say(*before, "I live at 9 Quince Lane")
    her.forget(chat.reply.turn_id, period=EVER if whole else None)
    her.clock += timedelta(days=1)
    with pytest.raises(ValueError, match="was forgotten"):
        chat.swipe()
    assert said(her) == ([] if whole else list(before))


def test_the_diary_follows_any_run_of_swipes_edits_and_trims(her):
    users = itertools.count()

    kinds = st.sampled_from(["say", "trim", "swipe", "back", "edit", "mend"])

    @settings(max_examples=12)
    @given(st.lists(st.tuples(kinds, st.integers(1, 4)), max_size=7))
    def follows(steps):
        chat = Chat(her, user=f"u{next(users)}").say("first", "second")
        for number, (step, size) in enumerate(steps):
            text, place = f"message {number}", max(1, len(chat.turns) - size)
            if step == "swipe":
                chat.swipe()
            elif step == "edit":
                chat.edit(place, text)
            else:
                if step == "back":
                    picked = chat.turns[-1]
                    chat.swipe().turns[-1] = picked
                if step == "mend":
                    chat.turns[place] = (f"mended {number}", chat.turns[place][1])
                chat.say(text, window=size if step == "trim" else None)
            assert chat.stored() == chat.turns
        her.flush()

    follows()
