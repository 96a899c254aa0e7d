import pytest

from sentinel_core.actions.workspace.places import is_rebuildable
from sentinel_core.support.paths import from_disk


@pytest.mark.parametrize(
    ("name", "beside", "if_ignored", "if_untracked"),
    [
        ("web/node_modules/a/index.js", "", True, True),
        ("build/app.bin", "", True, True),
        ("src/cache/store.py", "", True, False),
        ("vendor/a/schema.sql", "", True, False),
        ("cmake-build-debug/app", "", True, False),
        ("api/user.pb.go", "", True, False),
        ("src/app.js", "src/app.ts", True, False),
        ("src/app.js", "", False, False),
        ("site/index.html", "mkdocs.yml", True, False),
        ("site/index.html", "", False, False),
        ("py312/lib/a.py", "py312/pyvenv.cfg", True, True),
        ("tmp/pids/a.txt", "", True, True),
        ("tmp/plan.md", "", False, False),
        ("out/model.pt", "", False, False),
        ("results/run1/metrics.csv", "", False, False),
        ("build_notes.txt", "", False, False),
        (".idea/workspace.xml", "", False, False),
        (".env", "", False, False),
    ],
)
def test_only_what_is_known_to_be_generated_is_rebuildable(tmp_path, name, beside, if_ignored, if_untracked):
    for file in filter(None, (name, beside)):
        (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / file).write_text("x")
    path, root = from_disk(str(tmp_path / name)), from_disk(str(tmp_path))
    assert is_rebuildable(path, root, "/home/user", ignored=True) == if_ignored
    assert is_rebuildable(path, root, "/home/user", ignored=False) == if_untracked


@pytest.mark.parametrize(("start", "expected"), [(b"\x7fELF\x02", True), (b"#!/bin/sh\n", False)])
def test_a_compiled_program_is_rebuildable_and_a_script_is_not(tmp_path, start, expected):
    (tmp_path / "tool").write_bytes(start)
    (tmp_path / "tool").chmod(0o755)
    assert (
        is_rebuildable(
            from_disk(str(tmp_path / "tool")), from_disk(str(tmp_path)), "/home/user", ignored=True
        )
        == expected
    )
