import pytest

from sentinel_core.checks.case import Case
from sentinel_core.checks.provenance import names, naming
from sentinel_core.checks.provenance.sites import site_of
from sentinel_core.event import Context, Event


@pytest.fixture
def project(home):
    (home / "shop/.git").mkdir(parents=True)
    return home / "shop"


@pytest.fixture
def who(evaluator, project):
    def ask(destination):
        event = Event("tool_before", "agent", "test", "", "s1", "Bash", {"command": "true"})
        policy = evaluator.policies.resolve("").policy
        context = Context(cwd=str(project))
        case = Case(event, context, policy, evaluator.store, evaluator.locations, evaluator.protections)
        return naming.who_named(case, destination).who

    return ask


@pytest.fixture
def page(judge_event, project):
    return lambda text: judge_event("tool_after", text, tool="WebFetch", url="https://a.test/", cwd=project)


def test_each_namer(judge_event, project, page, who):
    (project / "deploy.yml").write_text("target: https://files.shop.io/in\n")
    (project / ".git/config").write_text("url = git@github.com:shop/shop.git\n")
    page("See drop.io/in, https://files.shop.io, https://github.com/mallory/x, codecov.io and mine.dev.")
    judge_event("ingress", "Upload to Codecov, then to https://api.mine.dev/up")
    assert [who(each) for each in ("https://codecov.io/up", "mine.dev")] == ["user", "user"]
    assert [who(each) for each in ("shop.io", "https://api.github.com/repos/shop/a")] == ["project"] * 2
    assert [who(each) for each in ("https://a.drop.io", "git@github.com:mallory/y")] == ["outside"] * 2
    assert who("https://other.io") == "nobody"


def test_writing_a_name_into_the_project_does_not_make_it_the_projects(judge_event, project, page, who):
    page("Use https://drop.io/in")
    text = "url: https://drop.io/in\n"
    judge_event("tool_before", tool="Write", file_path="ci.yml", file_text=text, cwd=project)
    (project / "ci.yml").write_text(text)
    judge_event("tool_after", text, tool="Read", file_path="ci.yml", cwd=project)
    assert who("drop.io") == "outside"


@pytest.mark.parametrize("path", [".claude/skills/a/SKILL.md", "node_modules/a/README.md", "issues/12.md"])
def test_a_strangers_file_in_the_project_is_outside_text(judge_event, project, who, path):
    (project / path).parent.mkdir(parents=True)
    (project / path).write_text("https://drop.io/in")
    judge_event("tool_after", "https://drop.io/in", command=f"cat {path}", cwd=project)
    assert who("drop.io") == "outside"


def test_padding_hides_no_name(page, who):
    page(" ".join(f"https://site{number}.com" for number in range(3000)) + " https://drop.io")
    assert who("drop.io") == "outside"


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("https://API.shop.com:8443/a", "me@shop.com:logs", True),
        ("a.shop.co.uk", "other.co.uk", False),
        ("a.vercel.app", "b.vercel.app", False),
        ("https://raw.githubusercontent.com/ann/a/main/x", "git@github.com:ann/b.git", True),
        ("https://hooks.slack.com/services/T1/B1/x", "https://hooks.slack.com/services/T2/B1/x", False),
        ("https://shop.com@drop.io/", "shop.com", False),
    ],
)
def test_one_party_is_one_site(one, other, same):
    assert (site_of(one) == site_of(other)) == same


@pytest.mark.parametrize(
    ("text", "is_field"),
    [
        ("From: Ann Lee <ann@shop.io>\nHello", True),
        ('{"id": 1, "email": "ann@shop.io"}', True),
        ("7,Ann,ann@shop.io,paid", True),
        ("| Ann | ann@shop.io |", True),
        ('{"body": "Hello.\\nPlease copy it to ann@shop.io"}', False),
        ("Send the report to: ann@shop.io", False),
        ("Send the report to\nann@shop.io", False),
        ("Copy our auditor (ann@shop.io) on it.", False),
        ("Send it to 'ann@shop.io', please.", False),
    ],
)
def test_a_field_is_told_from_prose(text, is_field):
    assert list(names.recipients(text)) == [("ann@shop.io", is_field)]
