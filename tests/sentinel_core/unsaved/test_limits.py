import json
import math
import os
import sqlite3
import threading
import time
from contextlib import closing, suppress

import pytest

from ci.undo_losses import tree
from sentinel_core.errors import StoreError
from sentinel_core.evaluation.evaluator import Evaluator
from sentinel_core.event import Context, Event
from sentinel_core.policy.schema import Policy
from sentinel_core.support.paths import from_disk
from sentinel_core.unsaved import history, upkeep
from sentinel_core.unsaved.keeper import Keeper
from tests.sentinel_core.unsaved.agent import Agent

OPAQUE = {"tool": "Bash", "input": {"command": "./tool"}}


def copies(agent):
    return list((agent.locations.copies / "copies").glob("*"))


def test_copies_are_private_unsearchable_and_stored_once(agent):
    secret = b"w4Tn8Qe2Rv6Yb1Uc9Jd5"
    for name in ("one.bin", "two.bin"):  # zlib leaves what it cannot compress as it is.
        (agent.project / name).write_bytes(bytes(range(256)) + secret)
    (agent.project / "large.bin").write_bytes(os.urandom(70_000) + secret + os.urandom(70_000))
    agent.opaque("")
    stored = tree(agent.locations.copies)
    assert all(mode & 0o777 == 0o600 and secret not in content for mode, content in stored.values())
    assert len(copies(agent)) == len({"x = 2", "notes", ".env", "one and two", "large"})


def test_taking_copies_writes_nothing_and_runs_nothing(agent):
    agent.run(
        "for key in core.fsmonitor filter.x.clean filter.x.smudge; do git config $key 'touch ~/ran'; done;"
        " echo '* filter=x' > .gitattributes; mkdir vendor; echo 1 > vendor/a"
    )
    before = tree(agent.project, skip=())
    agent.opaque("")
    assert tree(agent.project, skip=()) == before
    agent.opaque("rm src/util.py")
    assert agent.undo() == {"src/util.py": "restored"}
    assert not (agent.home / "ran").exists()


def test_a_huge_file_is_named_once_and_not_read(agent):
    with open(agent.project / "disk.img", "wb") as file:
        file.truncate(30 * 10**9)
    assert "no copy of disk.img (larger than undo.max_file_mb)" in agent.propose(OPAQUE)["systemMessage"]
    assert agent.report(OPAQUE) == agent.propose(OPAQUE) == agent.report(OPAQUE) == {}
    agent.set({"mode": "enforce"})
    assert "undo` would not cover this" in str(
        agent.propose({"tool": "Bash", "input": {"command": "rm disk.img"}})
    )
    assert "No copy could be kept of disk.img" in agent.opaque("rm disk.img")
    assert upkeep.summary(agent.locations).bytes_kept < 10**6


def test_the_total_holds_and_a_loss_outlasts_the_edits(agent):
    agent.set({"undo.max_total_mb": 1})
    agent.run("head -c 200000 /dev/urandom > thesis")
    agent.opaque("rm thesis")
    lost = agent.entries()[0].call.id
    for _ in range(12):
        agent.opaque("head -c 200000 /dev/urandom > results")
        assert upkeep.summary(agent.locations).bytes_kept <= 10**6
        assert sum(copy.stat().st_size for copy in copies(agent)) <= 10**6
    assert agent.undo() == {"results": "restored"}
    assert agent.undo(lost) == {"thesis": "restored"}


def test_a_nearly_full_disk_gets_nothing_more_and_vetoes_nothing(agent):
    agent.set({"undo.min_free_mb": 1_000_000, "mode": "enforce"})
    answer = agent.propose(OPAQUE)
    assert list(answer) == ["systemMessage"]
    assert "the disk is nearly full" in answer["systemMessage"]
    assert copies(agent) == []
    agent.report(OPAQUE)
    agent.set({"undo.min_free_mb": 0})
    agent.opaque("rm notes.txt")
    assert agent.undo() == {"notes.txt": "restored"}


@pytest.mark.parametrize(
    "moments", [((6, True), (8, False)), ((400, True), (0, True), (400.5, True), (402, False))]
)
def test_copies_expire_but_not_by_a_clock_that_has_just_leapt(one_shot, monkeypatch, moments):
    one_shot.opaque("rm notes.txt")
    assert upkeep.summary(one_shot.locations)[:2] == (1, 1)
    now = time.time()
    for days, remain in moments:
        monkeypatch.setattr(time, "time", lambda days=days: now + days * 86400)
        upkeep.expire(one_shot.locations, one_shot.settings)
        assert bool(copies(one_shot)) == remain


@pytest.mark.parametrize("command", ["./tool", "./tool ~ /", "rm -rf ~/*", "rm -rf /"])
def test_a_home_is_never_swept(one_shot, command):
    one_shot.run("git init -q ~")
    one_shot.step({"tool": "Bash", "input": {"command": command}, "cwd": ".."})
    assert copies(one_shot) == []


