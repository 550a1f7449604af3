"""A scriptable OpenAI-compatible server on loopback.

    with MockEndpoint(reply="你好", json_answer={"facts": []}) as endpoint:
        settings = load_settings(**endpoint.settings)       # or endpoint.environment, for a process
        endpoint.replies += ["first", Fault(500), Answer("half a", cut="drop")]   # used in order
        endpoint.reply = lambda request: request.last.upper()                     # then this
        endpoint.faults["json"] = Fault(503)                # every such call, until it is popped
        endpoint.delays["embedding"] = 30                   # hangs, until the mock stops
        ...
        endpoint.chats[-1].prompt, endpoint.chats[-1].disconnected.wait(5)

A request's kind is "chat", "json" or "embedding". The client tries a 429 or 5xx three times.
As a process: `python -m tests.endpoint --port 8099 --delay 0.3 --token-delay 0.01`.
"""

import argparse
import json
import re
import select
import socket
import threading
import time
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Fault:
    """An HTTP error in place of an answer."""

    status: int = 500
    message: str = "The mock failed on purpose."
    headers: dict = field(default_factory=lambda: {"Retry-After": "0"})


@dataclass
class Answer:
    """Text, or a list of its chunks, and how it ends.

    After the text, `cut` may be "drop" (the socket closes), "end" (a clean end with no finish
    reason), "error" (an error event), "hang" (silence) or "ping" (comments for ever).
    """

    text: str | list[str]
    finish_reason: str = "stop"
    cut: str | None = None

    @property
    def chunks(self):
        return re.findall(r".{1,3}", self.text, re.S) if isinstance(self.text, str) else self.text


@dataclass
class Request:
    path: str
    headers: dict  # with lower-case names
    body: dict
    client_port: int
    at: float = field(default_factory=time.perf_counter)
    disconnected: threading.Event = field(default_factory=threading.Event)

    @property
    def kind(self):
        if self.path.endswith("/embeddings"):
            return "embedding"
        asks_for_json = self.messages and "fits this JSON Schema" in str(self.messages[0]["content"])
        return "json" if "response_format" in self.body or asks_for_json else "chat"

    @property
    def messages(self):
        return self.body.get("messages", [])

    @property
    def prompt(self):
        """The text of all the messages."""
        return "\n".join(str(message["content"]) for message in self.messages)

    @property
    def last(self):
        return self.messages[-1]["content"]


def hashed_vector(text, width):
    """Texts that share words or Han characters come out alike."""
    vector = [0.0] * width
    for term in re.findall(r"[a-z0-9]+|[^\W_]", text.lower()) or [""]:
        number = zlib.crc32(term.encode())
        vector[number % width] += 1.0 if number >> 31 else -1.0
    return vector


def alternating_roles(request):
    """A rule: at most one system message, first, then user and assistant by turns."""
    roles = " ".join(message["role"] for message in request.messages)
    if request.kind != "embedding" and not re.fullmatch(r"(system )?(user assistant )*user", roles):
        return Fault(400, f"Roles must alternate after one leading system message, not: {roles}")
    return None


def embedding_limit(most):
    """A rule: only strings are embedded, `most` at a time."""

    def rule(request):
        texts = request.body.get("input", [])
        if len(texts) > most or not all(isinstance(text, str) and text for text in texts):
            return Fault(400, f"input must be at most {most} non-empty strings")
        return None

    return rule


class MockEndpoint:
    """`reply` and `json_answer` are a str, dict, Answer or Fault, or a function of the Request.

    Each of `rules` looks at a request and returns a Fault or None. `delay` comes before a chat or
    JSON answer and `token_delay` between its chunks. With `key`, any other key gets a 401.
    """

    def __init__(
        self,
        reply="好呀，我记着呢。",
        json_answer=None,
        *,
        delay=0,
        token_delay=0,
        key=None,
        rules=(),
        width=64,
        port=0,
    ):
        self.reply = reply
        self.json_answer = json_answer or {}
        self.replies = []
        self.json_answers = []
        self.faults = {}
        self.delays = {"chat": delay, "json": delay, "embedding": 0}
        self.token_delay = token_delay
        self.key = key
        self.rules = list(rules)
        self.width = width
        self.requests = []
        self.stopped = threading.Event()
        self._lock = threading.Lock()
        self._server = _Server(("127.0.0.1", port), _Handler)
        self._server.mock = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.stopped.set()
        self._server.shutdown()
        self._server.server_close()

    @property
    def settings(self):
        """Settings that send chat and embeddings here."""
        chat = {"base_url": self.url, "model": "mock"} | ({"api_key": self.key} if self.key else {})
        return chat | {"embedding_base_url": self.url, "embedding_model": "mock-embedder"}

    @property
    def environment(self):
        return {f"HEARTLINE_{name.upper()}": value for name, value in self.settings.items()}

    @property
    def chats(self):
        return [request for request in self.requests if request.kind == "chat"]

    @property
    def json_calls(self):
        return [request for request in self.requests if request.kind == "json"]

    @property
    def embeddings(self):
        return [request for request in self.requests if request.kind == "embedding"]

    def refusal(self, request):
        given = request.headers.get("authorization", "").removeprefix("Bearer ")
        if self.key and given != self.key:
            return Fault(401, f"Incorrect API key provided: {given}")
        if request.path not in ("/v1/chat/completions", "/v1/embeddings"):
            return Fault(404, "Not found")
        return self.faults.get(request.kind) or next(filter(None, (r(request) for r in self.rules)), None)

    def answer(self, request):
        is_json = request.kind == "json"
        script, usual = (self.json_answers, self.json_answer) if is_json else (self.replies, self.reply)
        with self._lock:
            answer = script.pop(0) if script else usual
        answer = answer(request) if callable(answer) else answer
        answer = json.dumps(answer, ensure_ascii=False) if isinstance(answer, dict) else answer
        return answer if isinstance(answer, Answer | Fault) else Answer(answer)


