"""A stand-in collector and a proxy, on loopback."""

import base64
import gzip
import json
import select
import socket
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from google.protobuf import json_format
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest


class Quiet(BaseHTTPRequestHandler):
    def answer(self, status, body=b"", headers=None, reason=None):
        self.send_response(status, reason)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Collector(Quiet):
    """Reads requests by OTLP's own schema. It gives the `answers` in turn, and after those takes all."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.requests.append((self.path, self.headers, body, time.monotonic()))
        if self.server.answers:
            self.answer(*self.server.answers.pop(0))
            return
        if self.headers["Content-Encoding"] == "gzip":
            body = gzip.decompress(body)
        if "json" in self.headers["Content-Type"]:
            request = json_format.Parse(body, ExportLogsServiceRequest())
        else:
            request = ExportLogsServiceRequest.FromString(body)
        self.server.records += _records(request)
        self.answer(200, headers={"Content-Type": self.headers["Content-Type"]})


def _records(request):
    return [
        {pair.key: _value(pair.value) for pair in (*resource.resource.attributes, *record.attributes)}
        | {"name": record.event_name, "severity": record.severity_text, "time": record.time_unix_nano / 1e9}
        for resource in request.resource_logs
        for scope in resource.scope_logs
        for record in scope.log_records
    ]


def _value(value):
    held = getattr(value, value.WhichOneof("value"))
    return list(map(_value, held.values)) if value.HasField("array_value") else held


def partial_success(rejected):
    return 200, json.dumps({"partialSuccess": {"rejectedLogRecords": str(rejected)}}).encode()


class Proxy(Quiet):
    """Whatever name it is asked for, it connects only to the loopback port in `target`."""

    def do_CONNECT(self):
        self.server.requests.append(self.path)
        given = base64.b64decode(self.headers.get("Proxy-Authorization", "").removeprefix("Basic ")).decode()
        if given != self.server.password:
            self.answer(407, reason=f"Unknown login {given}")
            return
        with socket.create_connection(("127.0.0.1", self.server.target)) as onward, suppress(OSError):
            self.send_response(200)
            self.end_headers()
            other = {self.connection: onward, onward: self.connection}
            while readable := select.select(other, [], [], 5)[0]:
                if not (data := readable[0].recv(65536)):
                    break
                other[readable[0]].sendall(data)


@contextmanager
def serving(handler, tls=None):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.requests, server.records, server.answers, server.password = [], [], [], ""
        server.url = f"http{'s' if tls else ''}://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.shutdown()


def wait_until(condition, seconds=60):
    give_up = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < give_up
        time.sleep(0.02)
