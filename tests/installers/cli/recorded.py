"""Fills the store with audit rows."""

import json
import os
import time

from sentinel_core.store import audit

HOSTILE = "<script>alert(1)</script>[bold]\x1b[2J\u202e"


def record(store, decision="REVIEW", *, age=0, **fields):
    row = audit.Record(
        **{
            "id": os.urandom(16).hex(),
            "time": time.time() - age,
            "harness": "alpha",
            "stage": "tool_before",
            "tool_name": "shell",
            "session_ref": "ab" * 32,
            "decision": decision,
            "enforced": False,
            "reason_codes": () if decision == "DEFER" else ("some_code",),
            "rules": (),
            "backend": "local",
            "probabilities": {},
            "duration_ms": 1.0,
            "content_sha256": "c",
            "action_sha256": "a",
            "taints": False,
            "message": "",
            "details": "",
            "pending": decision != "DEFER",
        }
        | fields
    )
    with store.transaction() as connection:
        audit.insert(connection, row)
    return row.id


def json_lines(done):
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def snapshot(folder):
    return {path: (path.stat().st_mtime_ns, path.stat().st_size) for path in (folder, *folder.rglob("*"))}
