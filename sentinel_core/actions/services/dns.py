"""`nsupdate`, which takes its changes from its input or a file."""

import re

from sentinel_core.actions.effects import Destroy
from sentinel_core.actions.tracing.invocation import Invocation
from sentinel_core.actions.tracing.options import Options

_DELETION = re.compile(r"^[ \t]{0,40}(?:update )?del(?:ete)? .*", re.MULTILINE | re.IGNORECASE)


def nsupdate(call: Invocation) -> None:
    files = Options(call.args, "-k -y -t -u -r -p").operands
    script = call.scope.source_of(files[0]) if files else call.stdin
    if found := _DELETION.search(script or ""):
        call.emit(Destroy("service.delete", f"nsupdate: {found[0].strip()}"))
