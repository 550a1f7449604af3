"""Several processes that open a new database at the same moment, and serve the same users in step."""

import logging
import re
from contextlib import ExitStack
from logging.handlers import BufferingHandler
from multiprocessing.connection import wait

from tests.durability.processes import CONTEXT, PATIENCE
from tests.fakes import FakeChat, fake_companion, reflected_message
from tests.memory.talk import files_holding, texts

FORGETS_EVERY = 5


def companion(home, database_url):
    def reply(messages):
        """It names every user whose words reached the prompt."""
        seen = set(re.findall(r"street(\d+)x", " ".join(message.text for message in messages)))
        return f"I see users {sorted(map(int, seen))}"

    def reflection(messages):
        prompt = messages[-1].text
        said = reflected_message(prompt)
        if "moved" not in said:
            return {"facts": [{"text": said, "quote": said}]}
        homes = [int(number) for number in re.findall(r'^(\d+)\. "The user lives', prompt, re.M)]
        return {
            "facts": [{"text": f"The user lives at {said.split()[-1]}", "quote": said, "replaces": homes}]
        }

    models = {"model": FakeChat(answer=reply), "helper_model": FakeChat(answer=reflection)}
    return fake_companion(home=home, database_url=database_url, **models)


def serve(home, database_url, number, users, together, pipe):
    warnings = BufferingHandler(capacity=10**6)
    logging.getLogger("heartline").addHandler(warnings)
    logging.getLogger("heartline").setLevel(logging.INFO)
    with companion(home, database_url) as her:
        together.wait(PATIENCE)
        for user in range(users):
            said = f"I moved to street{user}x{number}"
            reply = her.chat(said, user=user)
            pipe.send(("said", user, (reply.turn_id, said, reply.text)))
            if user % FORGETS_EVERY == 0:
                secret = f"pin{user}x{number}z"
                her.forget(her.chat(f"My code is {secret}", user=user).turn_id, user=user)
                pipe.send(("forgot", user, secret))
    pipe.send(("done", None, [record.getMessage() for record in warnings.buffer]))


def listen(pipes):
    while pipes:
        ready = wait(pipes, PATIENCE)
        assert ready, "The processes hang."
        for pipe in ready:
            try:
                event = pipe.recv()
            except EOFError:
                raise AssertionError("A process failed; its error is on stderr.") from None
            if event[0] == "done":
                pipes.remove(pipe)
            yield event


def share_a_database(home, processes, users, database_url=None):
    """Raises AssertionError at the first fault. Returns how many turns were kept, and forgotten."""
    together, pipes = CONTEXT.Barrier(processes), []
    returned, forgotten = {user: [] for user in range(users)}, 0
    with ExitStack() as running:
        for number in range(processes):
            ours, theirs = CONTEXT.Pipe(duplex=False)
            process = CONTEXT.Process(
                target=serve, args=(home, database_url, number, users, together, theirs)
            )
            process.start()
            running.callback(process.join)
            running.callback(process.kill)
            theirs.close()
            pipes.append(running.enter_context(ours))
        for kind, user, value in listen(pipes):
            if kind == "said":
                returned[user].append(value)
            elif kind == "forgot":
                forgotten += 1
                assert files_holding(home, value) == [], "Forgotten words are left."
            else:
                assert value == [], f"Work in the background failed: {value}"

    with companion(home, database_url) as her:
        her.flush()
        assert her.backlog().waiting == 0
        for user, turns in returned.items():
            stored = [(turn.id, turn.message, turn.reply) for turn in her.history(user=user)]
            assert sorted(stored) == sorted(turns), "A turn is lost or doubled."
            assert {reply for _, _, reply in turns} == {f"I see users [{user}]"}, "Words crossed over."
            homes = [f"The user lives at street{user}x{number}" for number in range(processes)]
            assert sorted(texts(her.facts(user=user, history=True))) == homes, "A fact is lost or doubled."
            assert len(her.facts(user=user)) == 1, "Facts that contradict each other are both current."
    return sum(map(len, returned.values())), forgotten
