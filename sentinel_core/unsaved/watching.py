"""Has Linux say which paths have changed, so that a sweep need not look at the others.

The kernel queues an event before the change returns to its maker, so none is still on its way when a hook
asks. The notifications of macOS and Windows give no such promise.
"""

import errno
import os
import re
import sys
from contextlib import suppress

from sentinel_core.support.files import Stamp, stamp_of, start_of
from sentinel_core.support.paths import is_within

# Elsewhere, as on a network share or a container's view of its host, another kernel changes files too.
_LOCAL = frozenset(("ext2", "ext3", "ext4", "xfs", "btrfs", "zfs", "f2fs", "bcachefs", "tmpfs", "overlay"))
_MOST_POLLED = 50


class Watch:
    def __init__(self, root: str) -> None:
        """Raises `OSError` where changes cannot be watched."""
        if sys.platform != "linux" or not _is_local(root):
            raise OSError(errno.ENOTSUP, "Changes cannot be watched here")
        from inotify_simple import INotify, flags

        self._root = root
        self._inotify = INotify(nonblocking=True)
        self._flags = flags
        self._mask = flags.MODIFY | flags.ATTRIB | flags.CLOSE_WRITE | flags.CREATE | flags.DELETE
        self._mask |= flags.MOVED_FROM | flags.MOVED_TO | flags.DELETE_SELF | flags.MOVE_SELF
        self._mask |= flags.ONLYDIR | flags.DONT_FOLLOW | flags.EXCL_UNLINK
        self._folders: dict[int, str] = {}
        self._numbers: dict[str, int] = {}
        self._root_inode = 0
        # Half is left to the user's editors and build tools.
        self._most = int(start_of("/proc/sys/fs/inotify/max_user_watches", 20) or 0) // 2
        # A folder could not be watched, so the events are not the whole story.
        self.failed = False
        self._polled: dict[str, Stamp | None] = {}

    def add(self, folder: str) -> None:
        """Before listing it, so that nothing falls between the two."""
        try:
            number = self._inotify.add_watch(folder, self._mask)
            if folder == self._root:
                self._root_inode = os.stat(folder).st_ino
        except OSError as error:
            self.failed |= error.errno in (errno.ENOSPC, errno.ENOMEM)
            return
        self._forget(number)  # A folder that was moved keeps its number.
        self._folders[number], self._numbers[folder] = folder, number
        self.failed |= len(self._folders) > self._most

    def poll(self, path: str) -> None:
        """A file can change without an event here: through a second name, or while it is mapped."""
        if len(self._polled) < _MOST_POLLED:
            self._polled.setdefault(path, None)

    def highest_unwatched(self, path: str) -> str:
        """The path, or the folder above it from which a sweep has to start in order to watch it."""
        while len(path) > len(self._root) and (parent := path.rpartition("/")[0]) not in self._numbers:
            path = parent
        return path

    def changed(self) -> set[str]:
        """Since the last time. A folder stands for all that is in it."""
        paths = set()
        for number, mask, _, name in self._inotify.read(timeout=0):
            folder = self._folders.get(number)
            if mask & self._flags.Q_OVERFLOW:
                paths.add(self._root)
            elif folder and name == ".git":
                # Only its coming and going matters.
                paths.update(() if mask & self._flags.ATTRIB else [folder])
            elif folder:
                paths.add(f"{folder}/{name}" if name else folder)
            if mask & self._flags.IGNORED:
                self._forget(number)
        # A folder above the project may have been moved, or the project made anew.
        if stamp_of(self._root, follow_links=False)[:1] != (self._root_inode,):
            self._root_inode = 0
            paths.add(self._root)
        for path, known in list(self._polled.items()):
            if (present := stamp_of(path, follow_links=False)) != known:
                paths.add(path)
                self._polled[path] = present
            if not present:
                del self._polled[path]
        return paths

    def close(self) -> None:
        with suppress(OSError):
            self._inotify.close()

    def _forget(self, number: int) -> None:
        folder = self._folders.pop(number, "")
        if self._numbers.get(folder) == number:
            del self._numbers[folder]


def _is_local(root: str) -> bool:
    """The file system that holds the folder, and each that is mounted inside it."""
    kinds = {}
    for line in start_of("/proc/self/mounts", 2**22).splitlines():
        _, point, kind, *_ = line.split(" ")
        kinds[re.sub(r"\\([0-7]{3})", lambda code: chr(int(code[1], 8)), point)] = kind
    holder = max((point for point in kinds if is_within(root, point)), key=len, default="")
    inside = (kind for point, kind in kinds.items() if is_within(point, root))
    return _LOCAL.issuperset([kinds.get(holder, ""), *inside])
