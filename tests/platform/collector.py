"""As much of LangSmith's API as tracing and `evaluate` use, on loopback."""

import json
import threading
import uuid
from collections import defaultdict
from email import message_from_bytes
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

CREATED = {"created_at": "2027-01-01T00:00:00Z", "start_time": "2027-01-01T00:00:00Z"}


class Collector(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests, self.feedback, self.datasets, self.examples = [], [], [], []
        self.project, self._runs = {}, defaultdict(dict)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()

    @property
    def environment(self):
        return {"LANGSMITH_ENDPOINT": self.url, "LANGSMITH_API_KEY": "for-the-mock"}

    @property
    def runs(self):
        return sorted(self._runs.values(), key=lambda run: run["dotted_order"])

    def answer(self, method, path, body):
        self.requests.append((method, path))
        match method, path.strip("/").split("/"):
            case _, ["info"]:
                return {"version": "0.12.0", "batch_ingest_config": _BATCHES}
            case _, ["runs", "multipart"]:
                self._take(body)
            case "POST", ["datasets"]:
                self.datasets.append(body | CREATED | {"id": str(uuid.uuid4())})
                return self.datasets[-1]
            case "GET", ["datasets"]:
                return self.datasets
            case "POST", ["examples", "bulk"]:
                self.examples += [one | CREATED | {"id": one.get("id") or str(uuid.uuid4())} for one in body]
                return self.examples
            case "GET", ["examples"]:
                return self.examples
            case _, ["sessions", *_]:
                self.project |= {name: value for name, value in (body or {}).items() if value}
                return self.project | CREATED | {"tenant_id": str(uuid.UUID(int=1))}
            case "POST", ["feedback"]:
                self.feedback.append(body)
        return {}

    def _take(self, parts):
        for name, value in parts:
            kind, run_id, *field = name.split(".")
            if kind == "feedback":
                self.feedback.append(value)
            else:
                self._runs[run_id] |= {field[0]: value} if field else value


_BATCHES = {
    "use_multipart_endpoint": True,
    "size_limit": 100,
    "size_limit_bytes": 20_000_000,
    "scale_up_qsize_trigger": 1000,
    "scale_up_nthreads_limit": 1,
    "scale_down_nempty_trigger": 4,
}


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def do_GET(self):
        data, kind = self.rfile.read(int(self.headers.get("Content-Length", 0))), self.headers["Content-Type"]
        if kind and kind.startswith("multipart"):
            parts = message_from_bytes(f"Content-Type: {kind}\r\n\r\n".encode() + data).get_payload()
            body = [
                (
                    part.get_param("name", header="Content-Disposition"),
                    json.loads(part.get_payload(decode=True)),
                )
                for part in parts
            ]
        else:
            body = json.loads(data) if data else None
        answer = json.dumps(self.server.answer(self.command, urlsplit(self.path).path, body)).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(answer)))
        self.end_headers()
        self.wfile.write(answer)

    do_POST = do_PATCH = do_GET
