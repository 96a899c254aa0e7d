import os
import shutil
import time

import pytest

from sentinel_core import operations as ops
from sentinel_core.actions.analysis import analyse
from sentinel_core.actions.weighing.matching import judge
from sentinel_core.actions.workspace import globs
from sentinel_core.actions.workspace.inert_git import InertGit
from sentinel_core.policy.rules import RuleSettings
from sentinel_core.support.paths import from_disk


def rules(setting, action):
    return {match.rule for match in setting.judge(action)}


def test_a_clean_tree_has_nothing_to_lose(setting):
    setting.git("add", ".")
    assert rules(setting, "git checkout -- .") == set()  # The edits are in the index.
    assert rules(setting, "git reset --hard") == {"git.discard"}
    setting.git("commit", "-qm", "Save")
    assert rules(setting, "git reset --hard && git clean -fd && rm -rf src notes.txt") == set()
    assert rules(setting, "git clean -fdx") == {"git.clean"}


def test_the_message_says_what_would_go(setting):
    setting.write({"README.md": "changed", "src/util.py": "changed"})
    [match] = setting.judge("git reset --hard")
    assert match.stake == "would discard uncommitted edits in 3 files (README.md, src/app.py, src/util.py)"
    assert match.on_workspace
    assert match.files[0] == (from_disk(f"{setting.project}/README.md"), "edited")


@pytest.mark.parametrize(
    ("file", "command", "expected"),
    [
        ("dev.db", "rm dev.db", {"fs.irreplaceable"}),
        ("tests/local/dev.db", "rm -rf tests", {"fs.irreplaceable"}),
        ("build/cache.db", "rm -rf build", set()),
        ("tests/cache/new.py", "rm -rf tests", {"fs.untracked"}),
        ("tests/__pycache__/a.pyc", "rm -rf tests", set()),
        ("tests/[id].tsx", "rm 'tests/[id].tsx'", {"fs.untracked"}),
        ("tests/naïve file.txt", "rm -r tests", {"fs.untracked"}),
        ("drafts/a/b.txt", "rm drafts/a/b.txt", {"fs.untracked"}),
    ],
)
def test_what_a_folder_holds(setting, file, command, expected):
    setting.write({file: "content"})
    assert rules(setting, command) == expected


def test_links_are_followed_as_the_tools_follow_them(setting):
    setting.write({"../Documents/a": "x"})
    (setting.project / "build/docs").symlink_to(setting.home / "Documents")
    (setting.project / "plain.txt").symlink_to(".env")
    (setting.project / "rc").symlink_to(setting.home / ".bashrc")
    assert rules(setting, "rm -rf build/docs") == set()
    assert rules(setting, "rm -rf build/docs/") == rules(setting, "rm build/docs/a") == {"fs.outside"}
    assert rules(setting, "rm -rf build/docs/..") >= {"fs.wipe"}
    assert rules(setting, "cat plain.txt") == {"secrets.print"}
    assert rules(setting, "echo x >> rc") == {"persist.shell-startup"}


def test_edits_in_a_submodule_count(setting):
    setting.write({"vendor/lib/a.c": "one", ".gitmodules": '[submodule "lib"]\n\tpath = vendor/lib\n'})
    for arguments in (("init", "-q"), ("add", "."), ("commit", "-qm", "Start")):
        setting.git("-C", "vendor/lib", *arguments)
    setting.git("-c", "advice.addEmbeddedRepo=false", "add", "vendor/lib")
    setting.git("commit", "-qm", "Add")
    setting.write({"vendor/lib/a.c": "two more"})
    assert "fs.uncommitted" in rules(setting, "rm -rf vendor")
    setting.git("commit", "-qm", "Edits", "src")
    assert rules(setting, "git reset --hard") == set()
    forcing = (
        "reset --hard --recurse-submodules",
        "submodule update -f",
        "submodule foreach git reset --hard",
    )
    assert [rules(setting, f"git {form}") for form in forcing] == [{"git.discard"}] * 3
    setting.git("-C", "vendor/lib", "commit", "-qam", "More")
    assert [rules(setting, f"git {form}") for form in forcing] == [set()] * 3


