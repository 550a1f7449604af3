"""A scripted chat whose process is killed again and again, and goes on from its last finished step."""

import itertools
import random
import secrets
import signal
import sqlite3
import time
from collections import Counter
from contextlib import closing, suppress

from heartline.graph import reflection
from heartline.stores.database import FILE_NAME
from tests.durability.processes import CONTEXT, PATIENCE, receive
from tests.fakes import FakeChat, fake_companion, reflected_message
from tests.memory.talk import diary, files_holding, texts

KILLS_A_FOLDER = 20


def action(step):
    """What a step does, and to the message of which step."""
    return {3: ("regenerate", step - 1), 6: ("forget", step - 2)}.get(step % 7, ("chat", step))


def thing(step):
    return f"item{step}x"


def companion(home):
    def reflect(messages):
        owned = reflected_message(messages[-1].text).split()[-1]
        fact = {"text": f"The user owns {owned}", "quote": owned}
        return {"summary": f"The user bought {owned}", "facts": [fact]}

    model = FakeChat(answer=lambda messages: f"Noted, {secrets.token_hex(4)}.")
    return fake_companion(home=home, model=model, helper_model=FakeChat(answer=reflect))


def take_step(her, step):
    match action(step):
        case "chat", _:
            return her.chat(f"I own {thing(step)}", message_id=f"m{step}").text
        case "regenerate", _:
            return her.regenerate().text
        case _, earlier:
            her.forget(f"m{earlier}")
            return None


def talk(home, first, pipe):
    reflection.LULL_SECONDS = 0  # This chat never pauses, and kills must fall inside reflections too.
    her = companion(home)
    for step in itertools.count(first):
        pipe.send(take_step(her, step))


def kill_once(home, returned, chance):
    """Adds what each finished step returned to `returned`."""
    ours, theirs = CONTEXT.Pipe(duplex=False)
    process = CONTEXT.Process(target=talk, args=(home, len(returned), theirs))
    new = not home.exists()
    process.start()
    theirs.close()
    try:
        if new:  # While the tables are made.
            deadline = time.monotonic() + PATIENCE
            while not (home / FILE_NAME).exists() and time.monotonic() < deadline:
                time.sleep(0.001)
            time.sleep(chance.uniform(0, 0.05))
        else:
            if chance.random() < 0.8:  # Otherwise while it starts.
                returned.append(receive(ours))
            time.sleep(chance.uniform(0, 0.2))
    finally:
        process.kill()
        process.join()
    assert process.exitcode == -signal.SIGKILL, "The process failed before it was killed."
    with ours, suppress(EOFError):
        while True:
            returned.append(ours.recv())


def expected(returned):
    """The reply that each message should have, and the steps whose message should be forgotten."""
    replies = {action(step)[1]: reply for step, reply in enumerate(returned)}
    kept = {f"I own {thing(step)}": reply for step, reply in replies.items() if reply}
    return kept, [step for step, reply in replies.items() if not reply]


def check(home, returned):
    """The step that was cut short may have happened or not. Every step before it has."""
    kept, forgotten = expected(returned)
    unsure = f"I own {thing(action(len(returned))[1])}"
    kept.pop(unsure, None)
    with companion(home) as her:
        turns = [(turn.message, turn.reply) for turn in her.history(limit=None)]
        facts = texts(her.facts(history=True))
    assert [turn for turn in turns if turn[0] != unsure] == list(kept.items()), "A turn is lost or doubled."
    assert len(turns) <= len(kept) + 1, "The turn that was cut short is doubled."
    assert len(facts) == len(set(facts)), "A fact is doubled."
    assert not any(files_holding(home, thing(step)) for step in forgotten), "Forgotten words are left."
    with closing(sqlite3.connect(home / FILE_NAME)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def check_at_rest(home, returned):
    """With the last step taken again and reflection caught up, each message has its fact, once."""
    with companion(home) as her:
        returned.append(take_step(her, len(returned)))
        her.flush()
        kept, _ = expected(returned)
        assert diary(her) == [text for turn in kept.items() for text in turn]
        owned = [said.replace("I own", "The user owns") for said in kept]
        assert sorted(texts(her.facts(history=True))) == sorted(owned), "A fact is lost or doubled."
        assert her.backlog().waiting == 0


def survive_kills(folder, kills, seed=0):
    """Raises AssertionError at the first fault. Returns how many steps of each kind were finished."""
    chance, steps = random.Random(seed), Counter()
    for done in range(0, kills, KILLS_A_FOLDER):
        home, returned = folder / f"crashes-{done}", []
        for _ in range(min(KILLS_A_FOLDER, kills - done)):
            kill_once(home, returned, chance)
            check(home, returned)
        check_at_rest(home, returned)
        steps.update(action(step)[0] for step in range(len(returned)))
    return steps
