"""What the client does when no evaluator answers at once. Site packages cannot be imported here.

`places` is the launcher's STATE, POLICY, HOME and PATH. Run as a program, this is the Windows client.
"""

import os
import sys
import time

_CODE_ROOT = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
if __name__ == "__main__":
    sys.path.append(_CODE_ROOT)

from harnesses.runtime import client  # noqa: E402

# The evaluator runs this very copy of the code. `-I` leaves out the folder that `pip install --user` uses.
_BOOT = (
    "import sys; root = sys.argv.pop(1); root in sys.path or sys.path.insert(0, root);"
    " from harnesses.runtime.process import main; main()"
)
_MOST_FAILED_TRIES = 3
_START_SECONDS = 3
_LAST_WORD_SECONDS = 3


def answer(places: list[str], header: list[bytes], payload: bytes) -> bytes:
    if len(payload) <= client.RESIDENT_LIMIT and os.name == "posix":
        if reply := _ask_resident(places, client.frame(header, payload)):
            return reply
    elif len(payload) == client.READ_LIMIT:
        while sys.stdin.buffer.read(1 << 20):  # A host may take a broken pipe for a failed hook.
            pass
    return _one_shot("once", places, header, payload, client.DEADLINE_SECONDS) or _failed(
        places, header, payload
    )


def give_up(places: list[str], header: list[bytes], payload: bytes) -> bytes:
    """The deadline has passed. An evaluator that was asked is hung, and the next call needs a new one."""
    from harnesses.runtime import lock

    if 0 < len(payload) <= client.RESIDENT_LIMIT:
        lock.signal_holder(places[0], 9)
    return _failed(places, header, payload)


def _failed(places: list[str], header: list[bytes], payload: bytes) -> bytes:
    """Have the failure recorded and answered according to the mode, or else leave it to the launcher."""
    return _one_shot("failed", places, header, payload, _LAST_WORD_SECONDS) or sys.exit(1)


def _ask_resident(places: list[str], message: bytes) -> bytes:
    failed_tries = 0
    give_up_at = time.monotonic() + _START_SECONDS
    while failed_tries < _MOST_FAILED_TRIES and time.monotonic() < give_up_at:
        try:
            _start_resident(places)
        except OSError:  # No socket can be made here.
            break
        reply = client.exchange(message)
        if reply:
            return reply
        # With nothing listening, another client is starting an evaluator or the last one is leaving.
        if reply is not None:
            failed_tries += 1
        time.sleep(0.005)
    return b""


def _start_resident(places: list[str]) -> None:
    """The socket is bound here and handed over, so that calls queue on it while the evaluator loads."""
    import _socket

    from harnesses.runtime import lock

    if (held := lock.take(places[0])) is None:
        return
    listener = _socket.socket(_socket.AF_UNIX)
    try:
        os.umask(0o077)
        if os.path.lexists("evaluator.sock"):
            os.unlink("evaluator.sock")
        listener.bind("evaluator.sock")
        listener.listen(_socket.SOMAXCONN)
        # Its streams are not the host's, or the host would wait for it.
        streams = [
            (os.POSIX_SPAWN_DUP2, listener.fileno(), 0),
            (os.POSIX_SPAWN_DUP2, held, 1),
            (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
        ]
        command = _command("serve", places)
        lock.name_holder(
            held, os.posix_spawn(command[0], command, _environment(places), file_actions=streams)
        )
    finally:
        listener.close()
        os.close(held)


def _one_shot(role: str, places: list[str], header: list[bytes], payload: bytes, seconds: float) -> bytes:
    import subprocess

    try:
        done = subprocess.run(
            _command(role, places),
            input=client.frame(header, payload),
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=_environment(places),
            cwd=places[0],
            timeout=seconds,
        )
    except (OSError, subprocess.TimeoutExpired):
        return b""
    return done.stdout if done.stdout.endswith(b"\n") else b""


def _command(role: str, places: list[str]) -> list[str]:
    return [sys.executable, "-I", "-X", "utf8", "-c", _BOOT, _CODE_ROOT, role, *places[:3]]


def _environment(places: list[str]) -> dict[str, str]:
    """Nothing is inherited, since a repository can set the hook's variables."""
    system = {"SYSTEMROOT": os.environ.get("SYSTEMROOT", "")} if os.name == "nt" else {}
    return {"HOME": places[2], "PATH": places[3], **system}


if __name__ == "__main__":
    fields = [*sys.argv[5:7], os.getcwd(), *map("=".join, os.environ.items())]
    request = sys.stdin.buffer.read(client.READ_LIMIT)
    sys.stdout.buffer.write(answer(sys.argv[1:5], [os.fsencode(field) for field in fields], request))
