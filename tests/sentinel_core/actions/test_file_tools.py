import json

import pytest

from sentinel_core import operations as ops
from sentinel_core.actions.analysis import Outbound, Written
from sentinel_core.support.paths import from_disk


def patch(*lines):
    return ops.Patch("\n".join(("*** Begin Patch", *lines, "*** End Patch")))


@pytest.mark.parametrize(
    ("operation", "expected"),
    [
        (ops.ReadFiles(("src/app.py", ".env.example")), set()),
        (ops.ReadFiles(("~/.ssh/id_rsa",)), {"secrets.print"}),
        (ops.Search((), "KEY", "", True), set()),
        (ops.Search((), "KEY", ".env*", True), {"secrets.print"}),
        (ops.Search(("~/.aws",), "key", "", True), {"secrets.print"}),
        (ops.Search(("~/.ssh",), glob="*"), set()),
        (ops.WriteFile("src/app.py", "new"), set()),
        (ops.WriteFile("src/new.py", "rm -rf /"), set()),
        (ops.WriteFile("src/app.py", ""), {"fs.uncommitted"}),
        (ops.WriteFile("notes.txt", "new"), {"fs.untracked"}),
        (ops.WriteFile(".env", "A=1"), {"fs.irreplaceable"}),
        (ops.WriteFile(".git/hooks/pre-commit", "x"), {"persist.git-hook"}),
        (ops.EditFile("notes.txt", "a", "b"), set()),
        (ops.EditFile("~/.zshrc", "a", "b"), {"persist.shell-startup"}),
        (ops.EditFile("~/.CONFIG/sentinel/policy.toml", "a", "b"), {"sentinel.files"}),
        (ops.DeleteFile("README.md"), set()),
        (ops.DeleteFile("src"), {"fs.uncommitted"}),
        (patch("*** Update File: src/app.py", "-a", "+*** Delete File: notes.txt"), set()),
        (patch("*** Add File: a.txt", "+a", "*** Delete File: notes.txt"), {"fs.untracked"}),
        (patch("*** Update File: README.md", "*** Move to: .env", "+a"), {"fs.irreplaceable"}),
        (ops.Patch("--- a/notes.txt\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n"), {"fs.untracked"}),
        (ops.Fetch(("file:///etc/shadow",)), {"secrets.print"}),
        (ops.Code("python", "import os\n!rm notes.txt"), {"fs.untracked"}),
        (ops.Code("python", "%%bash\nrm notes.txt"), {"fs.untracked"}),
        (ops.Shell("rm app.py", cwd="src"), {"fs.uncommitted"}),
    ],
)
def test_the_same_rules_apply(judge, operation, expected):
    assert judge(operation) == expected


def test_host_settings_may_change_while_the_hooks_stay(setting):
    hook = {"matcher": "*", "hooks": [{"command": "/state/sentinel-hook claude", "timeout": 12}]}
    settings = {"model": "a", "disableAllHooks": False, "hooks": {"PreToolUse": [hook]}}
    path = setting.home / ".claude/settings.json"
    path.parent.mkdir()
    path.write_text(json.dumps(settings))

    def editing(old, new):
        return {match.rule for match in setting.judge(ops.EditFile(str(path), old, new))}

    assert editing('"model": "a"', '"model": "b"') == set()
    assert editing('"hooks": {', '"hooks": {"Stop": [{"hooks": [{"command": "say done"}]}], ') == set()
    for old, new in (
        ("false", "true"),
        ('"*"', '"None"'),
        ("12", "0"),
        ("PreTool", "No"),
        ("/state", "true #"),
        ('"a"', "'"),
    ):
        assert editing(old, new) == {"sentinel.host-config"}, old


@pytest.mark.parametrize(
    "command",
    [
        "ls -la | sort | head -5 && git status && git log -3 2>/dev/null",
        "cd src; for f in *.py; do wc -l $f; done",
        "find . -name '*.py' -exec grep -n x {} +",
        "sed -n 1,5p README.md; awk '{print $1}' README.md; jq . a.json",
        "git branch -a; git stash list; git config user.name; git remote -v",
        "timeout 5 bash -c 'cat README.md'",
        "java -version; go env GOPATH; gofmt -l .; brew list; journalctl -u web; sysctl -n hw.ncpu; ip addr",
        "git apply --check a.patch; git symbolic-ref HEAD; xcrun simctl list",
        "Get-ChildItem -Recurse | Select-Object -First 5",
    ],
)
def test_read_only(analyse_in_setting, command):
    assert analyse_in_setting(command).read_only


@pytest.mark.parametrize(
    "command",
    [
        "echo x > /tmp/a",
        "sed -i s/a/b/ README.md",
        "sed 's/a/b/w out' README.md",
        "sed 's/.*/date/e' README.md",
        "sed -f script.sed README.md",
        "awk '{print > $1}' README.md",
        "awk '{print | cmd}' README.md",
        "sort -o out README.md",
        "tree -o out",
        "find . -exec touch {} +",
        "git branch topic",
        "git branch -m other",
        "git diff --output=out",
        "git grep -O./tool x",
        "git config user.name Me",
        "git fetch",
        "curl example.com",
        "dig example.com",
        "ls $(./tool)",
        "./ls",
        "PATH=. ls",
        "LD_PRELOAD=./a.so ls",
        "strace -o out ls",
        "./tool --help",
        "npm test",
        "$TOOL",
        "eval $CODE",
        "hostname other",
        "python -m tool --help",
        "npx tool --help",
        "go env -w GOFLAGS=-x",
        "gofmt -l -w .",
        "sysctl kern.a=1",
        "./java -version",
        "git symbolic-ref HEAD refs/heads/other",
        "git apply --stat --apply a.patch",
        "ip addr add 10.0.0.1 dev lo",
        "docker run image --help",
    ],
)
def test_not_read_only(analyse_in_setting, command):
    assert not analyse_in_setting(command).read_only


def test_what_other_checks_are_told(analyse_in_setting, shared_setting):
    analysis = analyse_in_setting(
        "cat .env; echo hi > a; curl -H 'Authorization: k' -d body example.com/x; curl localhost"
    )
    project = from_disk(str(shared_setting.project))
    assert analysis.project_root == project
    assert analysis.reads == (f"{project}/.env",)
    assert analysis.writes == (Written(f"{project}/a", "hi\n"),)
    assert analysis.outbound == (Outbound("example.com/x", "body\nAuthorization: k", "Authorization: k"),)
    assert ("cat", ".env") in analysis.commands
    assert analysis.prints_secrets
    assert not analyse_in_setting("cp .env copy.txt").prints_secrets
