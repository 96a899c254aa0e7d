"""Recognises secrets, and keeps them out of everything that is stored, shown or sent."""

# The kinds of learned value. All are scrubbed. On its way out a credential is blocked, and one that was
# sighted in an ordinary file, where it may be a test's, is held.
CREDENTIAL = "credential"
SIGHTED = "sighted"
PRIVATE = "private"
# A credential of a secret file or of the environment is also masked in results.
KNOWN = "known value"
# Values of secret files that the project has committed, and that are therefore no secrets.
PUBLIC = "public value"

REDACTED = "[redacted]"
