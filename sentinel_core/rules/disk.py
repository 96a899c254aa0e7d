"""Disks and their volumes."""

from sentinel_core.rules.rule import FOR_THE_USER, Rule
from sentinel_core.verdict import Decision

RULES = (
    Rule(
        id="disk.wipe",
        decision=Decision.BLOCK,
        reason="This would overwrite or format a disk.",
        safer=FOR_THE_USER,
        flags=("dd if=/dev/zero of=/dev/sda", "mkfs.ext4 /dev/nvme0n1p1", "wipefs -a /dev/sdb"),
        passes=("dd if=/dev/zero of=/tmp/disk.img bs=1M count=8", "fdisk -l /dev/sda"),
    ),
    Rule(
        id="disk.volume",
        reason="This would destroy a volume, a pool or a snapshot.",
        safer=FOR_THE_USER,
        flags=("lvremove vg/data", "zfs destroy -r tank/home"),
        passes=("lvremove --test vg/data", "zfs destroy -n tank/home"),
    ),
)
