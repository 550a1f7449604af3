"""The checks of benchmarks/durability.py, at sizes that a test can afford."""

import multiprocessing
import os

from sqlalchemy import Engine, event

from heartline.stores.database import Database
from tests.durability import crashes, crowd, growth
from tests.durability.processes import CONTEXT
from tests.fakes import fake_companion, states
from tests.memory.talk import files_holding, texts


def test_no_kill_loses_or_doubles_a_turn_or_a_fact(tmp_path):
    steps = crashes.survive_kills(tmp_path, kills=12)
    assert steps["regenerate"] and steps["forget"]


def test_four_processes_lose_and_leak_nothing(home, database_url):
    assert crowd.share_a_database(home, processes=4, users=10, database_url=database_url) == (40, 8)


def sqlite_steps_in_a_turn(home, number):
    steps = []

    def count(connection, _):
        connection.set_progress_handler(lambda: steps.append(1), 1)

    event.listen(Engine, "connect", count)
    try:
        with growth.companion(home) as her:
            for turn in range(number + 1, number + 4):  # The first ones load her caches.
                steps.clear()
                growth.say(her, turn)
                her.flush()
            return len(steps)
    finally:
        event.remove(Engine, "connect", count)


def test_the_folder_grows_in_step_with_the_chat_and_a_turn_reads_no_more_of_it(home):
    _, small = growth.grow(home, 0, 110)
    early = sqlite_steps_in_a_turn(home, 110)
    in_use, large = growth.grow(home, 114, 250)
    assert in_use + large <= 10_000_000  # The log, and twice this many turns.
    assert large / 250 <= small / 110
    assert sqlite_steps_in_a_turn(home, 250) <= 1.25 * early


def die_before_the_scrub(home):
    her = fake_companion(home=home)
    reply = her.chat("我家在梧桐路")
    her.flush()
    Database._scrub = lambda *_: os._exit(9)
    her.forget(reply.turn_id)


def test_the_next_start_finishes_a_forgetting_that_was_cut_short(home):
    process = CONTEXT.Process(target=die_before_the_scrub, args=(home,))
    process.start()
    process.join()
    assert (process.exitcode, files_holding(home, "梧桐路")) == (9, ["heartline.db-wal"])
    with fake_companion() as her:
        assert her.history() == []
        assert files_holding(home, "梧桐路") == []
    assert sorted(path.name for path in home.iterdir()) == ["heartline.db", "heartline.lock"]


def die_in_mid_reply(home):
    os.getpid = lambda: multiprocessing.parent_process().pid
    her = fake_companion(home=home)
    her.model.answer = lambda messages: os._exit(9)
    her.chat("我住在成都")


def test_a_restart_under_the_same_process_id_takes_up_its_old_job_at_once(home):
    """As in a container, where the program is always process 1."""
    process = CONTEXT.Process(target=die_in_mid_reply, args=(home,))
    process.start()
    process.join()
    with fake_companion(reflections={"我住在成都": states("用户住在成都", "住在成都")}) as her:
        her.flush()
        assert texts(her.facts()) == ["用户住在成都"]
