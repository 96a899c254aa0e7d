"""Real losses come back byte for byte, with and without a watch."""

import re
import subprocess
import time

import pytest

from ci.undo_losses import BUILT, LOSSES, tree
from sentinel_core.support.paths import from_disk
from tests.sentinel_core.unsaved.agent import Agent


def git(agent, *words):
    return subprocess.run(["git", *words], cwd=agent.project, capture_output=True, text=True).stdout


@pytest.mark.parametrize("loss", LOSSES, ids=lambda loss: loss.name)
def test_it_comes_back(agent, loss):
    agent.shell("touch warm")
    agent.run(loss.setup)
    before = tree(agent.home, BUILT)
    told = agent.opaque(loss.effect or loss.command, loss.command)
    assert not before.items() <= tree(agent.home, BUILT).items()
    call = agent.entries()[0].call
    assert (f"undo {call.id[:8]}" in told) == loss.is_told, told
    assert set(agent.undo().values()) == {"restored"}
    assert before.items() <= tree(agent.home, BUILT).items()


def test_a_deleted_project_has_its_history_again(agent):
    agent.run("git commit -qam Second; git gc -q; echo more >> README.md")
    log, status = git(agent, "log"), git(agent, "status")
    agent.opaque("rm -rf ../project", "rm -rf ~/project")
    agent.undo()
    assert (git(agent, "log"), git(agent, "status")) == (log, status)


@pytest.mark.parametrize("command", ["git stash drop", "git stash clear"])
def test_a_dropped_stash_comes_back_even_after_a_prune(agent, command):
    agent.run("git stash -qu")
    told = agent.shell(f"{command} && git reflog expire --expire=now --all && git gc -q --prune=now")
    assert "dropped the stash" in told
    assert list(agent.undo().values()) == ["restored"]
    assert list(agent.undo().values()) == ["unchanged"]
    agent.run("git stash pop -q")
    assert (agent.project / "notes.txt").read_text() == "Things to do\n"


def test_a_deleted_branch_comes_back_beside_one_of_its_name(one_shot):
    one_shot.run("git switch -qc topic; git commit -qam Work; git switch -q main; git branch merged")
    commit = git(one_shot, "rev-parse", "topic").strip()
    told = one_shot.shell("git branch -D topic merged")
    assert "dropped the branch topic. " in told
    one_shot.run("git reflog expire --expire=now --all; git gc -q --prune=now; git branch topic")
    one_shot.undo()
    assert git(one_shot, "show", f"topic-{commit[:8]}:README.md") == "x = 2\n"
    assert git(one_shot, "rev-parse", "topic", "merged") == git(one_shot, "rev-parse", "main", "main")


def test_what_was_only_staged_comes_back_beside_the_file(one_shot):
    one_shot.run("echo staged > README.md; git add README.md; echo later > README.md")
    one_shot.shell("git reset -q --hard")
    one_shot.undo()
    assert (one_shot.project / "README.md").read_text() == "later\n"
    assert (one_shot.project / "README.md.staged").read_text() == "staged\n"


@pytest.mark.parametrize(
    "command",
    [
        "sed -i s/2/3/ src/app.py",
        "mv notes.txt src/",
        "mv notes.txt build/",
        "gzip notes.txt",
        "git stash -q",
        "git add -A && git commit -qm Done",
        "echo 3 >> README.md && git commit -qam Done",
        "rm -rf build node_modules",
        "rm src/util.py",
        "echo x > mine && rm mine",
    ],
)
def test_nothing_is_said_where_no_work_is_lost(agent, command):
    assert "undo" not in agent.shell(command)


def test_the_agents_own_file_is_kept_in_silence(agent):
    agent.write("scratch.py", "mine\n")
    assert agent.opaque("rm scratch.py") == ""
    assert agent.undo() == {"scratch.py": "restored"}


def test_the_agent_hears_nothing_of_a_loss(one_shot):
    for mode, name in (("shadow", "notes.txt"), ("enforce", ".env")):
        one_shot.set({"mode": mode})
        answer = one_shot.step({"tool": "Bash", "input": {"command": "./tool"}, "run": f"rm {name}"})
        assert list(answer) == ["systemMessage"]
        assert re.search(rf"removed {name}.* undo \w{{8}}", answer["systemMessage"])


def test_the_users_own_changes_are_no_calls(agent):
    agent.opaque("")
    agent.run("rm notes.txt; echo 5 > README.md")
    assert agent.opaque("") == ""
    assert agent.entries() == []


def test_a_call_that_never_reports_back_is_listed_and_told_at_the_turns_end(agent):
    agent.propose({"tool": "Bash", "input": {"command": "./tool"}})
    agent.run("rm notes.txt")
    assert [change.fate for change in agent.entries()[0].files] == ["removed"]
    assert "removed notes.txt" in agent.hook("Stop", last_assistant_message="Done.")["systemMessage"]
    assert agent.undo() == {"notes.txt": "restored"}


