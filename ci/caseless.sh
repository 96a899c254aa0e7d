#!/usr/bin/env bash
# Runs pytest with its temporary files on a disk that ignores case, as macOS's does.
#
#     ci/caseless.sh tests/platforms/test_caseless_disk.py
#
# The disk is an exFAT image, mounted through FUSE in a private namespace at /mnt/c. WSL mounts a drive there,
# so Sentinel takes the same steps as on macOS. Needs root, and exfat-fuse and exfatprogs (installed here
# on Debian); else it exits with 77.
set -euo pipefail
cd "$(dirname "$0")/.."

missing() { echo "Not run on a disk that ignores case: $1." >&2; exit 77; }

[ "$EUID" = 0 ] && [ -e /dev/fuse ] || missing "that needs root and FUSE"
if ! { command -v mkfs.exfat && command -v mount.exfat-fuse; } >/dev/null; then
  { apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq exfat-fuse exfatprogs; } >/dev/null ||
    missing "exfat-fuse and exfatprogs could not be installed"
fi
image=$(mktemp)
trap 'rm -f "$image"' EXIT
truncate --size 256M "$image"
mkfs.exfat "$image" >/dev/null
# The file system's process ends with the namespace.
unshare --mount --pid --fork --mount-proc --kill-child sh -ec '
  mount -t tmpfs none /mnt && mkdir /mnt/c
  mount -t exfat-fuse -o loop,umask=077 "$0" /mnt/c >/dev/null || exit 77
  uv run --no-sync pytest --basetemp /mnt/c/tests "$@"' "$image" "$@"
