"""Errors that a person can act on."""


class SentinelError(Exception):
    """Its text is one line that names the cause and the cure."""


class InvalidInput(SentinelError):
    """An event or payload that cannot be read. The text never quotes the input."""


class InputTooLarge(InvalidInput):
    """Input past a limit of size or nesting."""


class PolicyError(SentinelError):
    """A policy file that is missing or wrong."""


class CredentialError(SentinelError):
    """A private file that cannot be used. The text never quotes it."""


class StoreError(SentinelError):
    """The audit database cannot be read or written."""


class DiskFull(StoreError):
    """There is no room to write to the audit database."""
