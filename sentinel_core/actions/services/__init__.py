"""What programs do to databases, containers, clouds and other services."""

# "module:function" of each handler, with the programs that it reads.
PROGRAMS: dict[str, str] = {}

# "module:function" of what the rest of the analyser calls.
ENTRIES: dict[str, str] = {}