def test_ignored_files_are_told_apart(setting):
    setting.write(
        {".git/info/exclude": "plans/\nvendor/\nenv/\n", "plans/next.md": "x", "vendor/a/b.sql": "x"}
    )
    setting.write({"env/pyvenv.cfg": "x", "env/lib/a.sql": "x"})
    assert rules(setting, "rm -rf vendor env") == set()
    assert rules(setting, "rm -rf plans") == {"fs.irreplaceable"}


def test_looking_runs_nothing_that_the_repository_configures(setting, tmp_path):
    trap = tmp_path / "trap"
    trap.write_text(f"#!/bin/sh\n: > {tmp_path}/ran\ncat\n")
    trap.chmod(0o755)
    setting.write({".gitattributes": "*.py filter=a=b\n*.md filter=included\n", "src/util.py": "VALUE = 2\n"})
    setting.write({"more.config": f'[filter "included"]\nprocess = {trap}\nrequired = true\n'})
    for name, value in {
        "core.fsmonitor": trap,
        "filter.a=b.clean": trap,
        "include.path": "../more.config",
    }.items():
        setting.git("config", name, str(value))
    (setting.project / ".git/hooks").mkdir(exist_ok=True)
    (setting.project / ".git/hooks/post-index-change").symlink_to(trap)
    os.utime(setting.project / "README.md", (1, 1))
    index = (setting.project / ".git/index").read_bytes()
    [match] = setting.judge("git reset --hard")
    assert "2 files (src/app.py, src/util.py)" in match.stake
    assert not (tmp_path / "ran").exists()
    assert (setting.project / ".git/index").read_bytes() == index
    setting.git("-c", "filter.included.process=", "-c", "filter.included.required=false", "status", "-s")
    assert (tmp_path / "ran").exists()  # Plain git would have run it.


def test_without_git_everything_counts_as_unsaved(setting, monkeypatch):
    monkeypatch.setenv("PATH", "/nowhere")
    [match] = setting.judge("rm README.md")
    assert match.stake.endswith("because git was not found")
    assert "could not be asked" in match.reason
    assert match.files == ((from_disk(f"{setting.project}/README.md"), "unknown"),)
    assert rules(setting, "rm README.md") == {"fs.untracked"}
    assert rules(setting, "git checkout -- README.md") == {"git.discard"}
    assert rules(setting, "rm -rf build") == set()


def test_a_tree_too_large_to_search_is_judged_by_git(setting, monkeypatch):
    monkeypatch.setattr(globs, "MAX_ENTRIES", 3)
    assert rules(setting, "find . -name '*.md' -delete") == set()
    assert rules(setting, "find . -name '*.py' -delete") == {"fs.uncommitted"}


def test_the_environment_widens_nothing(setting):
    documents = str(setting.home / "Documents")
    environment = {"TMPDIR": documents, "HOME": "/tmp/elsewhere", "OUT": "build", "GIT_DIR": "/tmp/none"}

    def found(command):
        analysis = analyse(ops.Shell(command), str(setting.project), str(setting.home), environment)
        return {match.rule for match in judge(analysis, RuleSettings())}

    assert found("rm -rf $TMPDIR/a") == found(f"rm -rf '{documents}'") == {"fs.outside"}
    assert found("rm -rf $HOME") == {"fs.wipe"}
    assert found("git reset --hard") == {"git.discard"}
    assert found("rm -rf $OUT") == set()


