import os
import signal

import pytest
from hypothesis import settings
from hypothesis.internal.conjecture import providers

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.register_profile("explore", deadline=None, database=None, print_blob=True)
settings.load_profile("seeded")
# Hypothesis also draws on the constants of whichever of our modules happen to be loaded. With them, a seed
# gives other examples for another order of tests.
providers.is_local_module_file = lambda path: False
# A shell starts a background job with Ctrl-C ignored, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees the real data folder, endpoints or tracing."""
    for name in list(os.environ):
        if name.startswith(("HEARTLINE_", "OPENAI_", "LANGSMITH_", "LANGCHAIN_")):
            monkeypatch.delenv(name)
    folder = tmp_path / "home"
    monkeypatch.setenv("HEARTLINE_HOME", str(folder))
    monkeypatch.setenv("HEARTLINE_TIMEZONE", "Asia/Shanghai")
    monkeypatch.setenv("HEARTLINE_EMBEDDING_DEADLINE", "30")  # A busy machine is not an outage.
    return folder


def require(present, what):
    """A missing program skips a test on a developer's machine, and fails it in CI."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"This test needs {what}.")


@pytest.fixture(scope="session")
def postgres_server():
    """The URL in TEST_POSTGRES_URL, whose user may create databases, or that of a throw-away server."""
    from tests import postgres

    if url := os.environ.get("TEST_POSTGRES_URL"):
        yield url
        return
    require(postgres.binaries(), "PostgreSQL's binaries, or a server in TEST_POSTGRES_URL")
    with postgres.Postgres() as server:
        yield server.url


@pytest.fixture
def postgres_url(postgres_server):
    from tests import postgres

    with postgres.fresh_database(postgres_server) as url:
        yield url


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request):
    """None, which means the SQLite file in `home`, and then an empty PostgreSQL database."""
    return request.getfixturevalue("postgres_url") if request.param == "postgresql" else None
