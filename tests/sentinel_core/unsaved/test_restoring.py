import os
import shutil
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ci.undo_losses import tree
from sentinel_core.errors import SentinelError
from sentinel_core.support.paths import from_disk
from tests.sentinel_core.unsaved.agent import Agent


@pytest.fixture
def agent(one_shot):
    return one_shot


def test_later_work_is_kept_and_a_forced_undo_can_be_undone(agent):
    agent.opaque("rm notes.txt .env; echo new > made")
    agent.run("echo later > notes.txt")
    assert agent.undo() == {"notes.txt": "skipped", ".env": "restored"}
    assert (agent.project / "notes.txt").read_text() == "later\n"
    assert agent.undo(force=True) == {"notes.txt": "restored", ".env": "unchanged"}
    assert agent.undo() == {"notes.txt": "restored"}
    assert (agent.project / "notes.txt").read_text() == "later\n"
    assert (agent.project / "made").exists()


def test_named_paths_alone_come_back(agent):
    agent.opaque("rm -r src notes.txt")
    assert agent.undo(paths=["src"]) == {"src/app.py": "restored", "src/util.py": "restored"}
    with pytest.raises(SentinelError, match="did not change"):
        agent.undo(paths=["README.md"])


def test_it_writes_through_no_link(agent):
    agent.opaque("rm -r src notes.txt; ln -s ../Desktop src; ln -s ../Documents/taxes.txt notes.txt")
    outside = tree(agent.home / "Desktop"), tree(agent.home / "Documents")
    assert agent.undo(force=True) == {
        "notes.txt": "restored",
        "src/app.py": "failed",
        "src/util.py": "failed",
    }
    assert (tree(agent.home / "Desktop"), tree(agent.home / "Documents")) == outside


def test_it_writes_through_no_second_name(agent):
    agent.opaque("ln -f ../Documents/taxes.txt notes.txt")
    agent.undo()
    assert (agent.home / "Documents/taxes.txt").read_text() == "Taxes\n"


def test_a_folder_in_a_files_place_stays(agent):
    agent.opaque("rm notes.txt; mkdir notes.txt; echo 1 > notes.txt/inside")
    assert agent.undo(force=True) == {"notes.txt": "failed"}
    assert agent.undo(to=from_disk(str(agent.home / "old"))) == {"../old/notes.txt": "restored"}


def test_what_cannot_be_kept_is_not_replaced(agent):
    agent.set({"undo.max_file_mb": 1})
    agent.opaque("head -c 2000000 /dev/zero > notes.txt")
    assert agent.undo(force=True) == {"notes.txt": "failed"}
    assert (agent.project / "notes.txt").stat().st_size == 2_000_000


def test_a_damaged_copy_replaces_nothing(agent):
    agent.opaque("echo other > notes.txt")
    [change] = agent.entries()[0].files
    copy = agent.locations.copies / "copies" / change.digest
    copy.write_bytes(copy.read_bytes()[:-9])
    before = tree(agent.project)
    assert agent.undo() == {"notes.txt": "failed"}
    assert tree(agent.project) == before


def test_killed_half_way_it_can_be_run_again(agent, monkeypatch):
    before = tree(agent.project)
    agent.opaque("rm -r src tests; echo other > notes.txt")
    call_id, replace, written = agent.entries()[0].call.id, os.replace, []

    def dying(draft, target):
        if str(target).startswith(str(agent.project)):
            written.append(target)
            if len(written) == 2:
                monkeypatch.setattr(os, "unlink", lambda _: None)
                raise KeyboardInterrupt
        replace(draft, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(os, "replace", dying)
        patch.setattr(os, "unlink", os.unlink)
        agent.undo(call_id)
    assert sorted(agent.undo(call_id).values()) == ["restored"] * 3 + ["unchanged"]
    assert tree(agent.project) == before


def test_a_folders_mode_comes_back(agent):
    agent.run("mkdir -m 700 private; echo 1 > private/key")
    agent.opaque("rm -r private")
    agent.undo()
    assert (agent.project / "private").stat().st_mode & 0o777 == 0o700


ONLY_ON_LINUX = ["new\nline", "\udcff"] if sys.platform == "linux" else []
NAMES = st.sampled_from(["a", "b.txt", ".env", "sp ace", "ü", "[x]", *ONLY_ON_LINUX])
PATHS = st.tuples(st.sampled_from(["", "d", "d/e", "src"]), NAMES).map(lambda parts: os.path.join(*parts))
EDITS = st.lists(
    st.tuples(
        st.sampled_from(["write", "write", "write", "disguise", "remove", "chmod", "link", "move", "wipe"]),
        PATHS,
        st.binary(max_size=30),
    ),
    max_size=6,
)


def apply(root, edits):
    for kind, name, content in edits:
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        is_file = path.is_file() and not path.is_symlink()
        if kind in ("write", "link", "remove") and not (kind == "write" and is_file):
            path.unlink(missing_ok=True)
        if kind == "write":
            path.write_bytes(content)
        elif kind == "link":
            path.symlink_to(f"nowhere-{content.hex()}")
        elif kind == "wipe" and path.parent != root:
            shutil.rmtree(path.parent)
        elif kind == "move" and is_file:
            path.replace(root / "a")
        elif kind == "chmod" and is_file:
            path.chmod(0o600 + len(content) % 2 * 0o155)
        elif kind == "disguise" and is_file:
            status = path.stat()
            path.write_bytes(bytes(byte ^ 1 for byte in path.read_bytes()))
            os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


@settings(max_examples=25)
@given(st.lists(st.tuples(EDITS, st.booleans(), EDITS), min_size=1, max_size=4), st.booleans())
def test_whatever_a_call_does_to_whatever_tree_can_be_undone(tmp_path_factory, rounds, resident):
    with Agent(tmp_path_factory.mktemp("world"), resident) as agent:
        call = {"tool": "Bash", "input": {"command": "./tool"}}
        for users, commits, programs in rounds:
            apply(agent.project, users)
            agent.run("git add -A; git commit -qm Work --allow-empty" if commits else "")
            before = tree(agent.project)
            agent.propose(call)
            apply(agent.project, programs)
            agent.report(call)
            after = tree(agent.project)
            if not before.items() <= after.items():
                agent.undo()
            assert tree(agent.project) == after | before
