"""Prints the tables of docs/speed.md. A whole run takes about 25 minutes, and needs Linux."""

import argparse
import shutil
import tempfile
from contextlib import ExitStack
from pathlib import Path

from benchmarks.endpoint import started
from benchmarks.speed.corpus import Corpus
from benchmarks.speed.doors import Doors, start_up
from benchmarks.speed.embedding import Ahead
from benchmarks.speed.races import first_token, race
from benchmarks.speed.timing import print_table
from heartline import Companion
from heartline.settings import load_settings
from tests.postgres import Postgres, fresh_database

PARTS = ["peers", "sqlite", "postgresql"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 10_000, 100_000])
    parser.add_argument("--languages", nargs="+", choices=["zh", "en"], default=["zh", "en"])
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument(
        "--vectors", type=Path, default=load_settings().cache / "benchmark", help="kept between runs"
    )
    arguments = parser.parse_args()
    arguments.vectors.mkdir(parents=True, exist_ok=True)

    print_table("start-up", start_up())
    tables = {part: {} for part in arguments.parts}
    try:
        for size in arguments.sizes:
            for language in arguments.languages:
                for part, rows in measure(Corpus(language, size), Ahead(arguments.vectors), arguments.parts):
                    tables[part][f"{size:,} {language}"] = rows
    finally:
        for part, columns in tables.items():
            print_table(f"{part}, ms", columns)


def measure(corpus, ahead, parts):
    ahead.learn([message["text"] for message in reversed(corpus.messages)], keep=True)
    with tempfile.TemporaryDirectory() as folder:
        filled = Path(folder, "filled")
        with ahead.in_heartline(), Companion(home=filled, timezone="Asia/Shanghai") as her:
            her.remember(corpus.messages)
        for part in parts:
            with ExitStack() as stack:
                scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
                settings = {"home": shutil.copytree(filled, scratch / "home"), "timezone": "Asia/Shanghai"}
                if part == "peers":
                    yield part, first_token(corpus, settings) | race(corpus, ahead, settings, scratch)
                    continue
                if part == "postgresql":
                    url = stack.enter_context(fresh_database(stack.enter_context(Postgres(durable=True)).url))
                    with Companion(**settings) as her:
                        her.copy_to(url)
                    settings["database_url"] = url
                settings |= {"base_url": started(stack, "tests.endpoint"), "model": "mock"}
                yield part, Doors(corpus, settings, scratch).time_all()


if __name__ == "__main__":
    main()
