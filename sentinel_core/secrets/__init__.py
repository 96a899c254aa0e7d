"""Recognises secrets, and keeps them out of everything that is stored, shown or sent."""

# The kinds of learned value. A credential is vetoed on its way out; any other is only scrubbed.
CREDENTIAL = "credential"
PRIVATE = "private"
