import subprocess
import sys

import pytest

from tests.endpoint import MockEndpoint
from tests.platform.servers import ROOT, clean_environment


@pytest.fixture
def endpoint():
    with MockEndpoint() as mock:
        yield mock


@pytest.fixture
def python(endpoint, home, tmp_path):
    """Runs Python on the mock endpoint, and returns what it printed. It must exit by itself."""

    def run(*arguments, **environment):
        settings = {"HEARTLINE_HOME": str(home), "HEARTLINE_CACHE": str(tmp_path / "cache")}
        untraced = {name: value for name, value in clean_environment().items() if "LANGSMITH" not in name}
        done = subprocess.run(
            [sys.executable, *arguments],
            cwd=ROOT,
            env=untraced | endpoint.environment | settings | environment,
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run
