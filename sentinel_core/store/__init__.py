"""The SQLite store: audit rows, conversation state and approvals."""