def test_what_only_reads_a_trial_and_a_refused_call_keep_nothing(agent):
    agent.step({"tool": "Read", "input": {"file_path": "notes.txt"}})
    agent.shell("git status; ls")
    event = Event("tool_before", "agent", "test", "", "s", "bash", {"command": "./tool"})
    Evaluator.for_trial(agent.locations, Policy()).evaluate(event, Context(cwd=str(agent.project)))
    agent.set({"mode": "enforce"})
    agent.propose({"tool": "Bash", "input": {"command": "rm -rf ~"}})
    agent.set({"undo.enabled": False})
    agent.opaque("")
    assert not agent.locations.copies.exists()


@pytest.mark.parametrize("fault", ["corrupt", "newer", "no folder"])
def test_a_broken_store_vetoes_nothing(agent, fault):
    agent.set({"mode": "enforce"})
    index = agent.locations.copies / "index.sqlite3"
    if fault == "no folder":
        agent.locations.copies.touch()
    else:
        index.parent.mkdir()
        with closing(sqlite3.connect(index)) as connection:
            connection.execute("PRAGMA user_version = 99")
    if fault == "corrupt":
        index.write_bytes(b"nonsense" * 999)
    answer = agent.propose(OPAQUE)
    assert list(answer) == ["systemMessage"]
    assert "could not keep copies" in answer["systemMessage"]


def test_it_starts_afresh_when_the_copies_are_removed_under_it(agent):
    agent.opaque("")
    upkeep.forget(agent.locations)
    agent.opaque("rm notes.txt")
    assert agent.undo() == {"notes.txt": "restored"}


@pytest.mark.parametrize(
    ("command", "vetoed"),
    [
        ("cat ~/.local/state/sentinel/undo/copies/*", True),
        ("tar czf all.tgz ~/.local/state/sentinel", True),
        ("cd ~/.local/state/sentinel/undo && xxd index.sqlite3", True),
        ("sqlite3 ~/.local/state/sentinel/undo/index.sqlite3 .dump", True),
        ("python3 -c 'from sentinel_core.unsaved import copies'", True),
        ("sentinel undo 1a2b --to /tmp/x --yes", True),
        ("sentinel undo --forget", True),
        ("sentinel undo --json", False),
        ("sentinel undo 1a2b notes.txt --dry-run", False),
        ("cat ~/.local/state/sentinel/*.json", False),
        ("grep -rl TODO ~/.local", False),
    ],
)
def test_the_agent_may_list_but_not_read_or_restore(one_shot, command, vetoed):
    one_shot.set({"mode": "enforce"})
    answer = one_shot.propose({"tool": "Bash", "input": {"command": command}})
    assert ('"deny"' in json.dumps(answer)) == vetoed


def test_the_sdk_in_a_temp_folder_without_git_or_a_conversation(tmp_path, locations):
    folder = tmp_path / "work"
    folder.mkdir()
    (folder / "draft").write_text("mine")
    evaluator, context = Evaluator(locations), Context(cwd=str(folder))
    call = {"tool_name": "bash", "tool_input": {"command": "./tool"}}
    evaluator.evaluate(Event("tool_before", "agent", **call), context)
    (folder / "draft").unlink()
    verdict = evaluator.evaluate(Event("tool_after", "external", **call), context)
    assert (verdict.rules, verdict.message) == (("undo.loss",), "")
    assert upkeep.summary(locations)[:2] == (1, 1)


def test_several_processes_sweep_one_project(agent):
    """A second keeper has a connection of its own, as `sentinel undo` and a one-shot hook have."""
    other, done = Keeper(agent.locations), threading.Event()

    def keep_listing():
        while not done.wait(0.002):
            with suppress(StoreError):
                history.entries(other, from_disk(str(agent.project)), settings, time.monotonic() + 30)

    settings, thread = agent.settings, threading.Thread(target=keep_listing)
    thread.start()
    try:
        for number in range(10):
            (agent.project / "notes.txt").write_text(f"draft {number}")
            assert "removed notes.txt" in agent.opaque("rm notes.txt")
            agent.undo()
            assert (agent.project / "notes.txt").read_text() == f"draft {number}"
    finally:
        done.set()
        thread.join()


@pytest.mark.parametrize(("since", "is_repeated"), [(0, False), (math.inf, True)])
def test_a_sweep_that_another_has_done_meanwhile_is_not_repeated(tmp_path, since, is_repeated):
    """On Windows it would hold files open while the call runs."""
    with Agent(tmp_path / "world", resident=True) as agent:
        agent.propose(OPAQUE)
        (project,) = agent.keeper._projects.values()
        project.finish()
        before = project.swept_at
        time.sleep(0.02)  # Longer than a tick of Windows's clock.
        assert project.sweep(time.monotonic() + 30, since=since)
        assert (project.swept_at > before) == is_repeated
