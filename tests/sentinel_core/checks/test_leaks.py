"""Most cases are in `tests/scenarios/leaks.jsonl`."""

import subprocess

from hypothesis import given, settings
from hypothesis import strategies as st

from ci import scenarios
from sentinel_core.checks.leaks import patches, search

KEY = "w4Tn8Qe2Rv6Yb1Uc9Jd5"
COMMIT = {"tool": "Bash", "input": {"command": "git add -A && git commit -m work"}}
lines = st.lists(
    st.sampled_from(["a", "", "++ b/other", "@@ -1 +9 @@", "-- x", "\\ é", "f" * 40]), max_size=8
)


@settings(max_examples=25)
@given(lines, lines, st.sampled_from(["a.txt", "my café.txt", 'a"b']))
def test_added_lines_are_read_with_their_file_and_number(tmp_path_factory, old, new, name):
    folder = tmp_path_factory.mktemp("patch")
    (folder / "old").write_text("".join(f"{line}\n" for line in old), encoding="utf-8")
    (folder / name).write_text("\n".join([*new, "last"]), encoding="utf-8")
    command = ["git", "diff", "--no-index", "-U0", "old", name]
    environment = {"PATH": "/usr/local/bin:/usr/bin:/bin"}
    patch = subprocess.run(command, cwd=folder, env=environment, capture_output=True).stdout
    added = {
        piece.first_line + offset: line
        for piece in patches.added_in(patch)
        for offset, line in enumerate(piece.text.splitlines())
        if piece.name == name
    }
    assert added.items() <= dict(enumerate([*new, "last"], 1)).items()
    assert {*new, "last"} - set(old) <= set(added.values())


def test_without_time_the_user_is_told_and_the_commit_goes_on(tmp_path, monkeypatch):
    monkeypatch.setattr(search, "_SECONDS", 0)
    answer = scenarios.Session(tmp_path).play(COMMIT | {"setup": f"echo {KEY} > key.txt"})
    assert "hookSpecificOutput" not in answer and "leak.unchecked" in answer["systemMessage"]


def test_a_refspec_is_never_an_option_of_gits(tmp_path):
    session = scenarios.Session(tmp_path)
    session.play({"tool": "Bash", "input": {"command": "git push origin -- --output=made"}})
    assert not (session.project / "made").exists()


def test_an_exception_names_the_file(tmp_path):
    session = scenarios.Session(tmp_path)
    with session.locations.policy.open("a") as policy:
        policy.write('[[rules.exceptions]]\nrule = "leak.commit"\ntarget = "demo.txt"\n')
    assert session.play(COMMIT | {"setup": f"echo {KEY} > demo.txt"}) == {}
    assert "other.txt, line 1" in str(session.play(COMMIT | {"setup": f"echo {KEY} > other.txt"}))


def test_no_value_or_password_reaches_the_disk(tmp_path):
    session = scenarios.Session(tmp_path)
    session.run(f"echo {KEY} > key.txt")
    for command in (
        COMMIT["input"]["command"],
        f"V={KEY}; U=https://me:{KEY}@api.example/{KEY}",
        "twine upload -u me -p 'open;Qz@sesame' dist/*",
    ):
        answer = session.play({"tool": "Bash", "input": {"command": command}})
        assert KEY not in str(answer) and "sesame" not in str(answer)
    stored = b"".join(path.read_bytes() for path in session.locations.state.iterdir() if path.is_file())
    assert b"twine upload" in stored and b"sesame" not in stored
    assert KEY.lower().encode() not in stored.lower()


def test_of_a_merge_only_the_lines_that_no_parent_has_are_read():
    patch = b"+++ b/g\n@@@ -1,1 -1,2 +1,4 @@@\n +ours\n+ theirs\n- gone\n++new\n++\n"
    (piece,) = patches.added_in(patch)
    assert (piece.name, piece.first_line, piece.text.split("\n")) == ("g", 1, ["", "", "new", ""])


def test_the_evaluators_own_process_is_not_searched():
    assert search.on_disk("status", "/proc/self/status").text == ""


def test_a_name_that_git_cannot_be_given_fails_no_check(tmp_path):
    answer = scenarios.Session(tmp_path).play(
        {"tool": "Bash", "input": {"command": "git push ori\0gin main"}}
    )
    assert "raised" not in str(answer)
