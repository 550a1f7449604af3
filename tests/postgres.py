"""A throw-away PostgreSQL server on loopback, from the binaries on this machine."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg
from sqlalchemy import make_url


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def binaries():
    """The folder that holds pg_ctl, or None. Debian keeps it off the PATH."""
    found = shutil.which("pg_ctl") or max(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"), default=None)
    return found and Path(found).parent


class Postgres:
    """Without `durable` it never waits for the disk, which a test of a crash or of speed should."""

    def __init__(self, *, durable=False):
        port, self._password = free_port(), secrets.token_hex(8)
        self.url = f"postgresql://postgres:{self._password}@127.0.0.1:{port}/postgres"
        self._options = f"-p {port} -h 127.0.0.1 -k '' -N 300 {'' if durable else '-F'}"
        self._user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.

    def __enter__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="heartline-postgres-"))
        (self._folder / "password").write_text(self._password)
        if self._user:
            shutil.chown(self._folder, self._user)
        account = ("-U", "postgres", "-A", "password", "--pwfile", "password")
        self._run("initdb", *account, "-E", "UTF8", "--no-locale", "--no-sync")
        self.start()
        return self

    def __exit__(self, *exception):
        self._run("pg_ctl", "stop", "-m", "immediate", check=False)
        shutil.rmtree(self._folder)

    def start(self):
        self._run("pg_ctl", "start", "-l", "log", "-o", self._options)

    def stop(self, mode="fast"):
        """The mode "immediate" is a crash."""
        self._run("pg_ctl", "stop", "-m", mode)

    def _run(self, program, *arguments, check=True):
        command = [binaries() / program, *arguments, "-D", self._folder / "data"]
        subprocess.run(command, cwd=self._folder, user=self._user, check=check, stdout=subprocess.DEVNULL)


@contextmanager
def fresh_database(server_url):
    """The URL of an empty database, which is dropped afterwards."""
    name = f"heartline_test_{secrets.token_hex(6)}"
    with psycopg.connect(server_url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    try:
        yield make_url(server_url).set(database=name).render_as_string(hide_password=False)
    finally:
        with psycopg.connect(server_url, autocommit=True) as connection:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")
