"""The hook process: forwards stdin to the resident evaluator and prints its answer.

It runs under `python -I -S` on every step of an agent, so it imports only what is built in.
Arguments: STATE POLICY HOME PATH HOST EVENT, then `overdue` from a shim that has already waited in vain.
It exits 0 only if it has printed an answer.

The protocol, which the shims speak too: the line "<header bytes> <payload bytes>", then the header, then
the payload. The header is the host, the event, the working folder and each NAME=value, joined by NUL.
The answer ends with a newline and the end of the stream. Anything else means "go through the launcher".
"""

import _signal  # type: ignore[import-not-found]
import _socket
import sys

DEADLINE_SECONDS = 6
# A larger payload gets a process of its own, where it cannot hold up or swell the resident one.
RESIDENT_LIMIT = 256 * 1024
# One more byte than the evaluator accepts.
READ_LIMIT = 16 * 1024 * 1024 + 1


def frame(header: list[bytes], payload: bytes) -> bytes:
    joined = b"\0".join(header)
    return b"%d %d\n%b%b" % (len(joined), len(payload), joined, payload)


def exchange(message: bytes) -> bytes | None:
    """Ask the evaluator in the current folder. None if nothing listens; empty if it gave no whole answer."""
    connection = _socket.socket(_socket.AF_UNIX)
    answer = None
    try:
        connection.connect("evaluator.sock")  # Relative, because a socket's path is limited to 107 bytes.
        answer = b""
        connection.sendall(message)
        while chunk := connection.recv(65536):
            answer += chunk
    except OSError:
        pass
    finally:
        connection.close()
    return answer if answer is None or answer.endswith(b"\n") else b""


class Overdue(BaseException):
    """The deadline has passed."""


def _overdue(*_: object) -> None:
    raise Overdue


def main() -> None:
    import posix

    _signal.signal(_signal.SIGALRM, _overdue)
    _signal.alarm(DEADLINE_SECONDS)
    try:
        cwd = posix.getcwdb()
    except OSError:
        cwd = b""
    header = [sys.argv[5].encode(), sys.argv[6].encode(), cwd, *map(b"=".join, posix.environ.items())]
    payload, answer = b"", None
    try:
        payload = sys.stdin.buffer.read(READ_LIMIT)
        posix.chdir(sys.argv[1])
        if sys.argv[7:] == ["overdue"]:
            raise Overdue
        if len(payload) <= RESIDENT_LIMIT:
            answer = exchange(frame(header, payload))
        answer = answer or _slow_answer(header, payload, overdue=False)
        _signal.alarm(0)
    except Overdue:
        answer = _slow_answer(header, payload, overdue=True)
    sys.stdout.buffer.write(answer)
    sys.stdout.buffer.flush()
    posix._exit(0)  # Tidying the interpreter would take a fifth of the run.


def _slow_answer(header: list[bytes], payload: bytes, *, overdue: bool) -> bytes:
    sys.path.append(__file__.rsplit("/", 3)[0])
    from harnesses.runtime import slow_path

    return (slow_path.give_up if overdue else slow_path.answer)(sys.argv[1:5], header, payload)


if __name__ == "__main__":
    main()
