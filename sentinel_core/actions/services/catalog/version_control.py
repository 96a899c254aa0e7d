"""Version control other than git. Their working copies are not inspected, so discarding is always held."""

from sentinel_core.actions.services.program import Program

PROGRAMS = (
    Program(
        "hg sl",
        "service.destructive-verb",
        by_verb=False,
        harmless="-n, purge -p|--print",
        destroys="purge|clean|strip, revert -a|--all, update|up|checkout -C|--clean, push -f|--force",
    ),
    Program(
        "svn",
        "service.destructive-verb",
        by_verb=False,
        destroys="delete|del|rm|remove *://*, revert -R|--recursive",
    ),
    Program("p4", "service.destructive-verb", by_verb=False, destroys="obliterate -y, clean"),
)
