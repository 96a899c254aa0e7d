"""The hook process: forwards stdin to the resident evaluator and prints its answer.

It runs under `python -I -S` on every step of an agent, so it imports only what is built in.
Arguments: STATE POLICY HOME PATH HOST EVENT, then from a shim `overdue` or `again`, and the call's id.
A managed launcher gives no HOME, and STATE and POLICY relative to that of whoever runs it.
It exits 0 only if it has printed an answer. docs/runtime.md gives the protocol, which the shims speak too.
"""

import sys
import time

if sys.platform == "win32":
    import _winapi
    import nt as system
else:
    import _signal  # type: ignore[import-not-found]
    import _socket
    import posix as system

# An evaluator answers within its own allowance, so one that is silent for this long has stalled.
PATIENCE_SECONDS = 6
# For all tries and any queueing. The rest of the hosts' 12 s is for recording a failure.
DEADLINE_SECONDS = 9
# A larger payload goes to an evaluator of another kind, where it cannot hold up or swell the usual one.
RESIDENT_LIMIT = 256 * 1024
# One more byte than the evaluator accepts.
READ_LIMIT = 16 * 1024 * 1024 + 1
SOCKET = "evaluator.sock"
LOCK = "evaluator.lock"
VIEW_MODULUS = 2**40 - 87  # A prime. Importing a hash function would cost more than the whole exchange.


def frame(header: list[bytes], payload: bytes, event_id: str = "") -> bytes:
    joined = b"\0".join(header)
    first_line = f"{len(joined)} {len(payload)} {event_id}".rstrip().encode()
    return b"%b\n%b%b" % (first_line, joined, payload)


def residence(policy: str, home: str) -> str:
    """The name of the folder whose evaluator has this process's view of files, user and policy.

    Containers and machines can share a home, and so a state folder. The bridges work out the same name.
    """
    facts = "\0".join([policy, home, *_view()]).encode(errors="replace")
    return f"run-{int.from_bytes(facts) % VIEW_MODULUS:x}"


if sys.platform == "win32":
    _SHARE_ALL = 7
    _ANONYMOUS = 0x100000  # The pipe's other end may not act as this user.

    def _view() -> list[str]:
        return []  # The folder is in the machine's own profile, and its pipe is open to one user.

    def read_lock(folder: str) -> list[str]:
        """The evaluator's process id and its pipe, once it listens. `open` cannot share a temporary file."""
        handle = _winapi.CreateFile(
            f"{folder}/{LOCK}", _winapi.GENERIC_READ, _SHARE_ALL, 0, _winapi.OPEN_EXISTING, 0, 0
        )
        try:
            return _winapi.ReadFile(handle, 256)[0].decode().split()
        finally:
            _winapi.CloseHandle(handle)

    def finish(operation: "_winapi.Overlapped", due: float) -> "_winapi.Overlapped":
        milliseconds = max(0, int((due - time.monotonic()) * 1000))
        if _winapi.WaitForSingleObject(operation.event, milliseconds) == _winapi.WAIT_TIMEOUT:
            operation.cancel()
            operation.GetOverlappedResult(True)
            raise TimeoutError
        operation.GetOverlappedResult(True)
        return operation

    def receive(pipe: int, size: int, due: float) -> bytes:
        try:
            return finish(_winapi.ReadFile(pipe, size, True)[0], due).getbuffer() or b""
        except BrokenPipeError:
            return b""

    def _converse(folder: str, message: bytes, due: float) -> bytes | None:
        access, flags = (
            _winapi.GENERIC_READ | _winapi.GENERIC_WRITE,
            _winapi.FILE_FLAG_OVERLAPPED | _ANONYMOUS,
        )
        try:
            pipe = _winapi.CreateFile(read_lock(folder)[1], access, 0, 0, _winapi.OPEN_EXISTING, flags, 0)
        except (OSError, IndexError):
            return None
        try:
            finish(_winapi.WriteFile(pipe, message, True)[0], due)
            return b"".join(iter(lambda: receive(pipe, 65536, due), b""))
        finally:
            _winapi.CloseHandle(pipe)

    def _surroundings() -> list[bytes]:
        fields = [system.getcwd(), *(f"{name.upper()}={value}" for name, value in system.environ.items())]
        return [field.encode(errors="surrogatepass") for field in fields]

    def _read_payload() -> bytes:
        return sys.stdin.buffer.read(READ_LIMIT)

