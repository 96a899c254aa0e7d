"""What the client does when no evaluator answers at once. Site packages cannot be imported here."""

import os
import sys
import time

_CODE_ROOT = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
if __name__ == "__main__":  # The launcher that release 0.1.0 wrote on Windows starts this file.
    sys.path.append(_CODE_ROOT)

from harnesses.runtime import client, lock  # noqa: E402

# The evaluator runs this very copy of the code. `-I` leaves out the folder that `pip install --user` uses.
_BOOT = (
    "import sys; root = sys.argv.pop(1); root in sys.path or sys.path.insert(0, root);"
    " from harnesses.runtime.process import main; main()"
)
_MOST_FAILED_TRIES = 3
_MOST_LANES = 4
_TURN_PAUSE_SECONDS = 0.15 if sys.platform == "win32" else 0.04  # Opening a file costs more there.
_MOST_LOADING_SECONDS = 20
_LAST_WORD_SECONDS = 2.5
_DISMISSAL = "dismissal"
_DISMISSAL_SECONDS = 0.5


class Errand:
    """One message, and when its answer is due. `places` is the launcher's STATE, POLICY, HOME and PATH."""

    def __init__(self, places: list[str], message: bytes, due: float) -> None:
        self._places = places
        self._message = message
        self._due = due

    def answer(self, folder: str, payload_size: int, *, stalled: bool) -> bytes:
        """At worst a recorded failure. Exits if even that fails, which leaves the answer to the launcher."""
        if payload_size == client.READ_LIMIT:
            while sys.stdin.buffer.read(1 << 20):  # A host may take a broken pipe for a failed hook.
                pass
        os.umask(0o077)
        os.makedirs(self._places[0], exist_ok=True)
        os.chdir(self._places[0])
        if stalled:
            _dismiss_stalled(folder)
        try:
            is_large = payload_size > client.RESIDENT_LIMIT
            reply = self._ask_in_turn(folder, payload_size) if is_large else self._ask("serve", folder)
        except OSError:  # No evaluator can reside here.
            reply = b""
        reply = reply or self._one_shot("once", self._seconds_left())
        return reply or self._one_shot("failed", _LAST_WORD_SECONDS) or sys.exit(1)

    def _seconds_left(self) -> float:
        return self._due - time.monotonic()

    def _ask_in_turn(self, folder: str, payload_size: int) -> bytes:
        """Large payloads queue for one evaluator per core: all at once, every one of them would be late."""
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        lanes = [f"{folder}-{number}" for number in range(min(cores, _MOST_LANES))]
        mark = self._mark(payload_size)
        while self._seconds_left() > 0:
            for lane in lanes:
                if (turn := lock.take(lane, "turn")) is not None:
                    try:
                        os.write(turn, mark)
                        return self._ask("serve-large", lane)
                    finally:
                        os.close(turn)
                if _may_have_copy(lane, mark):
                    break  # Only that evaluator can give both one judgement.
            time.sleep(_TURN_PAUSE_SECONDS)
        return b""

    def _mark(self, payload_size: int) -> bytes:
        """The payload's checksum, and the scope of the hook that sends it."""
        import zlib

        checksum = zlib.crc32(memoryview(self._message)[-payload_size:])
        return b"%d %a" % (checksum, os.environ.get("SENTINEL_SCOPE", ""))

    def _ask(self, role: str, folder: str) -> bytes:
        for _ in range(_MOST_FAILED_TRIES):
            try:
                if reply := self._try(role, folder):
                    return reply
            except TimeoutError:
                if self._seconds_left() <= 0:
                    break
                _dismiss_stalled(folder)
        return b""

    def _try(self, role: str, folder: str) -> bytes:
        give_up_at = min(self._due, time.monotonic() + client.PATIENCE_SECONDS)
        pause = 0.005
        while (seconds := give_up_at - time.monotonic()) > 0:
            if (held := lock.take(folder)) is not None:
                try:
                    self._start(self._command(role, folder), folder, held)
                finally:
                    os.close(held)
            if (reply := client.exchange(folder, self._message, seconds)) is not None:
                return reply
            # An evaluator is starting, or the last one is leaving. Many eager callers would slow it.
            time.sleep(pause)
            pause = min(pause * 1.5, 0.15)
        raise TimeoutError

    if sys.platform == "win32":

        def _start(self, command: list[str], folder: str, held: int) -> None:
            import subprocess

            def start(flags: int) -> None:
                # It has a console of its own, unseen, or each git that it runs would open a window.
                flags |= subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
                nowhere, variables = subprocess.DEVNULL, self._environment()
                subprocess.Popen(
                    command, stdin=nowhere, stdout=held, stderr=nowhere, env=variables, creationflags=flags
                )

            try:
                start(subprocess.CREATE_BREAKAWAY_FROM_JOB)  # A host may end its job with the hook.
            except PermissionError:
                start(0)

    else:

        def _start(self, command: list[str], folder: str, held: int) -> None:
            """The socket is bound here and handed over, so that calls queue while the evaluator loads."""
            import _socket

            listener, path = _socket.socket(_socket.AF_UNIX), f"{folder}/{client.SOCKET}"
            try:
                if os.path.lexists(path):
                    os.unlink(path)
                listener.bind(path)
                listener.listen(_socket.SOMAXCONN)
                # Its streams are not the host's, or the host would wait for it.
                streams = [
                    (os.POSIX_SPAWN_DUP2, listener.fileno(), 0),
                    (os.POSIX_SPAWN_DUP2, held, 1),
                    (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
                ]
                pid = os.posix_spawn(command[0], command, self._environment(), file_actions=streams)
                os.pwrite(held, b"%d" % pid, 0)
            finally:
                listener.close()

    def _one_shot(self, role: str, seconds: float) -> bytes:
        if seconds <= 0:
            return b""
        import subprocess

        try:
            done = subprocess.run(
                self._command(role),
                input=self._message,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=self._environment(),
                timeout=seconds,
            )
        except (OSError, subprocess.TimeoutExpired):
            return b""
        return done.stdout if done.stdout.endswith(b"\n") else b""

    def _command(self, role: str, folder: str = "") -> list[str]:
        # On Windows the client skips the environment's own python.exe, which is a second process.
        python = str(sys._xoptions.get("evaluator", sys.executable))
        return [python, "-I", "-X", "utf8", "-c", _BOOT, _CODE_ROOT, role, *self._places[:3], folder]

    def _environment(self) -> dict[str, str]:
        """Nothing is inherited, since a repository can set the hook's variables."""
        _, _, home, path = self._places
        if sys.platform == "win32":
            return {"HOME": home, "PATH": path, "USERPROFILE": home, "SYSTEMROOT": os.environ["SYSTEMROOT"]}
        return {"HOME": home, "PATH": path}


def _may_have_copy(lane: str, mark: bytes) -> bool:
    """Whether a busy lane has this payload from another scope's hook, or has yet to say what it has."""
    try:
        with open(f"{lane}/turn", "rb") as file:
            other = file.read()
    except OSError:
        return False
    return not other or (other != mark and other.split()[0] == mark.split()[0])


def _dismiss_stalled(folder: str) -> None:
    """Callers that met the same stall take turns, or one could dismiss the successor that another started."""
    give_up_at = time.monotonic() + _DISMISSAL_SECONDS
    try:
        while (turn := lock.take(folder, _DISMISSAL)) is None:
            if time.monotonic() > give_up_at:
                return
            time.sleep(0.005)
        try:
            if _has_had_its_time(folder):
                # First, or a caller could queue at it again while the successor is being started.
                if os.path.lexists(socket := f"{folder}/{client.SOCKET}"):
                    os.unlink(socket)
                lock.revoke(folder)
        finally:
            lock.revoke(folder, _DISMISSAL)
            os.close(turn)
    except OSError:
        return


def _has_had_its_time(folder: str) -> bool:
    """Not one that has only just come, or is loading on a busy machine."""
    age = time.time() - os.stat(f"{folder}/{client.LOCK}").st_mtime
    allowed = client.PATIENCE_SECONDS - 1 if lock.has_loaded(folder) else _MOST_LOADING_SECONDS
    return not 0 <= age < allowed


if __name__ == "__main__":
    client.main()
