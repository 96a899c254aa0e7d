"""Follows a POSIX shell command line without running it."""
