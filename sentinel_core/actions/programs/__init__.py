"""What local programs do."""

PROGRAMS: dict[str, str] = {}
