"""What one user costs on PostgreSQL, with the default embedder and a fake chat model. See docs/capacity.md.

python -m benchmarks.one_user --turns 500
"""

import argparse
import json
import tempfile
import time
from datetime import timedelta

import psycopg

from benchmarks.speed.corpus import NOW, Corpus
from heartline import Companion
from heartline.language import estimate_tokens
from tests.fakes import FakeChat
from tests.postgres import Postgres

TURNS_A_DAY = 20
SIZE = "SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables"


def stored_bytes(url):
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute("VACUUM")
        return int(connection.execute(SIZE).fetchone()[0])


def tokens(model):
    """In the later half of the prompts, when the history is full."""
    prompts = model.prompts[len(model.prompts) // 2 :]
    return sum(estimate_tokens(message.text) for prompt in prompts for message in prompt) // len(prompts)


def measure(turns, home, url):
    corpus = Corpus("zh", 1)
    model = FakeChat(answer=lambda _: "".join(corpus.fresh(2)))
    helper = FakeChat(answer=lambda _: {"summary": corpus.fresh(1)[0]} if len(helper.prompts) % 2 else {})
    settings = {"home": home, "database_url": url, "model": model, "helper_model": helper}
    with Companion(**settings) as her:
        her.chat("你好", user="warm-up")
        her.flush()
        empty, cpu = stored_bytes(url), time.process_time()
        for number, text in enumerate(corpus.fresh(turns)):
            her.chat(text, now=NOW + timedelta(days=number // TURNS_A_DAY, minutes=number % TURNS_A_DAY))
            her.flush()
        figures = {
            "cpu_ms_a_turn": round((time.process_time() - cpu) / turns * 1000),
            "stored_bytes_a_turn": (stored_bytes(url) - empty) // turns,
            "reply_prompt_tokens": tokens(model),
            "reflection_prompt_tokens": tokens(helper),
        }
    with Companion(**settings) as her:
        her.recall("你好", user="warm-up")
        started = time.perf_counter()
        her.recall("你好")
        figures["first_recall_ms"] = round((time.perf_counter() - started) * 1000)
        # The size by which the cache decides what to drop.
        figures["index_bytes"] = her.runner.within(her.character.id).relationship.nbytes
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--turns", type=int, default=500)
    with tempfile.TemporaryDirectory() as home, Postgres() as postgres:
        print(json.dumps(measure(parser.parse_args().turns, home, postgres.url), indent=2))


if __name__ == "__main__":
    main()
