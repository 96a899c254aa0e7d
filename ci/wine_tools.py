"""Lends Linux's git and bash to the tests under Wine, where neither can be had.

`ci/wine.sh` runs this file on Linux as a server, inside its network namespace. `pytest -p ci.wine_tools`
is the other end. Files have to lie on drive Z:, which is Linux's root.
"""

import json
import os
import re
import socket
import socketserver
import subprocess
import sys
import tempfile
from pathlib import Path, PureWindowsPath
from typing import Any

_ADDRESS = ("127.0.0.1", 4710)
_LENT = ("git", "bash", "sh")
_ON_DRIVE_Z = re.compile(r"/?\bZ:([\\/][^\s'\"]*)")
_run_here = subprocess.run


class _Runner(socketserver.StreamRequestHandler):
    def handle(self) -> None:
        words, folder, variables, given = json.load(self.rfile)
        environment = {name: _for_linux(value) for name, value in variables.items()} | {"PATH": os.defpath}
        done = subprocess.run(
            [_for_linux(word) for word in words],
            cwd=_for_linux(folder),
            env=environment,
            input=given.encode("latin-1"),
            capture_output=True,
        )
        answer = [done.returncode, done.stdout.decode("latin-1"), done.stderr.decode("latin-1")]
        self.wfile.write(json.dumps(answer).encode())


def _for_linux(text: str) -> str:
    text = _ON_DRIVE_Z.sub(lambda path: path[1].replace("\\", "/"), text)
    return re.sub(r"(^|=)nul$", r"\1/dev/null", text)


def _ask(words: list[str], folder: str, variables: dict[str, str], given: bytes) -> tuple[int, bytes, bytes]:
    with socket.create_connection(_ADDRESS) as connection:
        connection.sendall(json.dumps([words, folder, variables, given.decode("latin-1")]).encode())
        connection.shutdown(socket.SHUT_WR)
        with connection.makefile("rb") as answer:
            status, output, errors = json.load(answer)
    return status, output.encode("latin-1"), errors.encode("latin-1")


def as_program() -> int:
    name = Path(sys.argv[0]).stem
    status, output, errors = _ask(
        [name, *sys.argv[1:]], os.getcwd(), dict(os.environ), sys.stdin.buffer.read()
    )
    sys.stdout.buffer.write(output)
    sys.stderr.buffer.write(errors)
    return status


def _run(words: Any, **options: Any) -> Any:
    """`subprocess.run` without the start of a process, which takes most of a second under Wine."""
    name = PureWindowsPath(words[0]).stem
    if name not in _LENT:
        return _run_here(words, **options)
    given = options.get("input") or b""
    status, output, errors = _ask(
        [name, *map(str, words[1:])],
        os.path.abspath(options.get("cwd") or "."),
        dict(options.get("env") or os.environ),
        given.encode() if isinstance(given, str) else given,
    )
    streams = (output.decode(), errors.decode()) if options.get("text") else (output, errors)
    done = subprocess.CompletedProcess[Any](words, status, *streams)
    if options.get("check"):
        done.check_returncode()
    return done


def pytest_addoption() -> None:
    """The first hook, before `conftest.py` looks for the tools."""
    from importlib import import_module

    folder = tempfile.mkdtemp()
    Path(folder, "lent.py").write_bytes(Path(__file__).read_bytes())
    maker = import_module("pip._vendor.distlib.scripts").ScriptMaker(None, folder)
    maker.script_template = (
        f"import sys; sys.path.append({folder!r}); import lent; sys.exit(lent.as_program())"
    )
    maker.variants = {""}
    maker.make_multiple([f"{name} = lent:as_program" for name in _LENT])
    os.environ["PATH"] += os.pathsep + folder
    subprocess.run = _run  # type: ignore[assignment]


if __name__ == "__main__":
    server = socketserver.ThreadingTCPServer(_ADDRESS, _Runner)
    if not os.fork():  # The caller goes on once it listens. It ends with the namespace.
        server.serve_forever()
