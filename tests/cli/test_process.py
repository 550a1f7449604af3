"""What only a real process shows: terminals, signals, closed pipes and imports."""

import os
import re
import select
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import httpx
import pytest

from tests.endpoint import Answer, Fault

pty = pytest.importorskip("pty")

COMMAND = [sys.executable, "-m", "heartline"]
PIPES = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
# Makes the terminal its own, so that Ctrl-C is a signal.
ON_A_TERMINAL = "import os, heartline.cli; os.login_tty(os.dup(0)); heartline.cli.main()"
PATIENCE = 60


class Terminal:
    def __init__(self, device, process):
        self.device, self.process = device, process
        self.shown, self._seen = b"", 0

    def type(self, keys):
        os.write(self.device, keys.encode())

    def expect(self, text):
        deadline = time.monotonic() + PATIENCE
        while (found := self.shown.find(text.encode(), self._seen)) < 0:
            ended = self.process.poll() is not None
            assert self._read() or (not ended and time.monotonic() < deadline), self.shown.decode(
                errors="replace"
            )
        self._seen = found + len(text.encode())

    def answer(self, keys, prompt="你 ›"):
        """Type once a new prompt has turned on bracketed paste."""
        self.expect("\x1b[?2004h")
        self.expect(prompt)
        self.type(keys)

    def status(self):
        deadline = time.monotonic() + PATIENCE
        while self.process.poll() is None and time.monotonic() < deadline:
            self._read()
        assert b"Traceback" not in self.shown
        return self.process.returncode

    def _read(self):
        if select.select([self.device], [], [], 0.05)[0]:
            self.shown += os.read(self.device, 65536)
            return True
        return False


@contextmanager
def terminal(*arguments):
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1", "PYTHONUTF8": "1"}
    process = subprocess.Popen(
        [sys.executable, "-c", ON_A_TERMINAL, *arguments], **dict.fromkeys(PIPES, theirs), env=environment
    )
    try:
        yield Terminal(ours, process)
    finally:
        process.kill()
        process.wait()
        os.close(ours)
        os.close(theirs)


def test_a_sitting_at_a_terminal(endpoint, her, home):
    endpoint.replies += [
        "好\x1b[41m[red]",
        Answer("说到一半了", cut="hang"),
        "说完了。",
        Fault(400),
        "改好了。",
    ]
    with terminal("chat") as screen:
        screen.expect(her.character.greeting[:6])
        screen.answer("你好吗\x7f呀\x1b[D\x1b[D们\r")
        screen.expect("好[41m[red]")
        screen.expect("(")
        screen.answer("没发出去的草稿\x03")
        screen.answer("讲个故事\r")
        screen.expect("说到一")
        screen.type("\x03")
        screen.expect("已停下")
        assert (her.history()[-1].message, her.history()[-1].reply) == ("讲个故事", None)
        screen.answer("/retry\r")
        screen.expect("说完了。")
        screen.answer("第一行\x1b\r第二行\r")
        screen.expect("HTTP 400")
        screen.answer("/edit\r")
        screen.answer("！\r")
        screen.expect("改好了。")
        screen.answer("/forget\r")
        screen.answer("n\r", "[y/N]")
        screen.answer("\x04")
        assert screen.status() == 0
    assert [turn.message for turn in her.history()] == ["你们好呀", "讲个故事", "第一行\n第二行！"]
    assert not any("草稿".encode() in file.read_bytes() for file in home.rglob("*") if file.is_file())

    with terminal("chat") as screen:
        screen.expect("改好了。")
        screen.answer("\x03")
        assert screen.status() == 0
        assert her.character.greeting[:6].encode() not in screen.shown


def test_ctrl_d_before_the_prompt_is_not_lost_and_nor_are_words(endpoint, her):
    with terminal("chat") as screen:
        screen.type("\x04")
        assert screen.status() == 0
    with terminal("chat") as screen:
        screen.type("早\r")
        screen.expect(endpoint.reply)
        screen.answer("\x04")
        assert screen.status() == 0
    assert [turn.message for turn in her.history()] == ["早"]


def test_stopping_the_server_in_mid_reply_is_quiet(endpoint, her):
    endpoint.replies.append(Answer(["half"], cut="hang"))
    with terminal("serve", "--port", "0") as screen:
        screen.expect("/v1")
        url = re.search(r"http://[\d.:]+", screen.shown.decode())[0] + "/api/characters/wren/chat"
        with httpx.stream("POST", url, json={"text": "Tell me"}, timeout=PATIENCE):
            screen.type("\x03")
            screen.expect("Interrupted.")
        assert screen.status() == 130
    assert b"ERROR" not in screen.shown
    assert [turn.message for turn in her.as_character("wren").history()] == ["Tell me"]


def test_a_key_is_not_echoed(endpoint, home):
    with terminal("connect", endpoint.url, "big") as screen:
        screen.expect("API key")
        screen.type("sk-secret\r")
        screen.expect("Saved")
        assert screen.status() == 0
        assert b"sk-secret" not in screen.shown
    assert "sk-secret" in (home / "settings.yaml").read_text()


def test_ctrl_c_in_a_piped_reply(endpoint, her):
    endpoint.replies.append(Answer(["half"], cut="hang"))
    with subprocess.Popen([*COMMAND, "chat"], **PIPES, env=os.environ | {"LC_ALL": "C"}) as process:
        process.stdin.write("你好\n".encode())
        process.stdin.flush()
        assert process.stdout.read(4) == b"half"
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=PATIENCE) == (b"\n", b"Interrupted.\n")
    assert process.returncode == 130
    assert [(turn.message, turn.reply) for turn in her.history()] == [("你好", None)]


def test_a_closed_pipe(endpoint, her):
    with subprocess.Popen([*COMMAND, "chat"], **PIPES) as process:
        process.stdout.close()
        _, errors = process.communicate("你好\n再见\n".encode(), timeout=PATIENCE)
    assert (process.returncode, errors) == (1, b"The output was closed.\n")
    assert [turn.message for turn in her.history()] == ["你好"]


def test_help_imports_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "--help"], capture_output=True, text=True
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "doctor" in done.stdout
    assert "typer" in imported
    assert not imported & {"langgraph", "numpy", "pydantic", "rich", "sqlalchemy", "prompt_toolkit"}
