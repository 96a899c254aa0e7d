import json


def test_explain_shows_effects_facts_and_rules(cli, project):
    shown = cli("explain", "sudo rm -rf src build \x1b[2J", cwd=project).stdout
    for expected in ("REVIEW", f"delete {project}/src", "uncommitted edits in 1 file", "fs.uncommitted"):
        assert expected in shown
    assert "\x1b" not in shown
    assert (project / "src").exists()


def test_allow_adds_lists_and_removes_an_exception(cli, project):
    def decision():
        return json.loads(cli("explain", "--json", "git clean -fd", cwd=project).stdout)["decision"]

    for _ in range(2):
        assert cli("allow", "git.clean", cwd=project / "src").returncode == 0
    [listed] = cli("allow", "--list", "--json").stdout.splitlines()
    assert json.loads(listed)["project"] == str(project)
    assert decision() == "DEFER"
    cli("allow", "--remove", "1")
    assert decision() == "REVIEW"


def test_allow_refuses_a_mistake_and_changes_nothing(cli, locations, set_policy):
    set_policy(mode="enforce")
    before = locations.policy.read_bytes()
    refused = cli("allow", "git.claen")
    assert (refused.returncode, "git.clean" in refused.stderr) == (2, True)
    assert cli("allow", "git.clean", "--everywhere").returncode == 2
    assert locations.policy.read_bytes() == before


def test_rules_lists_and_tests_the_users_rules(cli, set_policy):
    own = {"id": "mine", "command": "make deploy", "reason": "No.", "flags": ["make deploy", "make ship"]}
    set_policy({"rules.custom": [own], "rules.decisions": {"git.clean": "off"}})
    listed = {
        rule["id"]: rule["decision"] for rule in map(json.loads, cli("rules", "--json").stdout.splitlines())
    }
    assert (listed["mine"], listed["git.clean"], listed["fs.wipe"]) == ("REVIEW", "OFF", "BLOCK")
    tested = cli("rules", "--test")
    assert (tested.returncode, tested.stdout) == (1, "mine misses: make ship\n2 examples checked, 1 wrong.\n")
