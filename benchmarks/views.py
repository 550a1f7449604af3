"""Time the requests behind each view of the web page, with a small diary and a large one.

    python benchmarks/views.py [--sizes 1000 100000] [--repeats 15]

Both diaries are equally dense, 40 messages a day, so the larger one goes further back. The older half
of the turns is one long thread, and the rest a thread a day. Every turn has a mood, there is a fact
for every 200 messages, and vectors are random. Each figure is the median over real HTTP on loopback,
of all of a view's requests one after another.
"""

import argparse
import random
import statistics
import tempfile
import threading
import time
import zlib
from contextlib import contextmanager
from datetime import datetime, timedelta
from itertools import accumulate

import httpx
import numpy as np
from langchain_core.embeddings import Embeddings
from langchain_core.language_models import FakeListChatModel
from sqlalchemy import bindparam, select, update

from heartline import Companion
from heartline.emotion import MoodRecord
from heartline.memory.owner import mine
from heartline.memory.remembering import remember
from heartline.records import Message
from heartline.server.app import create_app
from heartline.server.limits import Limits, Rate
from heartline.server.listening import address_of, listen, server_for
from heartline.stores.tables import turns

A_DAY = 40
WORDS = [f"{a}{b}{c}{d}" for a in "bdfgklmnprst" for b in "aeiou" for c in "bdgklmnprt" for d in "aiou"]
FREQUENCIES = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))


class RandomVectors(Embeddings):
    def embed_documents(self, texts):
        return [self.embed_query(text) for text in texts]

    def embed_query(self, text):
        return np.random.default_rng(zlib.crc32(text.encode())).standard_normal(384, np.float32)


def fill(her, size):
    """Below the public interface, because 50,000 real turns would take many minutes."""
    chance, days = random.Random(0), size // A_DAY
    relationship, now = her._with("default"), datetime.now(her.zone)

    def sentence():
        return " ".join(chance.choices(WORDS, cum_weights=FREQUENCIES, k=12))

    def day(number):
        start = now - timedelta(days=days - number)
        return [
            Message(f"{number}-{n}", start + timedelta(minutes=n), ("user", "assistant")[n % 2], sentence())
            for n in range(A_DAY)
        ]

    remember(relationship, [said for number in range(days // 2) for said in day(number)], thread="long")
    for number in range(days // 2, days):
        remember(relationship, day(number), thread=f"day {number}")
    with relationship.owner.write() as change:
        felt = update(turns).where(mine(turns, turns.c.key == bindparam("turn")))
        for key, at in change.rows(select(*turns.c["key", "at"]).where(mine(turns))):
            record = MoodRecord(at=relationship.owner.time(at), valence=chance.uniform(-1, 1))
            change.run(felt, turn=key, mood=record.model_dump_json())
        change.mood_changed = True
    for _ in range(size // 200):
        her.add_fact(sentence())


def views(her):
    day, hers = her.last_day(), "/characters/wren"
    old = her.history(thread="long", limit=100)[0].id
    reply = her.chat(f"What about {WORDS[300]} last week?", thread="long")
    her.flush()
    requests = {
        "opening, with the chat": ["/session", "mood", "threads", "turns"],
        "an old turn": [f"turns?around={old}"],
        "why": [f"turns/{reply.turn_id}/why"],
        "diary": ["last-day", f"days?start={day - timedelta(days=30)}", f"diary?day={day}"],
        "search": [f"search?q={WORDS[300]} {WORDS[900]}"],
        "search by time": [f"search?q=what did I say about {WORDS[300]} last week"],
        "topics": ["topics"],
        "about you": ["backlog", "facts", "facts?ended=true", "plans", "aliases"],
        "mood, 7 days": ["mood", "moods?days=7"],
        "mood, 90 days": ["mood", "moods?days=90"],
        "settings": ["/setup"],
    }
    found = {
        name: [("GET", path if path.startswith("/") else f"{hers}/{path}", None) for path in paths]
        for name, paths in requests.items()
    }
    return found | {"forget's preview": [("POST", f"{hers}/forget/preview", {"ids": [old]})]}


@contextmanager
def serving(her):
    server = server_for(create_app(her, limits=Limits(trusted=Rate(10**6, 10**6))))
    with listen("127.0.0.1", 0) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        with httpx.Client(base_url=f"{address_of(listener)}/api", timeout=120) as client:
            yield client
        server.should_exit = True
        thread.join()


def milliseconds(client, requests):
    started = time.perf_counter()
    for method, path, body in requests:
        client.request(method, path, json=body).raise_for_status()
    return (time.perf_counter() - started) * 1000


def measure(size, repeats):
    """For each view, its time just after the server has started, and its median time."""
    with tempfile.TemporaryDirectory() as home:
        model = FakeListChatModel(responses=["{}"])
        options = {"home": home, "cache": home, "model": model, "embeddings": RandomVectors()}
        with Companion("wren", **options) as her:
            fill(her, size)
            wanted = views(her)
        with Companion("wren", **options) as her, serving(her) as client:
            times = {
                name: [milliseconds(client, requests) for _ in range(repeats + 1)]
                for name, requests in wanted.items()
            }
    return {name: (first, statistics.median(rest)) for name, (first, *rest) in times.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 100_000])
    parser.add_argument("--repeats", type=int, default=15)
    arguments = parser.parse_args()
    results = [measure(size, arguments.repeats) for size in arguments.sizes]
    print("| view, in ms (first time) |", " | ".join(f"{size:,} messages" for size in arguments.sizes), "|")
    print("| --- |" + " ---: |" * len(results))
    for name in results[0]:
        print(f"| {name} |", " | ".join(f"{one[name][1]:.1f} ({one[name][0]:.0f})" for one in results), "|")


if __name__ == "__main__":
    main()
