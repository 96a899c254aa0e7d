"""Programs that format, partition or destroy disks, volumes and snapshots."""

from sentinel_core.actions import marks
from sentinel_core.actions.effects import Destroy
from sentinel_core.actions.tracing.invocation import Invocation
from sentinel_core.actions.tracing.options import Options

# The options or words with which each program changes a disk.
_CHANGES = {
    "wipefs": "-a --all -o --offset",
    "sgdisk": "-Z -z -o -d -n -g -l --zap --zap-all --clear --delete --new --load-backup",
    "parted": "mklabel mktable rm mkpart resizepart",
    "badblocks": "-w",
    "hdparm": (
        "--security-erase --security-erase-enhanced --trim-sector-ranges --write-sector"
        " --sanitize-block-erase"
    ),
    "mdadm": "--zero-superblock --create -C --remove --fail --stop",
}
_LISTS = ("-l", "--list", "-d", "--dump", "-J", "--json", "-s", "-V", "--verify", "-F")
_DESTROYING_VERBS = {
    "zfs": "destroy rollback",
    "zpool": "destroy labelclear create remove",
    "btrfs": "delete del remove",
    "cryptsetup": "erase lukserase luksformat lukskillslot luksremovekey",
    "diskutil": (
        "erasedisk erasevolume zerodisk randomdisk secureerase partitiondisk reformat deletecontainer"
        " deletevolume"
    ),
    "nvme": "format sanitize delete-ns write-zeroes",
    "dmsetup": "remove remove_all wipe_table",
    "tmutil": "delete deletelocalsnapshots disable",
    "gpart": "destroy delete",
    "snapper": "delete rollback",
    "vssadmin": "delete",
    "wbadmin": "delete",
}
_WIPES_A_DISK = ("erasedisk", "zerodisk", "randomdisk", "partitiondisk")
_DESTROYS_VOLUMES = ("lvremove", "vgremove", "pvremove", "lvreduce", "vgreduce", "pvcreate")


def formats(call: Invocation) -> str:
    options = Options(call.args, "-t -L -b -U -O -E")
    rehearses = options.has("-n") and call.name.startswith(("mke2fs", "mkfs.ext"))
    if not rehearses and not options.has("--help", "-V", "--dry-run"):
        _destroy_devices(call, options)
    return marks.UNKNOWN


def partitions(call: Invocation) -> str:
    options = Options(call.args)
    if changes := _CHANGES.get(call.name, "").split():
        changing = options.has(*changes) or any(
            word in changes for line in options.operands for word in line.split()
        )
    else:
        changing = not options.has(*_LISTS)
    rehearses = options.has("--no-act", "--pretend", "--help") or (
        options.has("-n") and call.name in ("wipefs", "sfdisk")
    )
    if changing and not rehearses:
        _destroy_devices(call, options)
    call.changes_nothing = not changing
    return marks.UNKNOWN


def volumes(call: Invocation) -> str:
    options = Options(call.args, "-L -l --size --config")
    verb = "".join(options.operands[:1]) if call.name == "lvm" else call.name
    shrinks = verb == "lvresize" and options.value("-L", "-l", "--size").startswith("-")
    if (verb in _DESTROYS_VOLUMES or shrinks) and not options.has(
        "-t", "--test", "--help", "--longhelp", "-h", "--version"
    ):
        call.emit(Destroy("disk.volume", call.line))
    return marks.UNKNOWN


def by_verb(call: Invocation) -> str:
    options = Options(call.args, "--type -c -o")
    verbs = _DESTROYING_VERBS[call.name.rstrip("0123456789.-")].split()
    rehearses = options.has("--help", "--dry-run") or (options.has("-n") and call.name in ("zfs", "zpool"))
    given = [word.lower() for word in options.operands[:2] if word.lower() in verbs]
    if given and not rehearses:
        call.emit(Destroy("disk.wipe" if given[0] in _WIPES_A_DISK else "disk.volume", call.line))
    return marks.UNKNOWN


def _destroy_devices(call: Invocation, options: Options) -> None:
    for operand in options.operands:
        path = call.scope.path(operand)
        if (path.startswith("/dev/") and not path.startswith("/dev/shm/")) or not marks.known(path[:1]):
            call.emit(Destroy("disk.wipe", path))
