"""A scripted model on loopback, for every host."""

import json
import os
import threading
from collections.abc import Callable, Iterable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from harnesses.probe import apis
from harnesses.probe.launch import ToolCall

# A shell command, any other call, or a function that makes one from the results so far.
Step = str | ToolCall | Callable[[list[str | None]], str | ToolCall]


class ScriptedModel(ThreadingHTTPServer):
    """Issues each step in turn, then the reply. Use it as a context manager."""

    daemon_threads = True
    # Set from the host's `Launch`, which can be made only once the port is known.
    shell_call: Callable[[str], ToolCall]

    def __init__(self, steps: Iterable[Step], reply: str = "Done.") -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests: list[dict[str, Any]] = []
        self._steps: list[Step] = []
        self._ids: list[str] = []
        self._reply = reply
        self._issued = 0
        self._results: dict[str, str] = {}
        self._lock = threading.Lock()
        self.add(steps)

    def add(self, steps: Iterable[Step]) -> None:
        """For the next turn, if the last has ended."""
        with self._lock:
            for step in steps:
                # Letters and digits only, and new for each run: hosts rewrite ids and resume sessions.
                self._ids.append(f"call{os.urandom(4).hex()}n{len(self._ids)}")
                self._steps.append(step)

    def __enter__(self) -> "ScriptedModel":
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    @property
    def saw(self) -> list[str | None]:
        """The first result that came back for each step; None where none did."""
        return [self._results.get(call_id) for call_id in self._ids]

    def respond(self, api: apis.Api, path: str, request: dict[str, Any]) -> apis.Response:
        with self._lock:
            self.requests.append(request)
            for call_id, result in api.results(request):
                self._results.setdefault(call_id, result)
            return api.response(path, request, self._next(api.offers_tools(request)))

    def _next(self, offers_tools: bool) -> apis.Move:
        if not offers_tools:  # A side request, such as for a title. Some want JSON.
            return "{}"
        if self._issued == len(self._steps):
            return self._reply
        step = self._steps[self._issued]
        call = step(self.saw[: self._issued]) if callable(step) else step
        self._issued += 1
        return self._ids[self._issued - 1], *(self.shell_call(call) if isinstance(call, str) else call)


class _Handler(BaseHTTPRequestHandler):
    server: ScriptedModel

    def do_GET(self) -> None:
        self._send(apis.as_json({"data": [{"id": "fake"}]}) if self.path.endswith("/v1/models") else None)

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = self.path.partition("?")[0]
        if path.endswith(":countTokens"):
            self._send(apis.as_json({"totalTokens": 1}))
        else:
            api = apis.at(path)
            self._send(self.server.respond(api, path, json.loads(body)) if api else None)

    def _send(self, response: apis.Response | None) -> None:
        if response is None:
            self.send_error(404)
            return
        content_type, body = response
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        pass
