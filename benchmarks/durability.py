"""Crashes, crowds and growth at full size: `python -m benchmarks.durability [kills] [crowd] [growth]`.

The models are fakes. A fault ends the run with an AssertionError that names it.
"""

import argparse
import os
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from tests.durability import crashes, crowd, growth

TIMED_TURNS = 100


def run_kills(folder, options):
    steps = crashes.survive_kills(folder, options.kills, options.seed)
    print(
        f"{options.kills} kills over {steps['chat']} turns, {steps['regenerate']} regenerations and "
        f"{steps['forget']} forgettings: nothing lost, doubled or left behind."
    )


def run_crowd(folder, options):
    kept, forgotten = crowd.share_a_database(folder / "crowd", options.processes, options.users)
    print(
        f"{options.processes} processes and {options.users} users kept {kept} turns and forgot "
        f"{forgotten}: nothing lost, leaked or locked."
    )


def run_growth(folder, options):
    few, many = options.turns // 10, options.turns
    small, large = folder / "small", folder / "large"
    weights = {few: growth.grow(small, 0, few)}
    shutil.copytree(small, large)
    weights[many] = growth.grow(large, few, many)
    times = {few: [], many: []}
    # The two take turns, so that a busy machine slows both alike.
    with growth.companion(small) as young, growth.companion(large) as old:
        for number in range(TIMED_TURNS):
            for turns, her in ((few, young), (many, old)):
                start = time.perf_counter()
                growth.say(her, turns + number)
                times[turns].append(time.perf_counter() - start)
                her.flush()
        for turns, her in ((few, young), (many, old)):
            start = time.perf_counter()
            her.forget(her.history()[-1].id)
            forgetting, (in_use, closed) = time.perf_counter() - start, weights[turns]
            print(
                f"{turns} turns: {in_use / 1e6:.1f} MB in use, {closed / 1e6:.1f} MB closed; median turn "
                f"{statistics.median(times[turns]) * 1000:.1f} ms; one forget {forgetting * 1000:.0f} ms."
            )


PARTS = {"kills": run_kills, "crowd": run_crowd, "growth": run_growth}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="kills, crowd or growth; all three unless named")
    for name, default in {"kills": 200, "seed": 0, "processes": 4, "users": 100, "turns": 5000}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    if unknown := set(options.parts) - PARTS.keys():
        parser.error(f"there is no part {min(unknown)!r}")
    os.environ.pop("HEARTLINE_DATABASE_URL", None)  # It must never write to the user's own memory.
    with tempfile.TemporaryDirectory() as folder:
        for part in options.parts or PARTS:
            PARTS[part](Path(folder), options)


if __name__ == "__main__":
    main()
