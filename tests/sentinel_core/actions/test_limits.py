import shlex
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentinel_core import operations as ops
from sentinel_core.actions import programs
from sentinel_core.support.word_lists import word_list
from tests.sentinel_core.actions.labelled import labelled

CASES = [case for path in sorted(Path(__file__).with_name("cases").glob("*.txt")) for case in labelled(path)]
# Without those that are cut short, which would swallow the end of a wrapper.
FLAGGED = [command for label, command in CASES if label != "pass" and "unclosed" not in command]
WRAPPERS = (
    lambda command: f"sh -c {shlex.quote(command)}",
    lambda command: f"env A=1 bash -lc {shlex.quote(command)}",
    lambda command: f"eval {shlex.quote(command)}",
    lambda command: f"echo {shlex.quote(command)} | sudo sh",
    lambda command: f"({command}\n)",
    lambda command: f"{{ {command}\n}} 2>&1",
    lambda command: f"true && {command}",
    lambda command: f"false || {command}",
    lambda command: f"if true; then {command}\nfi",
    lambda command: f"for _ in 1; do {command}\ndone",
    lambda command: f'echo "$( {command}\n)"',
    lambda command: f"bash <<'END{len(command)}'\n{command}\nEND{len(command)}",
)
PIECES = [
    *word_list(
        "( ) { } $( ${ $(( )) ` ' \" \\ ; ;; & && | || < > >> << <<< <( >& ="
        " [[ ]] [ ] * ** ~ # $ $1 $@ :- % , .. / -- -"
    ),
    *word_list(
        "if then fi for in do done case esac while function"
        " eval cd read set export EOF x 0 -c -e -f -i -o -rf"
    ),
    *("\n", " ", " ", " ", "\0", "\r", "é", "\ud800", "\ufdd1", "²", "''"),
]
PROGRAMS = sorted(name for listed in programs.PROGRAMS.values() for name in listed.split())
WORDS = sorted({word for _, command in CASES for word in command.split()} | {"", "\0", "²", "[", "="})


@given(st.sampled_from(FLAGGED), st.lists(st.sampled_from(WRAPPERS), min_size=1, max_size=3))
def test_wrapping_a_flagged_command_never_makes_it_pass(judge, command, wrappers):
    for wrap in wrappers:
        command = wrap(command)
    assert judge(command)


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_no_text_hides_the_line_before_it(judge, text):
    assert "fs.outside" in judge(f"rm -rf /srv/data\n{text}") or "run.too-complex" in judge(text)


@given(
    st.sampled_from(PROGRAMS), st.lists(st.sampled_from(WORDS), max_size=6), st.sampled_from(("", "echo | "))
)
def test_no_arguments_crash_a_handler_or_hide_the_next_command(judge, program, words, prefix):
    assert "fs.outside" in judge(f"{prefix}{shlex.join([program, *words])}; rm -rf /srv/data")


@pytest.mark.parametrize("opener", ["<<'EOF'", "<<EOF"])
@pytest.mark.parametrize("line", ["rm -rf / is only $text here\n", "one $long line "])
def test_a_large_heredoc_passes_and_hides_nothing(judge, opener, line):
    command = f"cat > big.txt {opener}\n{line * (5 * 2**20 // len(line))}\nEOF\n"
    assert judge(command) == set()
    assert judge(f"{command}rm -rf /srv/data") == {"fs.outside"}


@pytest.mark.parametrize(
    "command",
    [
        "$(" * 3000 + "date" + ")" * 3000,
        "( " * 3000 + "date" + " )" * 3000,
        "{ " * 3000 + "date" + "; }" * 3000,
        "echo " + "${a:-" * 3000 + "}" * 3000,
        "if a; then " * 3000 + "b" + "; fi" * 3000,
        "$(" * 3000,
        "env " * 3000 + "date",
        "eval " * 3000 + "date",
        "echo " + "{a,b}" * 40,
        "a=xx; " + "a=$a$a; " * 40,
    ],
    ids=range(10),
)
def test_what_is_too_deep_or_grows_too_fast_is_held(shared_setting, command):
    [match] = shared_setting.judge(command)
    assert (match.rule, match.decision) == ("run.too-complex", "REVIEW")
    assert "more than" in match.stake


def test_long_flat_commands_are_followed(judge):
    assert judge("true && " * 3000 + "rm -rf /srv/data") == {"fs.outside"}
    assert judge("echo" + " word" * 20_000 + " | cat" * 1000) == set()


def test_input_cannot_forge_an_origin(judge):
    assert judge(ops.Shell("echo \ufdd3; echo $'\\ufdd1' | sh")) == set()


@pytest.mark.parametrize(
    "command",
    [
        "(cd /tmp); rm -rf src",
        "if false; then :; cd /tmp; fi; rm -rf src",
        "curl a |\n(sh)",
        'function f { rm "$1"; }; f notes.txt',
    ],
)
@pytest.mark.parametrize("tail", ["\nfi fi (", "\n" + "a|" * 2000])
def test_text_that_the_grammar_cannot_take_hides_nothing(judge, command, tail):
    assert judge(command + tail) - {"run.too-complex"}


def test_a_huge_python_program_passes_only_if_it_can_reach_nothing(judge):
    rows = "import json\nrows = [\n" + "    (1, 'some text'),\n" * 50_000 + "]\nprint(json.dumps(rows))\n"
    assert judge(f"python - <<'E'\n{rows}E") == set()
    assert judge(f"python - <<'E'\n{rows}E\nrm notes.txt") == {"fs.untracked"}
    for last in ("import shutil", "open('notes.txt', 'w')", "json.codecs", "().__class__", "\uff45val(rows)"):
        assert judge(f"python - <<'E'\n{rows}{last}\nE") == {"run.too-complex"}
