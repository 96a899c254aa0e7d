from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sentinel_core.actions.services import catalog
from sentinel_core.actions.services.command_line import CommandLine
from tests.sentinel_core.actions.labelled import misjudged

CASES = Path(__file__).parent / "cases"


@pytest.mark.parametrize("path", sorted(CASES.glob("*.txt")), ids=lambda path: path.stem)
def test_labelled_commands(path, judge):
    assert misjudged(path, judge) == {}


@pytest.mark.parametrize(
    "command",
    [
        "kubectl get pods -A",
        "docker compose ps",
        "aws ec2 describe-instances",
        "gh pr view 12",
        "gh api repos/acme/shop",
        "psql -c 'SELECT count(*) FROM users'",
        "redis-cli get a",
    ],
)
def test_looking_is_read_only(command, analyse_in_setting):
    assert analyse_in_setting(command).read_only


@pytest.mark.parametrize(
    "command",
    [
        "kubectl apply -f deploy",
        "docker run alpine ls",
        "gh pr merge 12",
        "gh api repos/acme/shop/issues -f title=x",
        "gh pr merge --help=false 12",
        "gh issue close 12 --comment list",
        "gh repo fork list",
        "psql -c 'SELECT pg_terminate_backend(7)'",
        "psql -c 'SELECT 1; INSERT INTO a VALUES (1)'",
        "psql -f unseen.sql",
        "sqlite3 app.db '.output notes.txt' 'SELECT 1'",
        "redis-cli set a b",
        "acme list",
        "pytest --dry-run",
    ],
)
def test_anything_else_is_not_read_only(command, analyse_in_setting):
    assert not analyse_in_setting(command).read_only


def test_statements_are_read_from_the_file_on_disk(setting):
    setting.write({"reset.sql": "\ufeffDROP TABLE users;\r\n", "report.sql": "SELECT 1;\n"})
    assert [match.rule for match in setting.judge("psql -f reset.sql")] == ["database.drop"]
    assert [match.rule for match in setting.judge("mysql shop < reset.sql")] == ["database.drop"]
    assert [match.rule for match in setting.judge("cat reset.sql | psql")] == ["database.drop"]
    assert setting.judge("psql -f report.sql") == []


@pytest.mark.parametrize(
    ("args", "pattern", "fits"),
    [
        ("--profile prod s3 rm x", "s3 rm", True),
        ("s3 cp rm x", "s3 rm", False),
        ("s3 cp rm x", "... rm", True),
        ("down -tv", "down -v", True),
        ("sync --delete=false", "sync --delete", False),
        ("scale --replicas 0", "scale --replicas=0", True),
        ("scale --replicas=10", "scale --replicas=0", False),
        ("release --snapshot", "release !--snapshot", False),
    ],
)
def test_patterns(args, pattern, fits):
    assert CommandLine(args.split()).fits(pattern) is fits


def test_no_program_is_declared_twice():
    names = [
        name for family in catalog.FAMILIES for program in family.PROGRAMS for name in program.names.split()
    ]
    assert sorted(name for name in set(names) if names.count(name) > 1) == []


@settings(max_examples=100, derandomize=True, deadline=None)
@given(text=st.text('abc;"`-/*$ \n()', max_size=30))
def test_a_string_neither_hides_nor_makes_a_statement(text, shared_setting):
    def rules(statements):
        return [match.rule for match in shared_setting.judge(f"psql <<'SQL'\n{statements}\nSQL")]

    assert rules(f"SELECT '{text}'; DROP TABLE users") == ["database.drop"]
    assert rules(f"SELECT '{text}; DROP TABLE users'") == []
