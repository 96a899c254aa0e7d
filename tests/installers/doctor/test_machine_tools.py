import os
import sqlite3

import pytest

from installers.doctor import machine_tools


def contents(store):
    with store.transaction() as connection:
        return list(connection.iterdump())


def test_the_store_is_tried_and_left_as_it_was(store):
    before = contents(store)
    assert machine_tools.check_store(store).state == "ok"
    assert contents(store) == before


@pytest.mark.parametrize("table", ["events", "conversations", "digests", "taints", "hosts"])
def test_a_store_that_can_be_read_but_not_written_is_a_fault(store, table):
    store.query(f"CREATE TRIGGER no BEFORE INSERT ON {table} BEGIN SELECT RAISE(FAIL, 'refused'); END")
    found = machine_tools.check_store(store)
    assert (found.state, found.detail.endswith("refused")) == ("fault", True)


def test_too_old_a_sqlite_is_a_fault(store, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 22, 0))
    assert machine_tools.check_store(store).state == "fault"


def test_the_real_git_answers(locations):
    assert machine_tools.check_git(locations).state == "ok"


@pytest.mark.skipif(os.name == "nt", reason="The stand-in is a shell script.")
@pytest.mark.parametrize(
    ("script", "cause"), [(None, "not found"), ("exit 1", "failed"), ("", "did not list")]
)
def test_a_git_that_does_not_is_told(locations, tmp_path, monkeypatch, script, cause):
    monkeypatch.setenv("PATH", str(tmp_path))
    if script is not None:
        (tmp_path / "git").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "git").chmod(0o755)
    found = machine_tools.check_git(locations)
    assert (found.state, cause in found.detail) == ("note", True)
