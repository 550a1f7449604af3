"""What the endpoint adds to the library's time before the first token, and what matching costs.

    python -m benchmarks.endpoint --messages 1000

The model is a mock that answers at once, in a process of its own; the embedder is the default one.
`heartline serve` and the library take turns, each on a copy of the same diary.
"""

import argparse
import http.client
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from datetime import datetime, timedelta
from itertools import product
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

from heartline import Companion

WARM_UP = 10
PAUSE = 0.15  # Lets reflection finish, as it would while the user reads.
SENTENCES = [
    f"{when}和{who}去{what}了，挺开心的"
    for when, who, what in product(
        ("下午", "晚上", "周末"), ("同事", "妹妹", "老同学"), ("爬山", "看电影", "吃火锅", "逛书店")
    )
]


def diary(count):
    start = datetime.now() - timedelta(minutes=5 * count + 60)
    for number in range(count):
        role, text = ("user", "assistant")[number % 2], SENTENCES[number * 7 % len(SENTENCES)]
        yield {"id": f"m{number}", "time": start + timedelta(minutes=5 * number), "role": role, "text": text}


def started(stack, *arguments, **environment):
    command = [sys.executable, "-m", *arguments]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | environment)
    stack.enter_context(process)
    stack.callback(process.terminate)
    return process.stdout.readline().split()[-1]


def by_library(her, text):
    start, stream = time.perf_counter(), her.stream(text)
    next(stream)
    seconds = time.perf_counter() - start
    list(stream)
    return seconds


def by_endpoint(connection, messages):
    body = json.dumps({"model": "xiaoman", "messages": messages, "stream": True}).encode()
    start = time.perf_counter()
    connection.request("POST", "/v1/chat/completions", body)
    response = connection.getresponse()
    first = response.readline()
    seconds = time.perf_counter() - start
    events = [line[6:] for line in (first + response.read()).splitlines() if line.startswith(b"data: {")]
    return seconds, "".join(json.loads(one)["choices"][0]["delta"].get("content", "") for one in events)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--messages", type=int, default=1000, help="in the diary")
    parser.add_argument("--turns", type=int, default=60)
    arguments = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        model = {"base_url": started(stack, "tests.endpoint"), "model": "mock"}
        with Companion(home=folder / "library", **model) as her:
            her.remember(diary(arguments.messages))
        shutil.copytree(folder / "library", folder / "server")
        settings = {f"HEARTLINE_{name.upper()}": value for name, value in model.items()}
        url = started(
            stack, "heartline", "serve", "--port=0", HEARTLINE_HOME=str(folder / "server"), **settings
        )
        connection = http.client.HTTPConnection(urlsplit(url).netloc)
        her = stack.enter_context(Companion(home=folder / "library", **model))

        messages, library, endpoint = [], [], []
        for number in range(WARM_UP + arguments.turns):
            text = f"第{number}件事：还记得{SENTENCES[number % len(SENTENCES)]}吗"
            library.append(by_library(her, text))
            time.sleep(PAUSE)
            messages.append({"role": "user", "content": text})
            seconds, reply = by_endpoint(connection, messages)
            endpoint.append(seconds)
            messages.append({"role": "assistant", "content": reply})
            time.sleep(PAUSE)

        served = stack.enter_context(Companion(home=folder / "server", **model))
        history, matching = [(one["role"], one["content"]) for one in messages], []
        for _ in range(arguments.turns):
            start = time.perf_counter()
            thread = served.place("还有呢", history)["thread"]
            matching.append(time.perf_counter() - start)
        assert len(served.history(thread=thread, limit=None)) == WARM_UP + arguments.turns

    own, whole = (1000 * median(times[WARM_UP:]) for times in (library, endpoint))
    print(f"{arguments.messages:,} messages, medians of {arguments.turns} turns")
    print(f"first token: library {own:.1f} ms, endpoint {whole:.1f} ms ({whole / own - 1:+.0%})")
    print(f"matching {len(history)} resent messages: {1000 * median(matching):.2f} ms")


if __name__ == "__main__":
    main()
