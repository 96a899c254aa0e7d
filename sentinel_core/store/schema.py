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

ALTER TABLE events ADD COLUMN outcome TEXT NOT NULL DEFAULT '';
-- The host's own ids, only with a finding.
ALTER TABLE events ADD COLUMN session_id TEXT NOT NULL DEFAULT '';
ALTER TABLE events ADD COLUMN call_id TEXT NOT NULL DEFAULT '';
CREATE INDEX events_findings ON events (id) WHERE reason_codes != '[]';

-- What a finding was about. Apart from the events, so that nothing that delivers those can send it.
CREATE TABLE stories (event_id TEXT PRIMARY KEY, project TEXT NOT NULL, body TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE taints (
    ref TEXT NOT NULL,
    event_id TEXT NOT NULL,
    time REAL NOT NULL,
    cause TEXT NOT NULL,       -- reason codes
    reached INTEGER NOT NULL,  -- 1 if the model read the text
    PRIMARY KEY (ref, event_id)
) WITHOUT ROWID;
INSERT INTO taints SELECT ref, tainted_by, last_seen, taint, 1 FROM conversations WHERE taint != '';
ALTER TABLE conversations RENAME TO with_taint;
CREATE TABLE conversations (
    ref TEXT PRIMARY KEY, harness TEXT NOT NULL, last_seen REAL NOT NULL
) WITHOUT ROWID;
INSERT INTO conversations SELECT ref, harness, last_seen FROM with_taint;
DROP TABLE with_taint;

-- Stakes are hashed differently now. These rows are matched by their fingerprint alone.
UPDATE approvals SET stakes = '*';
ALTER TABLE approvals ADD COLUMN machines TEXT NOT NULL DEFAULT '';
ALTER TABLE approvals ADD COLUMN asked INTEGER NOT NULL DEFAULT 0;

-- A yes that lasts for the conversation.
CREATE TABLE grants (
    event_id TEXT PRIMARY KEY,
    ref TEXT NOT NULL,
    time REAL NOT NULL,
    stakes TEXT NOT NULL  -- keyed hashes
) WITHOUT ROWID;
CREATE INDEX grants_ref ON grants (ref);

-- Of a finding made while telemetry was on: the policy file that named the endpoint.
ALTER TABLE events ADD COLUMN channel TEXT NOT NULL DEFAULT '';
CREATE TABLE telemetry (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    channel TEXT NOT NULL,
    time REAL NOT NULL,
    event_id TEXT NOT NULL,
    body TEXT NOT NULL,                     -- JSON
    refused_under TEXT NOT NULL DEFAULT ''  -- keyed, of the settings under which it was refused
);
CREATE INDEX telemetry_due ON telemetry (channel, refused_under);
CREATE TABLE telemetry_channels (
    channel TEXT PRIMARY KEY,
    sender_seen REAL NOT NULL DEFAULT 0,
    last_sent REAL,
    lost INTEGER NOT NULL DEFAULT 0,
    problem TEXT NOT NULL DEFAULT ''
) WITHOUT ROWID;
"""

STEPS = (_FORMAT_1, _FORMAT_2)
