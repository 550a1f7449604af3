import io
import logging
import signal
import sys
from dataclasses import dataclass
from functools import partial

import pytest

from heartline import Companion
from heartline.cli import main
from tests.endpoint import MockEndpoint


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def error(self):
        """The one line with which it failed."""
        assert self.status != 0
        assert len(self.err.splitlines()) == 1, self.err
        return self.err


@pytest.fixture(scope="session")
def embedder(tmp_path_factory):
    """One for all tests, so that the mood reader is fitted to it once."""
    with MockEndpoint() as mock:
        yield {
            "HEARTLINE_EMBEDDING_BASE_URL": mock.url,
            "HEARTLINE_EMBEDDING_MODEL": "mock-embedder",
            "HEARTLINE_EMBEDDING_DEADLINE": "30",
            "HEARTLINE_CACHE": str(tmp_path_factory.mktemp("cache")),
        }


@pytest.fixture
def endpoint(home, embedder, monkeypatch):
    with MockEndpoint() as mock:
        for name, value in (mock.environment | embedder).items():
            monkeypatch.setenv(name, value)
        yield mock


@pytest.fixture
def her(endpoint):
    """The same memory that the commands use."""
    with Companion() as companion:
        yield companion


@pytest.fixture
def heartline(endpoint, monkeypatch, capsys, request):
    """Run the command in this process, which is quicker than starting another."""
    log = logging.getLogger("heartline")
    monkeypatch.setattr(log, "handlers", log.handlers)
    monkeypatch.setattr(log, "propagate", log.propagate)

    request.addfinalizer(partial(signal.signal, signal.SIGINT, signal.getsignal(signal.SIGINT)))

    def run(*arguments, typed=""):
        data = typed if isinstance(typed, bytes) else typed.encode()
        monkeypatch.setattr(sys, "argv", ["heartline", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        with pytest.raises(SystemExit) as ended:
            main()
        return Result(ended.value.code, *capsys.readouterr())

    return run
