"""What each program does, as data: one module for each family of programs."""

from sentinel_core.actions.services.catalog import (
    clouds,
    clusters,
    data_stores,
    hosting,
    infrastructure,
    local,
    migrations,
    packages,
    secret_managers,
    storage,
    version_control,
)
from sentinel_core.actions.services.program import Program

FAMILIES = (
    clouds,
    clusters,
    data_stores,
    hosting,
    infrastructure,
    local,
    migrations,
    packages,
    secret_managers,
    storage,
    version_control,
)
_BY_NAME: dict[str, Program] = {
    name: program for family in FAMILIES for program in family.PROGRAMS for name in program.names.split()
}


def find(name: str) -> Program | None:
    """`kafka-topics.sh` is `kafka-topics`, and `wrangler@3` is `wrangler`."""
    return _BY_NAME.get(name) or _BY_NAME.get(name.partition("@")[0].removesuffix(".sh").removesuffix(".bat"))
