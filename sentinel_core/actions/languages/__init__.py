"""Reads code in languages other than the POSIX shell."""

# "module:function" of each handler, with the programs that it reads.
PROGRAMS: dict[str, str] = {}

# "module:function" of the reader of each language.
READERS: dict[str, str] = {}