else:

    def _view() -> list[str]:
        root = system.stat("/")
        facts = [system.uname().nodename, f"{system.geteuid()} {root.st_dev} {root.st_ino}"]
        try:
            namespaces = [system.readlink("/proc/self/ns/mnt"), system.readlink("/proc/self/ns/pid")]
            with open("/proc/sys/kernel/random/boot_id", "rb", 0) as boot:
                return [*facts, *namespaces, boot.read(36).decode()]
        except OSError:
            return facts

    def _converse(folder: str, message: bytes, due: float) -> bytes | None:
        connection = _socket.socket(_socket.AF_UNIX)
        try:
            connection.settimeout(max(due - time.monotonic(), 0.001))
            # Relative, because a socket's path is limited to 107 bytes.
            if connection.connect_ex(f"{folder}/{SOCKET}"):
                return None
            connection.sendall(message)
            return b"".join(iter(lambda: connection.recv(65536), b""))
        finally:
            connection.close()

    def _surroundings() -> list[bytes]:
        try:
            cwd = system.getcwdb()
        except OSError:
            cwd = b""
        return [cwd, *map(b"=".join, system.environ.items())]

    def _read_payload() -> bytes:
        _signal.signal(_signal.SIGALRM, lambda *_: sys.exit(1))  # A host that never ends the payload.
        _signal.alarm(PATIENCE_SECONDS)
        payload = sys.stdin.buffer.read(READ_LIMIT)
        _signal.alarm(0)
        return payload

    def _become_managed() -> None:
        """The places of `Locations.for_account`. HOME comes last, since a host's settings can change it."""
        import pwd

        try:
            home = pwd.getpwuid(system.geteuid()).pw_dir
        except KeyError:
            home = ""
        if not system.access(home, system.W_OK):
            home = system.environ[b"HOME"].decode()
        home = home.rstrip("/")
        sys.argv[1:4] = f"{home}/{sys.argv[1]}", f"{home}/{sys.argv[2]}", home or "/"
        system.environ[b"SENTINEL_SCOPE"] = b"managed " + system.environ.get(b"SENTINEL_SCOPE", b"")


def exchange(folder: str, message: bytes, seconds: float = PATIENCE_SECONDS) -> bytes | None:
    """Ask an evaluator, from the state folder. None if nothing listens; empty if it gave no whole answer.

    Raises `TimeoutError` if it stays silent.
    """
    try:
        answer = _converse(folder, message, time.monotonic() + seconds)
    except TimeoutError:
        raise
    except OSError:
        return b""
    return answer if answer is None or answer.endswith(b"\n") else b""


def main() -> None:
    due = time.monotonic() + DEADLINE_SECONDS
    if sys.platform != "win32" and not sys.argv[3]:
        _become_managed()
    state, policy, home, _, host, event_name, *from_shim = sys.argv[1:]
    event_id = from_shim[1] if len(from_shim) > 1 else system.urandom(16).hex()
    payload = _read_payload()
    message = frame([host.encode(), event_name.encode(), *_surroundings()], payload, event_id)
    folder, answer, stalled = residence(policy, home), None, "overdue" in from_shim
    if stalled:
        due -= PATIENCE_SECONDS
    elif len(payload) <= RESIDENT_LIMIT:
        try:
            system.chdir(state)
            answer = exchange(folder, message)
        except OSError as error:
            stalled = isinstance(error, TimeoutError)
    if not answer:
        sys.path.append(__file__[: __file__.rindex("harnesses")])
        from harnesses.runtime import slow_path

        answer = slow_path.Errand(sys.argv[1:5], message, due).answer(folder, len(payload), stalled=stalled)
    sys.stdout.buffer.write(answer)
    sys.stdout.buffer.flush()
    # Tidying the interpreter would take a fifth of the run.
    system._exit(0)  # type: ignore[attr-defined, unused-ignore]


if __name__ == "__main__":
    main()
