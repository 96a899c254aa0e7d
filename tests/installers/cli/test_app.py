import os
import shlex
import subprocess
import sys
from pathlib import Path

import pexpect
import pytest
import typer

from installers.cli.app import app
from installers.cli.catalogue import COMMANDS, EXAMPLES
from sentinel_core.version import __version__
from tests.installers.cli.recorded import record

SENTINEL = str(Path(sys.executable).with_name("sentinel"))


def test_help_and_version(cli):
    done = cli()
    assert done.returncode == 0
    assert all(f"\n  {name} " in done.stdout for name in COMMANDS)
    assert "Examples:\n  sentinel log\n" in cli("log", "-h").stdout
    assert cli("--version").stdout == f"sentinel {__version__}\n"


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_loads_is_in_the_manual_and_takes_its_examples(name, home, monkeypatch):
    assert f"`{name}" in (Path(__file__).parents[3] / "docs/cli.md").read_text()
    monkeypatch.chdir(home)
    (home / "candidate.toml").touch()
    (home / "old-transcripts").mkdir()
    root = typer.main.get_command(app)
    for example in EXAMPLES.get(name, ["--help"]):
        command, words = root.get_command(None, name), shlex.split(example.partition("<")[0])
        if words and words[0] in getattr(command, "commands", ()):
            command = command.commands[words.pop(0)]
        if words != ["--help"]:
            assert not command.make_context(name, words).args


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["repaly"], "Did you mean 'replay'"),
        (["log", "--limt", "1"], "--limit"),
        (["mode", "on\x1b"], "'enforce'"),
        (["dispatch"], "--url"),
    ],
)
def test_a_usage_error_is_one_line(cli, words, said):
    done = cli(*words)
    assert (done.returncode, done.stdout) == (2, "")
    assert said in done.stderr
    assert done.stderr.removesuffix("\n").isprintable()


@pytest.mark.parametrize(("typed", "offered"), [("re", ["replay", "report"]), ("log --fo", ["--follow"])])
def test_completion(cli, typed, offered):
    asked = {"_SENTINEL_COMPLETE": "complete_bash", "COMP_WORDS": f"sentinel {typed}"}
    assert cli(env=asked | {"COMP_CWORD": str(len(typed.split()))}).stdout.split() == offered


@pytest.mark.parametrize("words", [["--help"], ["status"], ["log"], ["report", "--html"]])
def test_a_closed_pipe_is_met_in_silence(store, words):
    record(store)
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as closed:
        assert subprocess.run([SENTINEL, *words], stdout=closed, stderr=subprocess.PIPE).stderr == b""


def test_colour_only_on_a_terminal_and_never_with_no_color(cli, store):
    record(store)
    assert b"\x1b[33mREVIEW" in pexpect.run(f"{SENTINEL} log")
    assert b"\x1b" not in pexpect.run(f"{SENTINEL} log", env=os.environ | {"NO_COLOR": "1"})
    assert "\x1b" not in cli("log").stdout


def test_text_that_the_terminal_cannot_encode_is_spelled_out(cli, store):
    record(store, tool_name="café")
    assert "caf\\xe9" in cli("log", env={"PYTHONIOENCODING": "ascii"}).stdout


@pytest.mark.parametrize("words", [["--help"], ["status"], ["mode"], ["mode", "enforce"]])
def test_the_quick_commands_import_nothing_heavy(cli, words):
    done = cli(*words, env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"rich", "pydantic", "httpx", "jinja2", "numpy", "tree_sitter"}
