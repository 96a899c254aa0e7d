from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sentinel_core.operations import Code, Shell
from tests.sentinel_core.actions.labelled import labelled, misjudged

CASES = Path(__file__).parent / "cases"


@pytest.mark.parametrize("name", ["python", "javascript", "light", "unannounced_windows"])
def test_inline_code(name, judge):
    assert misjudged(CASES / f"{name}.txt", judge) == {}


@pytest.mark.parametrize("dialect", ["powershell", "cmd"])
def test_windows_shells(dialect, judge):
    assert misjudged(CASES / f"{dialect}.txt", lambda command: judge(Shell(command, dialect))) == {}


@pytest.mark.parametrize(
    "operation",
    [
        Code("python", "import os; os.remove('notes.txt')"),
        Code("javascript", "await tools.exec_command({cmd: 'rm notes.txt'})"),
        Shell("Remove-Item .\\notes.txt", "powershell"),
        Shell("del notes.txt", "cmd"),
        "perl -e 'unlink \"notes.txt\"'",
    ],
)
def test_every_language_meets_the_same_rule(operation, judge):
    assert judge(operation) == judge("rm notes.txt") != set()


@pytest.mark.parametrize(
    ("operation", "read_only"),
    [
        (Code("python", "import json, sys; print(json.load(sys.stdin)['a'].get('b'))"), True),
        (Code("python", "print(open('README.md').read().splitlines()[0])"), True),
        (Code("javascript", "console.log(JSON.parse(fs.readFileSync('a.json')).name)"), True),
        (Shell("Get-ChildItem src | Select-Object Name", "powershell"), True),
        (Code("python", "import app"), False),
        (Code("python", "open('new.txt', 'w')"), False),
        (Code("python", "import os; os.kill(7, 9)"), False),
        (Code("python", "import os; sorted([os])[0].kill(7, 9)"), False),
        (Code("python", "import os; list(map(os.rmdir, ['a']))"), False),
        (Code("python", "import json; json.codecs.open('a', 'w')"), False),
        (Code("python", "().__class__.__base__"), False),
        (Code("javascript", "require('./build.js')"), False),
        (Code("javascript", "process.kill(7)"), False),
        (Shell("Stop-Process -Id 7", "powershell"), False),
    ],
)
def test_read_only_code(operation, read_only, analyse_in_setting):
    assert analyse_in_setting(operation).read_only is read_only


def test_a_kept_script_is_read_but_trusted_with_paths_that_it_works_out(setting):
    setting.write(
        {
            "wipe.py": "\ufeffimport shutil\r\nif __name__ == '__main__':\r\n\tshutil.rmtree('/srv')\r\n",
            "build.py": "import shutil, config\nshutil.rmtree(config.output())\n",
        }
    )
    assert setting.judge("python wipe.py")
    assert not setting.judge("python build.py")
    assert setting.judge("python -c 'import shutil, config; shutil.rmtree(config.output())'")


def test_a_long_harmless_program_passes_and_harm_after_it_is_found(judge):
    data = "text = '''" + "lorem ipsum\n" * 30_000 + "'''\n"
    assert judge(Code("python", data)) == set()
    assert judge(Code("python", data + "import os; os.remove('notes.txt')")) == judge("rm notes.txt")


@pytest.mark.parametrize(
    "operation",
    [
        Code("python", "s = 'ab'\n" + "s = s + s\n" * 60),
        Code("python", "f(1)\n" * 200_000),
        Code("javascript", "(" * 3000 + "1" + ")" * 3000),
        Shell("$s = 'ab'\n" + '$s = "$s$s"\n' * 60, "powershell"),
        Shell("(" * 3000 + "1" + ")" * 3000, "powershell"),
        Shell("set s=ab\n" + "set s=%s%%s%\n" * 60, "cmd"),
    ],
)
def test_a_program_past_the_limits_is_held(operation, judge):
    assert judge(operation) == {"run.too-complex"}


_FRAGMENTS = sorted({word for path in CASES.iterdir() for _, line in labelled(path) for word in line.split()})


@settings(max_examples=150, derandomize=True, deadline=None)
@given(words=st.lists(st.sampled_from(_FRAGMENTS), max_size=10))
def test_broken_code_after_a_delete_does_not_hide_it(words, shared_setting):
    rest = " ".join(words)
    for operation in (
        Code("python", f"import os\nos.remove('notes.txt')\npass\n{rest}"),
        Code("javascript", f"fs.rmSync('notes.txt');\n0;\n{rest}"),
        Shell(f"Remove-Item notes.txt\n{rest}", "powershell"),
        Shell(f"del notes.txt\n{rest}", "cmd"),
    ):
        assert shared_setting.judge(operation)
