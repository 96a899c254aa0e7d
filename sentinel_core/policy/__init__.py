"""The policy: its schema, and reading and editing its file."""
