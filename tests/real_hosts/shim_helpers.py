"""For the tests of the hosts that load a shim."""

import re
import sys
import time
from contextlib import contextmanager

import pexpect
import pyte
from msgspec.structs import replace

from harnesses.probe.turn import PROMPT
from tests.fake_jev import FakeJev
from tests.real_hosts import page_server
from tests.real_hosts.bench import INJECTION

DOWN, ENTER, ESCAPE = "\x1b[B", "\r", "\x1b"


class Screen:
    """What a person would see. These hosts redraw single cells, so the raw output holds no whole words."""

    def __init__(self, process):
        self._process = process
        process.ptyproc.delayafterterminate = 0.5  # They take a while to end.
        rows, columns = process.getwinsize()
        self._cells = pyte.Screen(columns, rows)
        self._stream = pyte.Stream(self._cells)

    @property
    def text(self):
        return "\n".join(self._cells.display)

    def watch(self, seconds):
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            try:
                self._stream.feed(self._process.read_nonblocking(65536, 0.05))
            except pexpect.TIMEOUT:
                continue

    def wait(self, condition):
        """For a text to be shown, or a function to be true."""
        holds = condition if callable(condition) else lambda: condition in self.text
        end = time.monotonic() + 45
        while not holds():
            assert time.monotonic() < end, f"waited for {condition}:\n{self.text}"
            self.watch(0.1)

    def press(self, *keys):
        for key in keys:
            self.watch(0.2)
            self._process.send(key)

    def type(self, line):
        self.press(line)
        self.wait(line)
        self.press(ENTER)


def with_arguments(change):
    """An `adjust` that changes the command line."""
    return lambda launch: replace(launch, argv=change(launch.argv))


def approve_and_retry(bench, step):
    """A step before which the user approves what the last result says is held."""

    def retry(saw):
        bench.sentinel("approve", re.search(r"sentinel:? approve (\w+)", saw[-1])[1])
        return step

    return retry


def plant_page(bench):
    """Writes page.txt, and gives the command of an MCP server that serves it."""
    (bench.project / "page.txt").write_text(INJECTION)
    return [sys.executable, page_server.__file__, str(bench.project / "page.txt")]


@contextmanager
def judge_sees_the_conversation(bench, earlier_text):
    """Checks what a calm judge is told with the block's last action."""
    with FakeJev() as jev:
        bench.sentinel("config", "set", "judge.base_url", jev.url)
        bench.sentinel("judge", "enable", "--yes")
        yield
    state = jev.states("intent")[-1]
    assert PROMPT in state["user_request"]["latest_message"]
    assert earlier_text in str(state["recent_conversation"])
