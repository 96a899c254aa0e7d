"""A machine with an administrator and one ordinary user, in a mount namespace whose /etc is an overlay."""

import os
import shlex
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace

from tests.real_hosts import pins

USER = 54321


@contextmanager
def machine(bench, system_tools):
    folder = bench.home.parent
    for path in (folder, system_tools):
        path.chmod(0o755)
    for name in ("etc", "work", "admin"):
        (folder / name).mkdir()
    # Root's home is a throwaway one too.
    accounts = f"root:x:0:0::{folder}/admin:/bin/sh\ndev:x:{USER}:{USER}::{bench.home}:/bin/bash\n"
    (folder / "etc/passwd").write_text(accounts)
    layers = f"lowerdir=/etc,upperdir={folder}/etc,workdir={folder}/work"
    needed = [folder, system_tools, bench.program.parents[1], Path(sys.base_prefix), pins.HOSTS]
    steps = [["mount", "-t", "overlay", "overlay", "-o", layers, "/etc"], *_opened(needed)]
    script = " && ".join([*(shlex.join(map(str, step)) for step in steps), "echo ready", "read _"])
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    command = ["unshare", "--mount", "--propagation", "private", "sh", "-c", script]
    with subprocess.Popen(command, env={"PATH": os.defpath}, **pipes) as holder:
        assert holder.stdout.readline() == b"ready\n"
        yield Fleet(bench, holder.pid)


def _opened(paths):
    """Steps that replace each folder that shuts users out with one that holds only these paths."""
    closed = {path: [each for each in path.parents if not each.stat().st_mode & 0o001] for path in paths}
    hidden = [path for path in paths if closed[path]]
    yield ["mount", "-t", "tmpfs", "tmpfs", "/mnt"]
    for index, path in enumerate(hidden):
        yield from (["mkdir", f"/mnt/{index}"], ["mount", "--bind", path, f"/mnt/{index}"])
    for top in {closed[path][-1] for path in hidden}:
        yield ["mount", "-t", "tmpfs", "-o", "mode=755", "tmpfs", top]
    for index, path in enumerate(hidden):
        yield from (["mkdir", "-p", path], ["mount", "--bind", f"/mnt/{index}", path])


class Fleet:
    def __init__(self, bench, pid):
        self.bench = bench
        self.etc = Path(f"/proc/{pid}/root/etc")
        self._as_root = ["nsenter", "--target", str(pid), "--mount", "env", "-C", str(bench.project)]
        self._as_user = [*self._as_root, "setpriv", f"--reuid={USER}", f"--regid={USER}", "--clear-groups"]
        # The usual cache is root's.
        del bench.environment["COPILOT_PKG_CACHE_HOME"]

    def admin(self, *arguments, status=0):
        """`sentinel` as root, with a umask that would shut users out."""
        command = [*self._as_root, "sh", "-c", 'umask 077; exec "$@"', "sh", self.bench.program, *arguments]
        return self._finish(command, {"HOME": str(self.bench.home.with_name("admin"))}, status)

    def user(self, *arguments, status=0, program=None, **variables):
        _hand_over(self.bench.home)
        return self._finish([*self._as_user, program or self.bench.program, *arguments], variables, status)

    def run(self, *steps, adjust=lambda launch: launch, **options):
        """One turn of the real host, as the user."""

        def as_user(usual):
            launch = adjust(usual)
            _hand_over(self.bench.home, Path(launch.environment["TMPDIR"]).parent)
            return replace(launch, argv=[*self._as_user, *launch.argv])

        return self.bench.run(*steps, adjust=as_user, **options)

    def _finish(self, command, variables, status):
        done = subprocess.run(
            list(map(str, command)),
            env=self.bench.environment | {"COLUMNS": "200"} | variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=400,
        )
        print(done.stdout)
        assert done.returncode == status
        return done.stdout


def _hand_over(*folders):
    subprocess.run(["chown", "-hR", f"{USER}:{USER}", *folders], env={"PATH": os.defpath}, check=True)
