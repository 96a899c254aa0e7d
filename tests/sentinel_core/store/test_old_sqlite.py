"""Long-term Linux releases ship SQLite 3.26, some without JSON. A newer one would hide what they refuse."""

import ast
import re

import pytest

from sentinel_core.protections import CODE_ROOT

NEWER = {
    r"\bRETURNING\b": "DELETE FROM t RETURNING a",
    r"ON CONFLICT\s+DO UPDATE": "INSERT INTO t VALUES (1) ON CONFLICT DO UPDATE SET a = 1",
    r"ON CONFLICT.*ON CONFLICT": "INSERT INTO t VALUES (1) ON CONFLICT (a) DO NOTHING ON CONFLICT DO NOTHING",
    r"\bUPDATE \w+ SET [^;(]*\bFROM\b": "UPDATE t SET a = b FROM u",
    r"\bDROP COLUMN\b": "ALTER TABLE t DROP COLUMN a",
    r"\bSTRICT\b|\bGENERATED ALWAYS\b": "CREATE TABLE t (a INT) STRICT",
    r"\bMATERIALIZED\b": "WITH u AS MATERIALIZED (SELECT 1) SELECT * FROM u",
    r"\bNULLS (?:FIRST|LAST)\b": "SELECT a FROM t ORDER BY a NULLS LAST",
    r"\bFILTER\s*\(": "SELECT count(*) FILTER (WHERE a) FROM t",
    r"\b(?:RIGHT|FULL)(?: OUTER)? JOIN\b": "SELECT * FROM t FULL JOIN u",
    r"\bDISTINCT FROM\b": "SELECT a IS DISTINCT FROM b FROM t",
    r"\bVACUUM INTO\b|\bsqlite_schema\b": "SELECT name FROM sqlite_schema",
    r"\bjsonb?(?:_\w+)?\(|->": "SELECT value FROM json_each(a)",
    r"(?i)\b(?:iif|if|unixepoch|timediff|format|concat|concat_ws|string_agg|substring|unhex|octet_length"
    r"|sign|ceil|floor|ln|log|pow|sqrt|mod|exp|trunc)\(": "SELECT unixepoch()",
}
IS_SQL = re.compile(r"\b(?:SELECT|INSERT|REPLACE|UPDATE|DELETE|CREATE|ALTER|FROM|WHERE|ORDER|AND|VACUUM)\b")


def statements():
    for package in ("store", "unsaved"):
        for path in (CODE_ROOT / "sentinel_core" / package).glob("*.py"):
            for node in ast.walk(ast.parse(path.read_bytes())):
                if (
                    isinstance(node, ast.Constant)
                    and isinstance(node.value, str)
                    and IS_SQL.search(node.value)
                ):
                    yield f"{path.name}:{node.lineno}", node.value


@pytest.fixture(scope="module")
def all_sql():
    return list(statements())


@pytest.mark.parametrize(("feature", "example"), NEWER.items(), ids=NEWER.values())
def test_no_statement_needs_a_newer_sqlite(all_sql, feature, example):
    assert re.search(feature, example) and len(all_sql) > 100
    assert [place for place, sql in all_sql if re.search(feature, sql)] == []
