"""Import time and memory as a log grows: `python -m benchmarks.import_speed [SIZE ...]`.

Each size runs in a new process and an empty data folder, with the embedder that the settings name.
"""

import argparse
import json
import random
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from heartline import Companion
from heartline.models.embedder import open_embedder
from heartline.settings import load_settings

EMBEDDER_BATCH = 1024
EMBEDDER_SAMPLE = 4096
WHEN = ("", "", "", "", "今天", "昨天", "前天晚上", "上周三")
WHO = ("我", "我和同事", "我妈", "室友", "隔壁的大爷", "表妹")
WHAT = ("去河边散步", "煮了一锅汤", "修好了自行车", "看了一场电影", "在图书馆待着", "给猫洗澡")
HOW = ("风特别大", "比想象中顺利", "回来累得不想动", "还碰见了老同学", "honestly not bad")


def messages(count):
    """No two texts are the same, since a repeated one is embedded only once."""
    pick = random.Random(0).choice
    for n in range(count):
        text = f"{pick(WHEN)}{pick(WHO)}{pick(WHAT)}，{pick(HOW)}，一共走了{n}步。"
        yield {"time": 1_600_000_000 + 600 * n, "role": ("user", "assistant")[n % 2], "text": text}


def embedder_rate(count):
    texts = [message["text"] for message in messages(count)]
    texts = random.Random(0).sample(texts, min(count, EMBEDDER_SAMPLE))
    embedder = open_embedder(load_settings())
    embedder.embed(texts[:64])
    start = time.perf_counter()
    for first in range(0, len(texts), EMBEDDER_BATCH):
        embedder.embed(texts[first : first + EMBEDDER_BATCH])
    return len(texts) / (time.perf_counter() - start)


def import_once(count):
    """Seconds to import, seconds to import again, and peak MB up to the end of a first search."""
    with (
        tempfile.TemporaryDirectory() as folder,
        Companion(home=folder, database_url=f"sqlite:///{folder}/import.db") as her,
    ):
        log = Path(folder, "log.jsonl")
        with log.open("w", encoding="utf-8") as file:
            file.writelines(json.dumps(message, ensure_ascii=False) + "\n" for message in messages(count))
        her.remember([{"time": "2020-01-01", "role": "user", "text": "昨天很热。"}], user="warm-up")
        seconds = []
        for expected in (count, 0):
            start = time.perf_counter()
            imported = her.import_file(log).messages
            seconds.append(time.perf_counter() - start)
            if imported != expected or her.missing_vectors():
                raise RuntimeError(f"Expected {expected} new messages, all with vectors; got {imported}.")
        if not her.recall("自行车"):
            raise RuntimeError("The imported messages cannot be found.")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return *seconds, peak / (2**20 if sys.platform == "darwin" else 2**10)


def alone(job, count):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(job, count).result()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[10_000, 100_000])
    sizes = parser.parse_args().sizes
    print("| Messages | Seconds | A second | Embedder alone | Share | Second run, s | Peak MB |")
    print("| --- " * 7 + "|")
    for size in sizes:
        embedder, (first, again, peak) = alone(embedder_rate, size), alone(import_once, size)
        rates = f"{size / first:,.0f} | {embedder:,.0f} | {size / first / embedder:.0%}"
        print(f"| {size:,} | {first:.1f} | {rates} | {again:.1f} | {peak:,.0f} |", flush=True)
