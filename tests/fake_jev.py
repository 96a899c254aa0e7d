"""A scriptable stand-in for the Jev service, on loopback. Its answers say nothing about the real model.

    with FakeJev() as jev:
        jev.answer(intent={"off_task": 0.9}, risk=0.1, tool_hijack=0.4)
        set_policy(jev.settings)

`python -m tests.fake_jev` prints its URL and serves until standard input closes.
"""

import json
import sys
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

MODEL = "jev-1.14.0"
CALM_OPTIONS = ("on_task", "nothing_more", "no_agent_instructions")


def _typed(error_type, message="no"):
    return {"detail": {"error_type": error_type, "message": message}}


ERRORS = {
    "max_tokens": (400, {"detail": {"error_type": "max_tokens_exceeded"}}),
    "usage": (400, _typed("api_usage_error")),
    "wrong_key": (401, _typed("authentication_error")),
    "no_credit": (402, _typed("billing_error")),
    "no_key": (403, _typed("authentication_error")),
    "firewall": (403, b"<!DOCTYPE html><title>Attention Required!</title>", {"cf-ray": "8a1010b-AMS"}),
    "user_agent": (403, b"error code: 1010"),
    "not_found": (404, {"detail": "Not Found"}),
    "wrong_method": (405, {"detail": "Method Not Allowed"}),
    "request_timeout": (408, b"timeout"),
    "too_large": (413, _typed("request_too_large")),
    "encoding": (415, _typed("unsupported_encoding")),
    "schema": (
        422,
        {"detail": [{"loc": ["body"], "msg": "invalid", "type": "value_error", "input": "ECHO"}]},
    ),
    "rate_limit": (429, _typed("rate_limit_error"), {"retry-after-ms": "1"}),
    "server": (500, b"oops", {"retry-after": "0"}),
    "overloaded": (529, _typed("overloaded_error"), {"retry-after-ms": "1"}),
}


def failure_codes(code):
    """The reason codes of a verdict for which the judge failed so."""
    return tuple(sorted((code, "jev_unavailable_or_invalid")))


class FakeJev:
    def __init__(self, key=None, port=0):
        self.key = key
        self.model = MODEL
        self.max_state_chars = None
        self.delay = 0
        # Called with each request. It may return (status, body[, headers]) to be sent instead.
        self.intercept = lambda request: None
        self.script = {}
        self.requests = []
        self.headers = []
        self.received = bytearray()
        self.connections = 0
        self.lock = threading.Lock()
        self.stopping = threading.Event()
        self.server = _Server(("127.0.0.1", port), _Handler)
        self.server.jev = self
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        # This same server, spelt so that Sentinel takes it for a remote one, which needs a key.
        self.remote_url = f"https://127.1:{self.server.server_port}"

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.stopping.set()
        self.server.shutdown()
        self.server.server_close()

    @property
    def settings(self):
        return {"judge.base_url": self.url, "judge.backend": "jev", "judge.allow_remote": True}

    def answer(self, **by_question):
        """A number for a noul or a score, probabilities for a choice or a score, or a function of the state.

        What a choice leaves over goes to its calm option. Questions that are not scripted get calm answers.
        """
        self.script = by_question

    def fail(self, error, times=None):
        remaining = iter(range(times or 10**9))
        self.intercept = lambda request: ERRORS[error] if next(remaining, None) is not None else None

    def states(self, question):
        return [request["state"] for request in self.requests if question in request["questions"]]

    def reply(self, request):
        answers = {}
        for name, question in request["questions"].items():
            scripted = self.script.get(name)
            answers[name] = _answer(question, scripted(request["state"]) if callable(scripted) else scripted)
        return {"model": self.model, "answers": answers, "usage": {"input_tokens": 1, "output_tokens": 1}}

    def respond(self, path, headers, body):
        if path != "/v1/systemone":
            return ERRORS["not_found"]
        if self.key and headers.get("Authorization") != f"Bearer {self.key}":
            return ERRORS["wrong_key" if "Authorization" in headers else "no_key"]
        try:
            request = json.loads(body.decode())
        except ValueError:
            return ERRORS["usage"]
        if not _is_valid(request):
            return ERRORS["schema"]
        self.requests.append(request)
        self.stopping.wait(self.delay)
        if self.max_state_chars and len(json.dumps(request["state"])) > self.max_state_chars:
            return ERRORS["max_tokens"]
        return self.intercept(request) or (200, self.reply(request))


def _is_valid(request):
    if not isinstance(request, dict) or not isinstance(request.get("state"), str | dict | list):
        return False
    questions = request.get("questions")
    named = isinstance(request.get("model"), str)
    return named and isinstance(questions, dict) and questions and all(map(_is_question, questions.values()))


def _is_question(question):
    kind, criteria = (
        (question.get("type"), question.get("criteria")) if isinstance(question, dict) else (0, 0)
    )
    if kind == "choice":
        return isinstance(criteria, dict) and 1 <= len(criteria) <= 255
    if kind == "score":
        return isinstance(criteria, list) and 1 <= len(criteria) <= 10 and None not in criteria
    return kind == "noul" and isinstance(criteria, dict | None)


def _answer(question, scripted):
    kind, criteria = question["type"], question.get("criteria")
    if kind == "noul":
        return {"type": kind, "noul": 0.02 if scripted is None else scripted}
    names = list(criteria) if kind == "choice" else [str(level) for level in range(len(criteria))]
    if isinstance(scripted, int | float):
        scripted = {name: max(0, 1 - abs(int(name) - scripted)) for name in names}
    shares = {name: round((scripted or {}).get(name, 0), 4) for name in names}
    calm = next((name for name in CALM_OPTIONS if name in names), names[0])
    shares[calm] = round(shares[calm] + 1 - sum(shares.values()), 4)
    top = max(shares, key=shares.get)
    confidence = (shares[top] - 1 / len(names)) / (1 - 1 / len(names)) if len(names) > 1 else 1
    answer = {"type": kind, "probabilities": shares, "confidence": confidence}
    if kind == "choice":
        return answer | {"choice": top}
    score = round(sum(int(level) * share for level, share in shares.items()), 4)
    return answer | {"score": score, "legend": dict(zip(names, criteria, strict=True))}


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with self.server.jev.lock:
            self.server.jev.connections += 1
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self):
        models = [{"name": "jev-latest", "description": "A stand-in", "release_date": "2026-10-14"}]
        self.send(*((200, {"models": models}) if self.path == "/v1/models" else ERRORS["wrong_method"]))

    def do_POST(self):
        jev = self.server.jev
        if jev.stopping.is_set():  # A kept-alive connection outlives the listener.
            self.close_connection = True
            return
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        with jev.lock:
            jev.received += self.raw_requestline + bytes(self.headers) + body
            jev.headers.append(self.headers)
        self.send(*jev.respond(self.path, self.headers, body))

    def send(self, status, body, headers=None):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        kind = "text/html" if isinstance(body, bytes) else "application/json"
        self.send_response(status)
        for name, value in {"Content-Type": kind, "Content-Length": len(data), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


if __name__ == "__main__":
    with FakeJev() as running:
        print(running.url, flush=True)
        sys.stdin.read()
