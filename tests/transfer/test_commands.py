import os
import subprocess
import sys

import pytest

from tests.endpoint import MockEndpoint
from tests.formats.samples import CSV_LOG, picture, write


@pytest.fixture
def endpoint():
    with MockEndpoint() as server:
        yield server


@pytest.fixture
def heartline(endpoint, tmp_path):
    settings = endpoint.settings | {"embedding_base_url": endpoint.url, "embedding_model": "mock"}
    environment = os.environ | {f"HEARTLINE_{name.upper()}": value for name, value in settings.items()}

    def run(*arguments, answer=""):
        command = [sys.executable, "-c", "from heartline.cli import main; main()", *arguments]
        options = {"env": environment, "cwd": tmp_path, "capture_output": True, "encoding": "utf-8"}
        return subprocess.run(command, input=answer, **options)

    return run


def test_import_then_extract_then_export(heartline, endpoint, tmp_path):
    write(tmp_path / "旧 聊天.csv", CSV_LOG + "never,user,hi\n")
    imported = heartline("import", "旧 聊天.csv", "--character", "ada", "--user", "u")
    assert imported.stdout.endswith("Imported: the character, 2 messages.\nAlready there: 0. Skipped: 1.\n")
    assert "旧 聊天.csv, line 4" in imported.stderr and imported.returncode == 0

    declined = heartline("extract-facts", "-c", "ada", "-u", "u", answer="n\n")
    assert "This makes 1 call " in declined.stdout and not (endpoint.chats or endpoint.json_calls)
    assert "Read 1 of 1" in heartline("extract-facts", "-c", "ada", "-u", "u", "--yes").stdout
    assert len(endpoint.json_calls) == 1

    assert heartline("export", "-c", "ada", "-u", "u").stdout == "Wrote ada.jsonl: 2 messages.\n"


def test_a_picture_with_no_card_gets_one_line(heartline, tmp_path):
    write(tmp_path / "a.png", picture())
    result = heartline("import", "a.png")
    assert result.returncode == 1 and result.stderr.count("\n") == 1
    assert "no character card" in result.stderr
