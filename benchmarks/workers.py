"""Many users on Aegra workers that share PostgreSQL and Redis, with a mock model. See docs/postgresql.md.

    python -m benchmarks.workers --workers 2 --fault kill

Each user tells her a password, asks for it in another thread, and says goodbye in the first. A turn that
fails is sent again under the same message id. Afterwards the diary is checked against what was answered.
"""

import argparse
import asyncio
import json
import re
import tempfile
import time
import uuid
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import httpx
import numpy as np
import psutil
import psycopg
from langgraph_sdk import get_client

from heartline import Companion
from tests.endpoint import MockEndpoint
from tests.platform.servers import cluster, signed_in
from tests.postgres import Postgres

PASSWORD = re.compile(r"zq\d{5}x")
SCRIPT = (("first", "我的暗号是 {}"), ("second", "还记得我的暗号吗？"), ("first", "先这样，晚安"))
FILLER = "我记着呢，你放心好了。今天过得怎么样，慢慢说给我听。"
GIVE_UP_SECONDS = 150


@dataclass
class Said:
    user: int
    thread: str
    text: str
    reply: str = ""
    reply_seconds: float = 0
    run_seconds: float = 0


class RunFailed(Exception):
    pass


def password(user):
    return f"zq{user:05d}x"


def mock_reply(request):
    """The worker that asked, and every password in her prompt."""
    return " ".join([request.body["model"], *sorted(set(PASSWORD.findall(request.prompt))), FILLER])


class Load:
    def __init__(self, servers, patience=GIVE_UP_SECONDS):
        self._patience = patience  # Seconds before a client gives up an attempt and sends again.
        self.servers = list(servers)
        self.answered = []
        self.errors = Counter()
        self._clients = {server.url: get_client(url=server.url, api_key=None) for server in servers}

    async def run(self, users, at_once):
        waiting = iter(users)

        async def converse():
            for user in waiting:
                threads = {name: str(uuid.uuid4()) for name, _ in SCRIPT}
                for name, text in SCRIPT:
                    await self._say(Said(user, threads[name], text.format(password(user))))

        await asyncio.gather(*(converse() for _ in range(at_once)))

    async def _say(self, said):
        message, started = {"role": "user", "content": said.text, "id": str(uuid.uuid4())}, time.monotonic()
        while not said.reply:
            try:
                await asyncio.wait_for(self._stream(said, message, started), self._patience)
            except (httpx.HTTPError, RunFailed, TimeoutError) as error:
                self.errors[re.sub(r"[\w-]*\d[\w-]*", "N", f"{type(error).__name__}: {error}")[:140]] += 1
                if time.monotonic() - started > GIVE_UP_SECONDS:
                    raise
                await asyncio.sleep(0.5)
        said.run_seconds = time.monotonic() - started
        self.answered.append(said)

    async def _stream(self, said, message, started):
        client = self._clients[self.servers[len(self.answered) % len(self.servers)].url]
        headers = signed_in(f"user{said.user}")
        await client.threads.create(thread_id=said.thread, if_exists="do_nothing", headers=headers)
        # Everyone claims to be the first user, which the server must ignore.
        options = {"context": {"user": "user0"}, "stream_mode": ["messages-tuple", "updates"]}
        async for part in client.runs.stream(
            said.thread, "heartline", input={"messages": [message]}, headers=headers, **options
        ):
            if part.event == "error":
                raise RunFailed(part.data.get("message"))
            if part.event == "updates" and "generate_reply" in part.data:
                said.reply = part.data["generate_reply"]["messages"][0]["content"]
                said.reply_seconds = time.monotonic() - started
        if not said.reply:
            raise RunFailed("The stream ended with no reply.")


async def inflict(fault, load, after, postgres):
    while len(load.answered) < after:
        await asyncio.sleep(0.01)
    if fault == "kill":
        load.servers.pop().kill()
    elif fault == "restart":
        await asyncio.to_thread(lambda: (postgres.stop(), postgres.start()))


def cpu_seconds(servers):
    processes = [one for server in servers for one in psutil.Process(server.process.pid).children()]
    return sum(sum(one.cpu_times()[:2]) for one in processes)


