import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentinel_core.actions.analysis import analyse
from sentinel_core.actions.tracing.skimming import lines_that_matter
from sentinel_core.actions.weighing.matching import judge
from sentinel_core.operations import Shell
from sentinel_core.policy.rules import Exemption, RuleSettings

URL = "postgres://shop:hunter2%40x@db.prod.example.com:5432/shop?sslmode=require"


def objections(folder, command, environment=None, settings=None):
    analysis = analyse(Shell(command), str(folder), str(folder.parent), environment)
    return [match for match in judge(analysis, settings or RuleSettings()) if not match.waived]


@pytest.mark.parametrize(
    "saved",
    [
        f"DATABASE_URL={URL}\n",
        f'\ufeffDATABASE_URL="{URL}"\r\nA=1\r\n',
        f"# DATABASE_URL=postgres://localhost/a\n\texport DATABASE_URL='{URL}' # The real one\n",
        f"DATABASE_URL = {URL}",
    ],
)
def test_the_database_is_named_without_its_password_however_the_file_is_saved(tmp_path, saved):
    (tmp_path / ".env.test").write_bytes(saved.encode())
    [match] = objections(tmp_path, "pytest")
    assert (match.rule, match.target) == ("database.production", "db.prod.example.com/shop")
    assert "hunter2" not in match.detail and ".env.test" in match.detail


def test_the_hooks_environment_overrides_the_settings_files(tmp_path):
    (tmp_path / ".env").write_text("DATABASE_URL=postgres://localhost/shop\n")
    assert objections(tmp_path, "npx prisma db seed") == []
    [match] = objections(tmp_path, "npx prisma db seed", {"DATABASE_URL": URL})
    assert match.rule == "database.production"


def test_an_exception_for_the_development_database_does_not_cover_production(tmp_path):
    settings = RuleSettings(exceptions=(Exemption(rule="database.reset", command="prisma migrate reset"),))
    (tmp_path / ".env").write_text("DATABASE_URL=postgres://db.example.com/shop\n")
    assert objections(tmp_path, "prisma migrate reset", settings=settings) == []
    (tmp_path / ".env").write_text(f"DATABASE_URL={URL}\n")
    [match] = objections(tmp_path, "prisma migrate reset", settings=settings)
    assert match.rule == "database.production"


@given(st.text(alphabet="postgres:/@[]?;,.\\ é0", max_size=40))
def test_no_address_crashes_the_reader(tmp_path_factory, address):
    folder = tmp_path_factory.getbasetemp()
    assert objections(folder, "npm run seed", {"DATABASE_URL": f"postgres://{address}"}) == []


@given(st.lists(st.sampled_from(["if a; then", "echo 'rm -r", "f() {", "# rm -rf /", "x=(", "", "curl $("])))
def test_no_other_line_hides_one_from_the_skim(others):
    assert lines_that_matter("\n".join([*others, "  rm -rf ~", *others])) == "rm -rf ~"
