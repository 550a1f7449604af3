"""Every feature through every interface that offers it. The chat model is a mock that answers at once."""

import asyncio
import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from itertools import count

import httpx2
from langgraph.checkpoint.memory import InMemorySaver

from benchmarks.endpoint import started
from benchmarks.speed.corpus import NOW
from benchmarks.speed.timing import timed
from heartline import Companion, build_graph

ROUNDS, BATCH = 16, 100
FIRST_RECALL = "import heartline, sys; assert heartline.Companion().recall(sys.argv[1], now=sys.argv[2])"
PEAK_MEMORY = """
import heartline, sys
with heartline.Companion() as her:
    for question in sys.argv[1:]:
        her.chat(question)
        her.flush()
    her.topics()
    print(next(line for line in open("/proc/self/status") if line.startswith("VmHWM")).split()[1])
"""


class Doors:
    def __init__(self, corpus, settings, scratch):
        self._corpus, self._settings, self._scratch = corpus, settings, scratch
        self._environment = {f"HEARTLINE_{name.upper()}": str(value) for name, value in settings.items()}
        self._numbers = count()

    def time_all(self):
        rows = {}
        doors = {
            "Python": self._python,
            "Python, async": self._python_async,
            "graph": self._graph,
            "HTTP": self._http,
            "command line": self._command_line,
        }
        for door, opened in doors.items():
            with opened() as (features, settle):
                for feature, action in features.items():
                    # A command is a new process, so there is nothing to warm up.
                    rounds = 1 if door == "command line" else ROUNDS
                    inputs = self._inputs(feature, min(rounds, 2) if feature == "undo" else rounds)
                    rows[f"{feature}: {door}"] = timed(action, inputs, seconds=0.6, after=settle)
        return dict(sorted(rows.items())) | self._start_up()

    def _inputs(self, feature, rounds):
        for _ in range(rounds):
            number = next(self._numbers)
            if feature in ("remember", "import"):
                said = [
                    {"time": NOW.isoformat(), "role": "user", "text": text}
                    for text in self._corpus.fresh(BATCH)
                ]
                file = self._scratch / f"log{number}.jsonl"
                file.write_text("".join(json.dumps(message) + "\n" for message in said))
                yield said if feature == "remember" else file
            elif feature == "export":
                yield self._scratch / "export.jsonl"
            else:
                yield f"m{2 * number}" if feature == "forget" else self._corpus.questions(3)[number % 3]

    @contextmanager
    def _python(self):
        with Companion(**self._settings) as her:
            yield (
                {
                    "chat": her.chat,
                    "recall": lambda text: her.recall(text, now=NOW),
                    "undo": lambda _: her.undo(),
                    "mood": lambda _: her.mood(),
                    "topics": lambda _: her.topics(),
                    "remember": her.remember,
                    "import": her.import_file,
                    "forget": her.forget,
                    "export": lambda file: her.export(file, overwrite=True),
                },
                her.flush,
            )

    @contextmanager
    def _python_async(self):
        with Companion(**self._settings) as her, asyncio.Runner() as loop:
            yield {"chat": lambda text: loop.run(her.achat(text))}, her.flush

    @contextmanager
    def _graph(self):
        """Its turn includes reflection."""
        graph = build_graph(**self._settings).compile(InMemorySaver())
        config = {"configurable": {"thread_id": "graph"}}
        yield {"chat": lambda text: graph.invoke({"messages": [("user", text)]}, config)}, None

    @contextmanager
    def _http(self):
        with ExitStack() as stack:
            url = started(stack, "heartline", "serve", "--port=0", **self._environment)
            client = stack.enter_context(httpx2.Client(base_url=url, timeout=120, trust_env=False))

            def call(method, path, **request):
                where = "" if path == "import" else "characters/xiaoman/"
                response = client.request(method, f"/api/{where}{path}", **request).raise_for_status()
                assert '"error"' not in response.text, response.text

            yield (
                {
                    "chat": lambda text: call("POST", "chat", json={"text": text}),
                    "recall": lambda text: call("GET", "search", params={"q": text}),
                    "undo": lambda _: call("POST", "undo", json={}),
                    "mood": lambda _: call("GET", "mood"),
                    "topics": lambda _: call("GET", "topics"),
                    "import": lambda file: call(
                        "POST", "import", params={"name": file.name}, content=file.read_bytes()
                    ),
                    "forget": lambda id_: call("POST", "forget", json={"ids": [id_]}),
                },
                lambda: time.sleep(0.05),
            )

    @contextmanager
    def _command_line(self):
        def run(*arguments, text=None):
            self._run("-m", "heartline", *map(str, arguments), text=text)

        yield (
            {
                "chat": lambda text: run("chat", text=text),
                "recall": lambda text: run("recall", text),
                "undo": lambda _: run("undo"),
                "mood": lambda _: run("mood"),
                "topics": lambda _: run("topics"),
                "import": lambda file: run("import", file),
                "forget": lambda id_: run("forget", id_, "--yes"),
                "export": lambda file: run("export", file, "--overwrite"),
            },
            None,
        )

    def _start_up(self):
        known = self._corpus.messages[0]["text"]
        first = timed(lambda _: self._run("-c", FIRST_RECALL, known, NOW.isoformat()), range(1))
        peak = int(self._run("-c", PEAK_MEMORY, *self._corpus.questions(5))) / 1024
        return {"a new process to its first recall": first, "peak memory, MB": peak}

    def _run(self, *arguments, text=None):
        return python(*arguments, text=text, environment=self._environment)


def python(*arguments, text=None, environment=None):
    done = subprocess.run(
        [sys.executable, *arguments],
        input=text or "",
        capture_output=True,
        text=True,
        env=os.environ | (environment or {}),
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def start_up():
    commands = {
        "import langgraph.graph": ("-c", "import langgraph.graph"),
        "import heartline": ("-c", "import heartline"),
        "heartline --help": ("-m", "heartline", "--help"),
    }
    times = {
        name: timed(lambda _, command=command: python(*command), range(8))
        for name, command in commands.items()
    }
    return {
        "ms": times,
        "share": {name: time / times["import langgraph.graph"] for name, time in times.items()},
    }
