"""Real servers on loopback: `langgraph dev`, and Aegra workers on PostgreSQL and Redis."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import httpx
import jwt

from tests.postgres import free_port

ROOT = Path(__file__).parents[2]
SECRET = "a secret for tests, long enough to be accepted"
STARTING_SECONDS = 120
OFFLINE = {
    "LANGGRAPH_CLI_NO_ANALYTICS": "1",
    "LANGGRAPH_NO_VERSION_CHECK": "true",
    "LANGSMITH_TRACING": "false",
    "HEARTLINE_EMBEDDING_DEADLINE": "30",
}


def signed_in(user, secret=SECRET, seconds=3600):
    token = jwt.encode({"sub": user, "exp": time.time() + seconds}, jwt.Key.from_secret(secret))
    return {"Authorization": f"Bearer {token}"}


def clean_environment():
    ours = ("HEARTLINE_", "OPENAI_", "LANGSMITH_", "LANGCHAIN_")
    return {name: value for name, value in os.environ.items() if not name.startswith(ours)} | OFFLINE


class Server:
    """A process group. `{port}` in its command becomes a free port."""

    def __init__(self, command, folder, environment):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = folder / f"server-{self.port}.log"
        with self.log.open("wb") as log:
            self.process = subprocess.Popen(
                [str(part).replace("{port}", str(self.port)) for part in command],
                cwd=folder,
                env=clean_environment() | {"HEARTLINE_HOME": str(folder / "home")} | environment,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.kill()

    def wait_for(self, path):
        deadline = time.monotonic() + STARTING_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(httpx.TransportError):
                if httpx.get(self.url + path, trust_env=False).is_success:
                    return
            time.sleep(0.1)
        raise RuntimeError(f"The server did not start:\n{self.log.read_text()[-3000:]}")

    def kill(self):
        if self.process.returncode is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()


def copy_config(name, folder, **changes):
    """Servers write beside their config, so they run on a copy."""
    shutil.copytree(ROOT / "deploy", folder / "deploy", dirs_exist_ok=True)
    (folder / name).write_text(json.dumps(json.loads((ROOT / name).read_text()) | changes))
    return name


@contextmanager
def dev_server(config, folder, environment):
    command = [
        sys.executable,
        "-m",
        "langgraph_cli",
        "dev",
        "--no-browser",
        "--no-reload",
        "--port",
        "{port}",
    ]
    with Server([*command, "--config", copy_config(config, folder)], folder, environment) as server:
        server.wait_for("/ok")
        yield server


def aegra():
    """Aegra needs Python 3.12, so TEST_AEGRA may name the command of another environment."""
    return os.environ.get("TEST_AEGRA") or shutil.which("aegra")


@contextmanager
def cluster(workers, database_url, folder, environment):
    """Each worker asks for a model of its own name, by which a mock can tell who ran a turn."""
    with ExitStack() as stack:
        command = ["redis-server", "--bind", "127.0.0.1", "--port", "{port}", "--save", ""]
        redis = stack.enter_context(Server(command, folder, {}))
        shared = {
            "DATABASE_URL": database_url,
            "HEARTLINE_DATABASE_URL": database_url,
            "HEARTLINE_AUTH_SECRET": SECRET,
            "REDIS_BROKER_ENABLED": "true",
            "REDIS_URL": f"redis://127.0.0.1:{redis.port}/0",
            "AEGRA_CHECKPOINT_DURABILITY": "exit",
            "N_JOBS_PER_WORKER": "20",
            "LOG_LEVEL": "WARNING",
        } | environment
        config = copy_config("langgraph.deploy.json", folder)
        command = [aegra(), "serve", "--host", "127.0.0.1", "--port", "{port}", "--config", config]
        servers = []
        for number in range(workers):  # One by one: two that start on an empty database race to set it up.
            named = shared | {"HEARTLINE_MODEL": f"worker{number}"}
            servers.append(stack.enter_context(Server(command, folder, named)))
            servers[-1].wait_for("/health")
        yield servers
