"""A model hub on loopback that serves folders as repositories."""

import hashlib
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def do_HEAD(self):
        self.server.requests.append((self.path, self.headers["User-Agent"]))
        repo, _, name = self.path.split("?")[0].removeprefix("/api/models")[1:].partition("/resolve/main/")
        folder, status, data = self.server.repos.get(repo), 200, b""
        if folder is None:
            status = 403
        elif not name:
            files = [{"rfilename": file.name} for file in folder.iterdir()]
            data = json.dumps({"id": repo, "siblings": files}).encode()
        elif (folder / name).exists():
            data = (folder / name).read_bytes()
        else:
            status = 404
        self.send_response(status)
        self.send_header("Content-Length", len(data))
        self.send_header("ETag", hashlib.sha1(data).hexdigest())
        self.send_header("X-Repo-Commit", "0" * 40)
        if status == 404 and not self.server.mirror:
            self.send_header("X-Error-Code", "EntryNotFound")
        self.end_headers()
        return data


@contextmanager
def mock_hub(monkeypatch, repos, *, mirror=False):
    """Any repository that is not in `repos` is refused."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.repos, server.requests, server.mirror = repos, [], mirror
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
