"""The database's tables, as the steps that lead from an empty file to today's format.

`PRAGMA user_version` counts the steps taken. A step that has been released is never changed: add another.
"""

_FORMAT_1 = """
CREATE TABLE events (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL,
    time REAL NOT NULL,
    harness TEXT NOT NULL,
    stage TEXT NOT NULL,
    tool_name TEXT NOT NULL,
    session_ref TEXT NOT NULL,
    decision TEXT NOT NULL,
    enforced INTEGER NOT NULL,
    reason_codes TEXT NOT NULL,   -- JSON list; empty unless something was found
    rules TEXT NOT NULL,          -- JSON list
    backend TEXT NOT NULL,
    probabilities TEXT NOT NULL,  -- JSON object
    duration_ms REAL NOT NULL,
    content_sha256 TEXT NOT NULL, -- keyed
    action_sha256 TEXT NOT NULL,  -- keyed
    taints INTEGER NOT NULL,
    message TEXT NOT NULL,        -- fixed text
    details TEXT NOT NULL,        -- only with log_details
    pending INTEGER NOT NULL      -- 1 while in the outbox
);
CREATE INDEX events_pending ON events (seq) WHERE pending;
CREATE TABLE hosts (harness TEXT PRIMARY KEY, last_call REAL NOT NULL) WITHOUT ROWID;
CREATE TABLE conversations (
    ref TEXT PRIMARY KEY,
    harness TEXT NOT NULL,
    last_seen REAL NOT NULL,
    taint TEXT NOT NULL DEFAULT '',      -- the reason code, while tainted
    tainted_by TEXT NOT NULL DEFAULT ''  -- the id of that event
) WITHOUT ROWID;
-- Redacted text, such as the goal, which expires within a day.
CREATE TABLE notes (
    ref TEXT NOT NULL, name TEXT NOT NULL, value TEXT NOT NULL, time REAL NOT NULL,
    PRIMARY KEY (ref, name)
) WITHOUT ROWID;
-- Keyed hashes of what a conversation has met: secrets, suspect URLs, files that it made.
CREATE TABLE marks (
    ref TEXT NOT NULL, kind TEXT NOT NULL, digest BLOB NOT NULL, label TEXT NOT NULL,
    PRIMARY KEY (ref, kind, digest)
) WITHOUT ROWID;
CREATE TABLE approvals (
    id TEXT PRIMARY KEY,
    ref TEXT NOT NULL,
    harness TEXT NOT NULL,
    stage TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    action TEXT NOT NULL,
    reason TEXT NOT NULL,
    stakes TEXT NOT NULL,
    time REAL NOT NULL,
    approved_at REAL
);
CREATE INDEX approvals_action ON approvals (ref, fingerprint);
-- Only with log_states: what was sent to the judge.
CREATE TABLE judge_states (event_id TEXT NOT NULL, time REAL NOT NULL, body TEXT NOT NULL);
CREATE TABLE judge_budget (day TEXT PRIMARY KEY, requests INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE meta (name TEXT PRIMARY KEY, value NOT NULL) WITHOUT ROWID;
"""


_FORMAT_2 = """
ALTER TABLE marks RENAME TO digests;

-- Calls that were proposed and are not yet known to have run.
CREATE TABLE proposals (
    event_id TEXT NOT NULL,
    ref TEXT NOT NULL,
    call_key BLOB NOT NULL,   -- keyed, of the host's call id; empty if it sends none
    input_key BLOB NOT NULL,  -- keyed, of the tool and its input
    time REAL NOT NULL,
    body TEXT NOT NULL        -- JSON
);
CREATE INDEX proposals_ref ON proposals (ref);
"""

STEPS = (_FORMAT_1, _FORMAT_2)
VERSION = len(STEPS)