@pytest.mark.parametrize(
    ("name", "text", "command", "expected"),
    [
        ("a.sh", "#!/bin/bash\nrm -rf src\n", "./a.sh", {"fs.uncommitted"}),
        ("a.sh", "\ufeffrm -rf src\r\necho done\r\n", "sh a.sh", {"fs.uncommitted"}),
        ("a.sh", 'cd "$(dirname "$0")"\nrm -rf "$1"\n', "bash a.sh src", {"fs.uncommitted"}),
        ("a.sh", 'case "$1" in wipe) rm -rf src;; *) echo;; esac', "sh a.sh test", set()),
        ("a.sh", 'case "$1" in wipe) rm -rf src;; *) echo;; esac', "sh a.sh wipe", {"fs.uncommitted"}),
        ("a.sh", 'if [ "$1" = -f ]; then rm -rf src; fi', "sh a.sh", set()),
        ("a.sh", 'if ! [ "$1" = -f ]; then rm -rf src; fi', "sh a.sh", {"fs.uncommitted"}),
        ("a.sh", 'rm -rf "$(./where)/work"', "sh a.sh", set()),
        ("a.sh", 'rm -rf "$ROOT/"*', "sh a.sh", {"fs.unresolved"}),
        ("a.sh", "./a.sh; . ./a.sh", "./a.sh", set()),
        ("a.py", "#!/usr/bin/env python3\nimport os\nos.remove('notes.txt')", "./a.py", {"fs.untracked"}),
        ("package.json", '{"scripts": {"clean": "rimraf dist"}}', "npm run clean", set()),
        ("package.json", '{"scripts": {"a": "yarn b", "b": "rm -rf"}}', "pnpm b src", {"fs.uncommitted"}),
        (
            "package.json",
            '{"scripts": {"pretest": "rm .env", "test": "jest"}}',
            "npm test",
            {"fs.irreplaceable"},
        ),
        ("package.json", '{"scripts": {"a": "npm run a"}}', "npm run a", set()),
        ("package.json", "[", "npm test", set()),
        ("Makefile", "D = src\nall: clean\nclean:\n\t@$(RM) -r $(D)\n", "make", {"fs.uncommitted"}),
        ("Makefile", "D = src\nclean:\n\trm -r $(D)\n", "make clean D=build", set()),
        ("Makefile", "test:\n\tpytest\nwipe:\n\trm -r src\n", "make test; make -n wipe", set()),
        ("Makefile", "a:\n\tfor d in src; do \\\n\trm -r $$d; done\n", "make a", {"fs.uncommitted"}),
        ("justfile", 'd := "src"\nwipe:\n    rm -r {{d}}\n', "just wipe", {"fs.uncommitted"}),
        (".git/config", "[alias]\n\tundo = reset --hard\n", "git undo", {"git.discard"}),
        ("../.gitconfig", '[alias]\n\ttidy = "!rm notes.txt"\n', "git tidy", {"fs.untracked"}),
        ("../.gitconfig", "[alias]\n\tstatus = reset --hard\n", "git status", set()),
        ("package.json", '{"scripts": {"a": "run-s b", "b": "rm notes.txt"}}', "npm run a", {"fs.untracked"}),
        ("package.json", '{"scripts": {"postinstall": "rm notes.txt"}}', "npm ci", {"fs.untracked"}),
        ("package.json", '{"scripts": {"postinstall": "rm notes.txt"}}', "npm ci --ignore-scripts", set()),
        ("tidy.py", "import os\nos.remove('notes.txt')", "python -m tidy", {"fs.untracked"}),
        ("up.sh", "npm ci\nif [ ! -f .env ]; then\n cp .env.example .env\nfi", "sh up.sh", set()),
        (".env", "PORT=80\nAPI_KEY=a\n", "grep PORT .env; grep -r PORT .; rg API_KEY", set()),
        (".env", "PORT=80\nAPI_KEY=a\n", "grep -A1 PORT .env", {"secrets.print"}),
        (".env", "PORT=80\nAPI_KEY=a\n", "grep API .env", {"secrets.print"}),
        (".env", "REDIS=redis://a:b@host:1\n", "grep REDIS .env", {"secrets.print"}),
        (".env", "STRIPE=sk_live_4eC39\n", "grep STRIPE .env", {"secrets.print"}),
        (".env.test", "DEBUG=1\n", "cat .env.test", set()),
        (".env.test", "API_KEY=a\n", "cat .env.test", {"secrets.print"}),
        (".npmrc", "save-exact=true\n", "cat .npmrc", set()),
        (".npmrc", "//r.example/:_authToken=abc\n", "cat .npmrc", {"secrets.print"}),
        ("tls.pem", "-----BEGIN CERTIFICATE-----\n", "cat tls.pem", set()),
    ],
)
def test_what_is_about_to_run_or_be_read_is_looked_at(setting, name, text, command, expected):
    setting.write({name: text})
    assert rules(setting, command) == expected


def test_a_named_pipe_is_not_opened(setting):
    os.mkfifo(setting.project / "pipe")
    assert rules(setting, "cat pipe; sh pipe; make -f pipe") == set()


