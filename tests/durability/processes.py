"""Real processes that start at once, since they are forked from one that has done the imports."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor

CONTEXT = multiprocessing.get_context("forkserver")
CONTEXT.set_forkserver_preload(
    ["alembic.command", "alembic.config", "heartline.graph.runner", "heartline.models.chat", "tests.fakes"]
)
PATIENCE = 120  # Seconds after which a silent process counts as hung.


def in_a_process(function, *arguments):
    with ProcessPoolExecutor(1, CONTEXT) as pool:
        return pool.submit(function, *arguments).result(PATIENCE)


def receive(pipe):
    assert pipe.poll(PATIENCE), "The process hangs."
    return pipe.recv()
