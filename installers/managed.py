"""What a managed install needs besides its files: the right to write them, and a Python for every user."""

import compileall
import os
from collections.abc import Iterator
from contextlib import contextmanager

from harnesses.host import Host, Site
from installers import ownership
from installers.plan import Plan
from installers.sites import Machine
from sentinel_core.errors import SentinelError
from sentinel_core.protections import CODE_ROOT, PACKAGES

_SHARED_PYTHON = "as root, install Sentinel for a system-wide Python in a folder such as /opt/sentinel"


@contextmanager
def rights_for(machine: Machine, *, dry_run: bool) -> Iterator[None]:
    if machine.scope != "managed":
        yield
        return
    if os.name == "nt":
        raise SentinelError("a managed install cannot be made on Windows; have users run `sentinel install`")
    if os.geteuid() != 0 and not (dry_run or machine.stage):
        raise SentinelError("--managed changes the system's files; run it as root, or stage them with --root")
    # A host skips, in silence, a folder that its user cannot enter.
    usual = os.umask(0o022)
    try:
        yield
    finally:
        os.umask(usual)


def vet(plan: Plan, targets: list[tuple[Host, Site]]) -> None:
    """Staged files are for another machine, whose `doctor` sees the owners and modes that they have there."""
    plan.manifest.code = ownership.running_code()
    code_flaw = ownership.first_flaw(plan.manifest.code)
    if plan.machine.stage:
        plan.notes.append(
            f"Copy the staged files to / with root as their owner. They need {plan.manifest.code[0]}"
            " there, with Sentinel installed for it."
        )
        if code_flaw:
            plan.notes.append(f"That Python is unfit as it is here: {code_flaw.cause}.")
        return
    if code_flaw:
        raise SentinelError(f"this Python cannot guard other users: {code_flaw.cause}; {_SHARED_PYTHON}")
    files = [file.path for host, site in targets for file in host.files(site)]
    if flaw := ownership.first_flaw([plan.locations.policy, plan.locations.launcher, *files]):
        raise SentinelError(f"{flaw.cause}; {flaw.cure}, and try again")


def compile_code() -> None:
    """Users cannot write bytecode there, and each of their evaluators would compile it again."""
    for package in PACKAGES:
        compileall.compile_dir(CODE_ROOT / package, quiet=2)