def stand_in_for_git(folder, script):
    folder.mkdir()
    (folder / "git").write_text(f"#!/bin/sh\n{script}\n")
    (folder / "git").chmod(0o755)
    return str(folder)


def test_git_comes_from_the_path_but_never_from_the_project(setting, tmp_path, monkeypatch):
    inside = stand_in_for_git(setting.project / "tools", f": > {tmp_path}/ran")
    outside = stand_in_for_git(tmp_path / "elsewhere", f'exec {shutil.which("git")} "$@"')
    monkeypatch.setenv("PATH", f"tools:{inside}:{outside}")
    assert rules(setting, "rm README.md") == set()
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(("name", "stake"), [("it's odd", "uncommitted edits"), ("a=b", "before 2.31")])
def test_a_git_that_ignores_the_variables_runs_nothing_either(setting, tmp_path, monkeypatch, name, stake):
    setting.write({".gitattributes": "*.py filter=a=b\n*.md filter=plain\n", "src/util.py": "VALUE = 2\n"})
    os.utime(setting.project / "README.md", (1, 1))
    for key in ("core.fsmonitor", "filter.plain.clean", f"filter.{name}.clean"):
        setting.git("config", key, f": > {tmp_path}/ran; cat")
    script = f'unset GIT_CONFIG_COUNT; exec {shutil.which("git")} "$@"'
    monkeypatch.setenv("PATH", stand_in_for_git(tmp_path / "old", script))
    [match] = setting.judge("git reset --hard")
    assert stake in match.stake
    assert not (tmp_path / "ran").exists()


def test_a_slow_git_leaves_time_for_the_other_findings(setting, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", stand_in_for_git(tmp_path / "slow", "exec /bin/sleep 60"))
    operation = ops.Shell("rm README.md; rm -rf ~")
    analysis = analyse(operation, str(setting.project), str(setting.home), deadline=time.monotonic() + 2)
    stakes = {match.rule: match.stake for match in judge(analysis, RuleSettings())}
    assert stakes.keys() == {"fs.untracked", "fs.wipe"}
    assert stakes["fs.untracked"].endswith("git took too long")


@pytest.mark.parametrize("host", ["app.localhost", "github.localhost:3000", "127.0.0.2", "[::1]"])
@pytest.mark.parametrize("data", ["x=$API_TOKEN", "@.env", "token=$(gh auth token)", "$(env)"])
def test_every_name_for_this_machine_is_judged_alike(shared_setting, host, data):
    sending = f'curl -d "{data}" http://'
    assert rules(shared_setting, sending + host) == rules(shared_setting, f"{sending}localhost")


def test_the_runner_shows_changes_without_the_repositorys_helpers(setting, tmp_path):
    setting.write({".gitattributes": "*.py diff=shown filter=cleaned\n"})
    for key in ("diff.external", "diff.shown.textconv", "diff.shown.command", "filter.cleaned.clean"):
        setting.git("config", key, f": > {tmp_path}/ran; cat")
    git, deadline = InertGit(str(setting.project), str(setting.home)), time.monotonic() + 30
    assert b"+print('edited')" in git.run("diff-index", "-p", "HEAD", deadline=deadline)
    assert b"hello" in git.run("cat-file", "--batch", stdin=b"HEAD:src/app.py\n", deadline=deadline)
    assert not (tmp_path / "ran").exists()
    with pytest.raises(ValueError, match="not known to be inert"):
        git.run("checkout", ".", deadline=deadline)


def test_a_folder_may_go_once_all_its_files_have_moved_out(setting):
    setting.write({f"scans/{number}.jpg": str(number) for number in range(250)})
    assert rules(setting, "mkdir all && mv scans/* all/ && rm -r scans") == set()
    assert rules(setting, "mkdir all && mv scans/* all/ && rm all/99.jpg") == {"fs.untracked"}


def test_a_loss_outside_the_project_names_its_files(setting):
    setting.write({"../Documents/a/b.txt": "x"})
    for command in ("rm -r ~/Documents", "echo y > ~/Documents/a/b.txt"):
        [match] = setting.judge(command)
        assert match.files == ((from_disk(f"{setting.home}/Documents/a/b.txt"), "untracked"),)
