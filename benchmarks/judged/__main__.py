"""Benchmarks that a second model scores. They use your own models: see docs/judged-benchmarks.md."""

import argparse
import json
import os
import sys
from pathlib import Path

from benchmarks.judged import deep_encoding, personality
from benchmarks.judged.judge import Judge
from heartline.characters import DEFAULT_CHARACTER, load_character
from heartline.errors import HeartlineError
from heartline.settings import load_settings

BENCHMARKS = {"deep-encoding": deep_encoding, "personality": personality}


def main(arguments=None):
    parser = argparse.ArgumentParser("python -m benchmarks.judged", description=__doc__)
    parser.add_argument("benchmark", choices=BENCHMARKS)
    parser.add_argument("--judge-url", required=True, help="OpenAI-compatible; its key is in JUDGE_API_KEY")
    parser.add_argument("--judge-model", required=True)
    parser.add_argument("--character", default=DEFAULT_CHARACTER)
    parser.add_argument("--rounds", type=int, default=1, help="how many times each case is run")
    parser.add_argument("--seed", type=int, default=0, help="for the order in which the judge sees replies")
    parser.add_argument("--out", type=Path, help="a JSON file for every reply and score")
    options = parser.parse_args(arguments)
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    if options.out and (options.out.exists() or not options.out.parent.is_dir()):
        parser.error("--out must be a new file in a folder that exists")

    benchmark, key = BENCHMARKS[options.benchmark], os.environ.get("JUDGE_API_KEY") or None
    try:
        settings = load_settings()
        judge = Judge(settings, options.judge_url, options.judge_model, key, options.seed)
        character = load_character(options.character, settings.home)
        result = benchmark.run(settings, character, judge, options.rounds)
    except HeartlineError as error:
        sys.exit(str(error))
    print("\n".join(benchmark.report(result)))
    if options.out:
        options.out.write_text(json.dumps(result, ensure_ascii=False, indent=1), "utf-8")


if __name__ == "__main__":
    main()