def test_a_process_that_outlives_its_call_is_covered(agent):
    agent.opaque("", "nohup ./tool &")
    agent.run("rm notes.txt")
    agent.opaque("")
    assert agent.undo() == {"notes.txt": "restored"}


def test_of_parallel_calls_the_first_to_end_tells(agent):
    first, second = ({"tool": "Bash", "input": {"command": name}} for name in ("./one", "./two"))
    agent.propose(first)
    first_id = agent._call_id
    agent.propose(second)
    second_id, agent._call_id = agent._call_id, first_id
    agent.run("rm notes.txt")
    assert "removed notes.txt" in agent.report(first)["systemMessage"]
    agent._call_id = second_id
    assert agent.report(second) == {}
    assert len(agent.entries()) == 1


def test_an_edit_saved_while_the_dialog_waited_is_the_one_that_comes_back(agent):
    agent.set({"mode": "enforce"})
    call = {"tool": "Bash", "input": {"command": "rm notes.txt"}}
    assert "undo` can bring these files back" in str(agent.propose(call))
    agent.run("echo later > notes.txt")
    agent.entries()  # As the background would.
    agent.run("rm notes.txt")
    call_id = re.search(r"undo (\w{8})", agent.report(call)["systemMessage"])[1]
    agent.undo(call_id)
    assert (agent.project / "notes.txt").read_text() == "later\n"
    [earlier] = [entry for entry in agent.entries() if "an earlier save" in entry.call.what]
    agent.undo(earlier.call.id, force=True)
    assert (agent.project / "notes.txt").read_text() == "Things to do\n"


def test_a_watch_follows_folders_that_are_moved_or_made_anew(agent):
    agent.opaque("")
    for change in (
        "mkdir -p a/b; echo 1 > a/b/f",
        "mv a c; echo 2 > c/b/f",
        "cp -a ../project ../new; mv ../project ../old; mv ../new ../project; echo 3 > ../project/c/b/f",
        "echo 4 > c/b/f",
    ):
        agent.run(change)
        before = tree(agent.project)
        agent.opaque("rm */b/f")
        agent.undo()
        assert tree(agent.project) == before


def test_a_change_that_raises_no_event_counts(agent):
    agent.opaque("")
    agent.run("ln notes.txt ../second-name; echo more >> ../second-name")
    agent.opaque("rm notes.txt")
    agent.undo()
    assert (agent.project / "notes.txt").read_text() == "Things to do\nmore\n"


def test_a_result_after_the_turns_end_still_has_its_changes(agent):
    call = {"tool": "Bash", "input": {"command": "./tool"}}
    agent.propose(call)
    agent.hook("Stop", last_assistant_message="A subagent is done.")
    agent.run("echo other > notes.txt")
    assert agent.entries() == []
    agent.report(call)
    assert agent.undo() == {"notes.txt": "restored"}


def test_a_sweep_that_outlasts_its_hook_is_told_with_the_next_event(agent, monkeypatch):
    call = {"tool": "Bash", "input": {"command": "./tool"}}
    agent.propose(call)
    agent.run("rm notes.txt")
    with monkeypatch.context() as patch:
        patch.setattr("sentinel_core.checks.unsaved._MOST_WAIT_SECONDS", -1)
        told = str(agent.report(call))
    told += str(agent.hook("Stop", last_assistant_message="Done."))
    assert told.count("removed notes.txt") == 1


@pytest.mark.parametrize(
    "command", ["rm /x\ud800", f"./tool {'a/' * 9000}", "(" * 500 + "./tool" + ")" * 500]
)
def test_an_odd_command_does_not_keep_the_project_from_being_swept(one_shot, command):
    one_shot.opaque("rm notes.txt", command)
    assert one_shot.undo() == {"notes.txt": "restored"}


@pytest.mark.parametrize(
    "command", ["git stash -q && rm .env", "git commit -qam Done && git clean -qfd", "mv notes.txt a && rm a"]
)
def test_saving_one_thing_does_not_hide_the_loss_of_another(one_shot, command):
    assert "To undo that" in one_shot.shell(command)


@pytest.mark.parametrize("system", ["linux", "darwin"])
def test_the_background_keeps_what_is_saved_during_a_dialog(tmp_path, monkeypatch, system):
    monkeypatch.setattr("sentinel_core.unsaved.watching._is_local", lambda _: system == "linux")
    with Agent(tmp_path / "world", resident=True) as agent:
        call = {"tool": "Bash", "input": {"command": "git reset --hard"}}
        agent.propose(call)
        agent.run("echo later > src/util.py")
        give_up = time.monotonic() + 20
        while agent.keeper.index.version(from_disk(str(agent.project / "src/util.py"))).blob:
            assert time.monotonic() < give_up
            time.sleep(0.05)
        agent.run("git reset -q --hard")
        agent.report(call)
        agent.undo()
        assert (agent.project / "src/util.py").read_text() == "later\n"
