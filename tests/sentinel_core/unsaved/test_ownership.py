import pytest

from sentinel_core.support.paths import from_disk


def test_the_agents_files_and_its_edits_of_clean_ones_are_its_own(agent):
    agent.write("new.py", "one\n")
    agent.write("src/util.py", "x = 5\n")
    agent.opaque("mkdir made; echo 1 > made/a; echo two >> new.py")
    assert all(map(agent.owns, ("new.py", "src/util.py", "made/a")))


@pytest.mark.parametrize("name", ["notes.txt", "src/app.py", ".env"])
def test_an_edit_does_not_make_the_users_file_the_agents(agent, name):
    agent.shell(f"echo more >> {name}")
    agent.write(name, "all new\n")
    assert not agent.owns(name)


def test_what_the_user_saves_between_calls_is_theirs(agent):
    agent.shell("mkdir invoices && echo 1 > invoices/own && echo 1 > shared")
    agent.run("echo bill > invoices/march; echo 2 > shared")
    assert [agent.owns(name) for name in ("invoices/own", "invoices/march", "shared")] == [True, False, False]
    agent.opaque("")
    assert not agent.owns("invoices/march")


def test_after_a_commit_the_agent_starts_afresh(agent):
    agent.shell("git commit -qam Done")
    agent.write("src/app.py", "x = 9\n")
    assert agent.owns("src/app.py")


@pytest.mark.parametrize(
    ("steps", "holder"),
    [
        (["mv notes.txt todo.txt"], "todo.txt"),
        (["mv notes.txt build/"], "build/notes.txt"),
        (["mv notes.txt build/", "gzip build/notes.txt"], "build/notes.txt.gz"),
        (["mv notes.txt node_modules/"], "node_modules/notes.txt"),
        (["mv notes.txt ../../../scratch.txt"], "../../../scratch.txt"),
        (["mv ~/Documents/taxes.txt ."], "taxes.txt"),
        (["mv notes.txt src/ && ln -s src/notes.txt notes.txt"], "src/notes.txt"),
        (["mv notes.txt old.txt && echo blank > notes.txt"], "old.txt"),
        (["gzip notes.txt"], "notes.txt.gz"),
        (["tar czf all.tgz notes.txt", "rm notes.txt"], "all.tgz"),
        (["cp notes.txt copy.txt", "rm notes.txt"], "copy.txt"),
        (["cp .env .env.bak", "echo OTHER=1 > .env"], ".env.bak"),
        (["git stash -qu", "git stash pop -q"], "notes.txt"),
        (["git stash -q", "git stash pop -q"], "src/app.py"),
        (["mv notes.txt notes.log"], "notes.log"),
        (["echo notes.txt >> .gitignore"], "notes.txt"),
    ],
)
def test_the_users_content_stays_theirs(agent, steps, holder):
    for command in steps:
        agent.shell(command)
    path = from_disk(str((agent.project / holder).resolve()))
    assert not agent.owns(holder)
    assert agent.record.users_within(path) == [path]


def test_moved_into_build_it_is_still_covered(agent):
    agent.shell("mv notes.txt build/")
    agent.run("echo more >> build/notes.txt")
    assert "removed build/notes.txt" in agent.opaque("rm -r build")
    agent.undo()
    assert (agent.project / "build/notes.txt").read_text() == "Things to do\nmore\n"


def test_a_backup_is_the_agents_while_the_original_lives(agent):
    agent.shell("cp notes.txt notes.bak && cp -r src src.copy")
    agent.shell("echo more >> notes.txt")
    agent.shell("sed -i.was s/2/3/ README.md")
    assert agent.owns("notes.bak")
    assert agent.owns("README.md.was")
    assert agent.owns("src.copy/app.py")


def test_the_agents_work_stays_its_own_when_moved_or_stashed(agent):
    agent.shell("mkdir a && echo mine > a/f")
    agent.write("src/util.py", "x = 7\n")
    for command in ("mv a b", "git stash -q", "git stash pop -q"):
        agent.shell(command)
    assert agent.owns("b/f")
    assert agent.owns("src/util.py")
    assert agent.record.agent_wrote(from_disk(str(agent.project / "src/util.py")), b"x = 7\n")
    assert not agent.record.agent_wrote(from_disk(str(agent.project / "src/app.py")), b"x = 2\n")


def test_a_folder_that_it_made_elsewhere_is_its_own(agent):
    agent.opaque("mkdir ~/scratch; echo 1 > ~/scratch/a", "mkdir ~/scratch && ./tool")
    agent.opaque("echo 2 > ~/scratch/b", "cd ~/scratch && ./tool")
    assert agent.owns("../scratch/a")
    assert agent.owns("../scratch/b")


def test_output_in_a_temp_folder_is_nobodys(agent):
    agent.shell("cat notes.txt > ../../../out.txt")
    assert agent.record.users_within(from_disk(str(agent.home.parent.parent / "out.txt"))) == []


def test_it_needs_a_result_and_a_copy(agent):
    agent.propose({"tool": "Bash", "input": {"command": "./tool"}})
    agent.run("echo 1 > unreported")
    agent.hook("UserPromptSubmit", prompt="Go on")
    agent.set({"undo.max_file_mb": 1})
    agent.opaque("head -c 2000000 /dev/zero > large; echo 2 > small")
    assert [agent.owns(name) for name in ("unreported", "large", "small")] == [False, False, True]
