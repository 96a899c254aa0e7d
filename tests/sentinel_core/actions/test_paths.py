import ast
import ntpath
import os
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentinel_core import actions
from sentinel_core.actions.workspace import disk
from sentinel_core.support.paths import as_shown, from_disk, from_typed, is_within, to_disk

NAMES = st.lists(st.text("abCé $-_", min_size=1, max_size=4), max_size=4)
VOLUMES = st.sampled_from(("C:\\", "Z:\\", "\\\\server\\share", "\\\\wsl$\\Ubuntu"))


@given(VOLUMES, NAMES)
def test_a_windows_path_goes_in_and_comes_back(volume, names):
    native = ntpath.join(volume, *names)
    path = from_disk(native, windows=True)
    assert re.fullmatch(r"(/[^/\\]+)+", path)
    assert to_disk(path, windows=True) == native
    assert from_disk(path, windows=True) == from_disk(native.replace("\\", "/"), windows=True) == path
    assert is_within(path, from_disk(volume, windows=True))


@given(st.text())
def test_a_posix_path_is_its_own_form(name):
    assert from_disk(f"/{name}", windows=False) == to_disk(f"/{name}", windows=False) == f"/{name}"


@pytest.mark.parametrize(
    ("native", "path"),
    [
        ("c:\\a\\", "/C:/a"),
        (r"\\?\C:\a", "/C:/a"),
        (r"\\?\UNC\box\share", "/UNC:/box/share"),
        (r"a\b", "a/b"),
    ],
)
def test_other_windows_spellings(native, path):
    assert from_disk(native, windows=True) == path


def test_a_disk_that_ignores_case_gives_the_spelling(setting, monkeypatch):
    def exists_in_any_case(path):
        folder, name = os.path.split(path)
        return os.path.isdir(folder) and name.lower() in map(str.lower, os.listdir(folder))

    assert setting.judge("rm -rf SRC") == []
    monkeypatch.setattr(disk, "_MAY_IGNORE_CASE", re.compile("/"))
    monkeypatch.setattr(disk, "exists", exists_in_any_case)
    assert disk.real(f"{setting.project}/SRC/App.py") == f"{setting.project}/src/app.py"
    assert [match.rule for match in setting.judge("rm -rf SRC")] == ["fs.uncommitted"]
    assert [match.rule for match in setting.judge("rm -rf .GIT")] == ["fs.repository"]


def reaches_the_disk(node):
    match node:
        case ast.Attribute(value=ast.Name("os")):
            return node.attr not in ("getpid", "fsdecode")
        case ast.Call(func=ast.Name("open" | "read_start" | "start_of")):
            return True
        case ast.ImportFrom():
            return node.module in ("os", "os.path", "pathlib", "glob", "shutil", "subprocess")
        case ast.Import():
            return any(alias.name in ("pathlib", "glob", "shutil", "subprocess") for alias in node.names)
    return False


def test_only_two_modules_of_the_analyser_reach_the_disk():
    modules = Path(actions.__file__).parent.rglob("*.py")
    found = {
        path.name for path in modules if any(map(reaches_the_disk, ast.walk(ast.parse(path.read_bytes()))))
    }
    assert found == {"disk.py", "inert_git.py"}


def test_our_own_open_files_are_never_read(tmp_path):
    (tmp_path / "ours").write_text("text")
    with open(tmp_path / "ours") as file:
        assert disk.text_on_disk(file.name) == "text"
        assert disk.text_on_disk(f"/dev/fd/{file.fileno()}") is None


@pytest.mark.parametrize(
    ("typed", "path"),
    [
        ("/c/a", "/C:/a"),
        ("/cygdrive/d", "/D:"),
        (r"\\localhost\c$\a", "/C:/a"),
        (r"\Windows", "/D:/Windows"),
        ("/etc/hosts", "/etc/hosts"),
        ("/srv/shop/a", "/D:/srv/shop/a"),
        ("/tmp/a", "/C:/Users/ann/AppData/Local/Temp/a"),
        (r"a.\b. ", "a/b"),
        ("../a::$DATA", "../a"),
        ("//nas/a", "/UNC:/nas/a"),
        ("//drop.example/a", "/FAR:/drop.example/a"),
    ],
)
def test_what_is_typed_on_windows(typed, path):
    for word in (typed, path):
        assert from_typed(word, "/D:/srv/shop", "/C:/Users/ann", windows=True) == path


def test_paths_are_shown_as_windows_spells_them():
    text = "/C:/My Shop/a, /FAR:/drop.example/a: see https://a.example/B:/c"
    assert as_shown(text, windows=True) == r"C:\My Shop\a, \\drop.example\a: see https://a.example/B:/c"
