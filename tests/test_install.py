"""Installed with its declared dependencies alone, away from the checkout, she talks."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.conftest import require
from tests.endpoint import MockEndpoint

ROOT = Path(__file__).parent.parent
UV = os.environ.get("UV") or shutil.which("uv")  # `uv run` says where it is.
# A git hook's variables would point git at the checkout, and PYTHONPATH could point Python there.
INHERITED_NEVER = ("GIT_", "PYTHONPATH")


def run(*command, cwd, typed=None, **variables):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(INHERITED_NEVER)}
    done = subprocess.run(
        command,
        cwd=cwd,
        env=inherited | variables,
        input=typed,
        capture_output=True,
        encoding="utf-8",
        timeout=600,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def wheel(folder):
    run(UV, "build", "--wheel", "--python", sys.executable, "--out-dir", folder, ROOT, cwd=ROOT)
    (built,) = folder.glob("*.whl")
    return built


def git_url(folder):
    """A repository of the files as they are now, so that changes are tested before they are committed."""
    require(shutil.which("git"), "git")
    run("git", "init", folder, cwd=ROOT)
    run("git", "--git-dir", folder / ".git", "--work-tree", ROOT, "add", "--all", cwd=ROOT)
    author = ("-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false")
    run("git", *author, "commit", "--no-verify", "--message", "Test", cwd=folder)
    return f"heartline @ git+{folder.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_chat_works_from_a_fresh_environment(source, tmp_path):
    require(UV, "uv")
    venv = tmp_path / "venv"
    run(UV, "venv", "--python", sys.executable, venv, cwd=tmp_path)
    run(UV, "pip", "install", "--python", venv, source(tmp_path / "source"), cwd=tmp_path)
    heartline = venv / ("Scripts" if os.name == "nt" else "bin") / "heartline"

    with MockEndpoint() as endpoint:
        variables = endpoint.environment | {"HEARTLINE_CACHE": str(tmp_path / "cache")}
        printed = run(heartline, "chat", cwd=tmp_path, typed="我的猫叫团子\n团子是谁？\n", **variables)

    assert printed.splitlines() == [endpoint.reply] * 2
    assert "小满" in endpoint.chats[1].messages[0]["content"]
    assert "我的猫叫团子" in endpoint.chats[1].prompt