async def drive(servers, postgres, users, at_once, fault, patience):
    await Load(servers).run(range(users, users + 4), 4)  # Loads each worker's models.
    load, started, cpu = Load(servers, patience), time.monotonic(), cpu_seconds(servers)
    await asyncio.gather(load.run(range(users), at_once), inflict(fault, load, users, postgres))
    figures = {"turns_a_second": round(len(load.answered) / (time.monotonic() - started), 1)}
    for name in ("reply_seconds", "run_seconds"):
        p50, p99 = np.percentile([getattr(said, name) for said in load.answered], [50, 99]).round(2)
        figures[name] = {"p50": float(p50), "p99": float(p99)}
    if fault is None:
        figures["worker_cpu_ms_a_turn"] = round((cpu_seconds(servers) - cpu) / len(load.answered) * 1000)
    return load, figures


def settle(database_url):
    """Runs that were cut off are started again by the engine, and those could double a turn."""
    deadline = time.monotonic() + GIVE_UP_SECONDS
    with psycopg.connect(database_url, autocommit=True) as connection:
        while True:
            runs = dict(connection.execute("SELECT status, count(*) FROM runs GROUP BY 1").fetchall())
            if not runs.keys() & {"pending", "running"} or time.monotonic() > deadline:
                return runs
            time.sleep(0.5)


def audit(answered, her):
    found = Counter(
        turns=len(answered), lost=0, doubled=0, leaked=0, not_recalled=0, recalled_across_workers=0
    )
    told_on = {said.user: said.reply.split()[0] for said in answered if PASSWORD.search(said.text)}
    for said in answered:
        stored = [
            t for t in her.history(user=f"user{said.user}", thread=said.thread) if t.message == said.text
        ]
        seen = set(PASSWORD.findall(said.reply))
        found["lost"] += not any(turn.reply for turn in stored)
        found["doubled"] += len(stored) > 1
        found["leaked"] += bool(seen - {password(said.user)})
        if said.text == SCRIPT[1][1]:
            found["not_recalled"] += not seen
            found["recalled_across_workers"] += bool(seen) and said.reply.split()[0] != told_on[said.user]
    return dict(found)


def bytes_a_turn(database_url, turns):
    sizes = """SELECT CASE WHEN relname LIKE 'heartline%' THEN 'heartline' ELSE 'engine' END,
        sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables GROUP BY 1"""
    with psycopg.connect(database_url) as connection:
        return {name: int(size / turns) for name, size in connection.execute(sizes)}


def trial(
    folder,
    workers=2,
    users=200,
    at_once=50,
    fault=None,
    delay=0.5,
    environment=None,
    patience=GIVE_UP_SECONDS,
):
    with (
        Postgres(durable=True) as postgres,
        MockEndpoint(mock_reply, delay=delay, token_delay=delay / 10, width=384) as mock,
    ):
        settings = mock.environment | {"HEARTLINE_CACHE": str(folder / "cache")} | (environment or {})
        with cluster(workers, postgres.url, folder, settings) as servers:
            load, figures = asyncio.run(drive(servers, postgres, users, at_once, fault, patience))
            figures["engine_runs"] = settle(postgres.url)
        with Companion(home=folder / "home", database_url=postgres.url, **mock.settings) as her:
            figures |= audit(load.answered, her)
        sizes = bytes_a_turn(postgres.url, len(load.answered))
    return figures | {"bytes_a_turn": sizes, "failed_attempts": dict(load.errors)}


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--users", type=int, default=200)
    parser.add_argument("--at-once", type=int, default=50)
    parser.add_argument("--delay", type=float, default=0.5, help="seconds to the model's first token")
    parser.add_argument("--fault", choices=["kill", "restart"], help="of a worker, or of PostgreSQL")
    options = parser.parse_args()
    if options.fault == "kill" and options.workers < 2:
        parser.error("a killed worker needs another to take over")
    with tempfile.TemporaryDirectory() as folder:
        print(json.dumps(trial(Path(folder), **vars(options)), indent=2, ensure_ascii=False))


if __name__ == "__main__":
    main()
