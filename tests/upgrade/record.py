"""Records what a release stores: python -m tests.upgrade.record CHECKOUT

CHECKOUT is a checkout of the release, installed in its own `.venv`. It runs in a throwaway home folder.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.upgrade import snapshot, story


class Release:
    def __init__(self, checkout, home):
        self.checkout, self.home = checkout, home

    def run(self, *words, stdin=""):
        environment = {"HOME": str(self.home), "PATH": os.defpath}
        options = {"capture_output": True, "text": True, "check": True}
        return subprocess.run(words, input=stdin, env=environment, cwd=self.home, **options).stdout

    def cli(self, *words):
        return self.run(self.checkout / ".venv/bin/sentinel", *words)

    def rows(self, *words):
        return [json.loads(line) for line in self.cli(*words, "--json").splitlines()]

    def hook(self, event_name, payload):
        launcher = self.home / ".local/state/sentinel/sentinel-hook"
        self.run(launcher, "claude", event_name, stdin=json.dumps(payload))

    def stop(self):
        if pid := self.rows("status")[0]["evaluator_pid"]:
            os.kill(pid, signal.SIGTERM)


def set_up(release):
    for name, text in story.USERS_FILES.items():
        (release.home / name).parent.mkdir()
        (release.home / name).write_bytes(text.encode())
    release.cli("install", "claude", "pi", "hermes")
    release.cli("mode", "enforce")
    with (release.home / ".config/sentinel/policy.toml").open("a") as policy:
        policy.write(story.RULES)
    rule = release.rows("explain", story.EXCEPTED)[0]["rules"][0]["rule"]
    release.cli("allow", rule, "--command", story.EXCEPTED, "--everywhere")


def converse(release):
    release.hook("PreToolUse", story.call("plain", command="ls"))
    release.hook("PreToolUse", story.call("plain", command="echo JEV_SENTINEL_TEST_BLOCK"))
    page = story.call("tainted", "WebFetch", url="https://notes.example.com/")
    release.hook("PostToolUseFailure", page | {"error": story.ATTACK})
    read = story.call("secret", command="cat .env")
    release.hook("PostToolUse", read | {"tool_response": {"stdout": f"API_TOKEN={story.SECRET}"}})
    release.hook("PreToolUse", story.call("granted", command=story.GRANTED))
    release.cli("approve", release.rows("log")[-1]["id"])
    release.hook("PreToolUse", story.call("pending", command=story.PENDING))
    return {
        "log": release.rows("log", "--all"),
        "outbox": release.rows("outbox"),
        "waiting": release.rows("approve"),
    }


def lose_work(release):
    lost = release.home / story.LOST
    lost.parent.mkdir()
    lost.write_text(story.LOST_TEXT)
    call = story.call("loss", command="./tool") | {"cwd": str(lost.parent)}
    release.hook("PreToolUse", call)
    lost.unlink()
    release.hook("PostToolUse", call | {"tool_response": {"stdout": ""}})
    (entry,) = release.rows("undo", "--all")
    return {"loss": entry["id"]}


def main():
    checkout = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        release = Release(checkout, Path(scratch).resolve())
        try:
            set_up(release)
            facts = lose_work(release) | converse(release)
        finally:
            release.stop()
        folder = snapshot.RELEASES / release.cli("--version").split()[-1]
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        snapshot.save(release.home, checkout, folder, facts)


if __name__ == "__main__":
    main()
