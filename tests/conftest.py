import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees the real data folder, endpoints or tracing."""
    for name in list(os.environ):
        if name.startswith(("HEARTLINE_", "OPENAI_", "LANGSMITH_", "LANGCHAIN_")):
            monkeypatch.delenv(name)
    folder = tmp_path / "home"
    monkeypatch.setenv("HEARTLINE_HOME", str(folder))
    monkeypatch.setenv("HEARTLINE_TIMEZONE", "Asia/Shanghai")
    return folder