class _Server(ThreadingHTTPServer):
    request_queue_size = 512
    block_on_close = False


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *arguments):
        pass

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def do_POST(self):
        self.mock = self.server.mock
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.path, headers, body, self.client_address[1])
        self._pause(0)
        self.mock.requests.append(request)
        try:
            self._respond(request)
        except ConnectionError:
            request.disconnected.set()
            raise

    def _respond(self, request):
        self._pause(self.mock.delays.get(request.kind, 0))
        answer = self.mock.refusal(request)
        if answer is None and request.kind == "embedding":
            vectors = [hashed_vector(text, self.mock.width) for text in request.body["input"]]
            return self._send({"data": [{"index": n, "embedding": v} for n, v in enumerate(vectors)]})
        answer = answer or self.mock.answer(request)
        if isinstance(answer, Fault):
            return self._send({"error": {"message": answer.message}}, answer.status, answer.headers)
        sent, made = len(request.prompt) // 3, len(answer.chunks)
        usage = {"prompt_tokens": sent, "completion_tokens": made, "total_tokens": sent + made}
        head = {"id": f"chatcmpl-{len(self.mock.requests)}", "model": request.body["model"], "created": 0}
        if request.body.get("stream"):
            return self._stream(answer, head, usage if request.body.get("stream_options") else None)
        if answer.cut:
            return self._cut(answer.cut if answer.cut == "hang" else "drop")
        message = {"role": "assistant", "content": "".join(answer.chunks)}
        choice = {"index": 0, "message": message, "finish_reason": answer.finish_reason}
        return self._send(head | {"object": "chat.completion", "choices": [choice], "usage": usage})

    def _stream(self, answer, head, usage):
        def event(delta, finish_reason=None):
            self._event(head | {"choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}]})

        head = head | {"object": "chat.completion.chunk"}
        self._start(200, {"Content-Type": "text/event-stream", "Transfer-Encoding": "chunked"})
        event({"role": "assistant", "content": ""})
        for chunk in answer.chunks:
            event({"content": chunk})
            self._pause(self.mock.token_delay)
        if answer.cut:
            self._cut(answer.cut)
        else:
            event({}, answer.finish_reason)
            if usage:
                self._event(head | {"choices": [], "usage": usage})
            self._write("data: [DONE]\n\n")
        self._write("")

    def _cut(self, how):
        if how == "drop":
            self.connection.shutdown(socket.SHUT_RDWR)
        elif how == "error":
            self._event({"error": {"message": "The model crashed.", "type": "server_error"}})
        elif how == "hang":
            self._pause(3600)
        while how == "ping":
            self._write(": keep-alive\n\n")
            self._pause(0.02)

    def _pause(self, seconds):
        """Wait, but notice at once when the client leaves or the mock stops."""
        deadline = time.monotonic() + seconds
        while not self.mock.stopped.is_set():
            if (left := deadline - time.monotonic()) <= 0:
                return
            if select.select([self.connection], [], [], min(left, 0.05))[0]:
                break
        raise ConnectionResetError

    def _start(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def _send(self, body, status=200, headers=None):
        data = json.dumps(body).encode()
        self._start(
            status, {"Content-Type": "application/json", "Content-Length": len(data), **(headers or {})}
        )
        self.wfile.write(data)

    def _event(self, body):
        self._write(f"data: {json.dumps(body)}\n\n")

    def _write(self, text):
        data = text.encode()
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))


def main():
    parser = argparse.ArgumentParser(description="Serve a mock model, and print its address.")
    parser.add_argument("--port", type=int, default=0)
    parser.add_argument("--reply", default="好呀，我记着呢。")
    parser.add_argument("--echo", action="store_true", help="reply with the last message of the prompt")
    parser.add_argument("--json-answer", type=json.loads, default={})
    parser.add_argument("--delay", type=float, default=0)
    parser.add_argument("--token-delay", type=float, default=0)
    parser.add_argument("--key")
    options = vars(parser.parse_args())
    if options.pop("echo"):
        options["reply"] = lambda request: request.last
    with MockEndpoint(**options) as endpoint, suppress(KeyboardInterrupt):
        print(endpoint.url, flush=True)
        endpoint.stopped.wait()


if __name__ == "__main__":
    main()
