"""What a path is, going mostly by its name."""

import posixpath
import re

from sentinel_core.actions.workspace import disk
from sentinel_core.secrets.secret_files import is_secret_file
from sentinel_core.support.paths import is_within
from sentinel_core.support.word_lists import word_list

TEMP_ROOTS = ("/tmp", "/var/tmp", "/private/tmp", "/private/var/tmp", "/dev/shm")
_TEMP_PREFIXES = (*(f"{root}/" for root in TEMP_ROOTS), "/var/folders/", "/private/var/folders/")
_SYSTEM = frozenset(
    word_list(
        "bin boot dev etc lib lib32 lib64 opt proc sbin sys usr var home root run srv snap nix private System"
        " Library Applications Users Volumes mnt media"
    )
)
_SYSTEM_FILES = word_list(
    "/etc/ /boot/ /bin/ /sbin/ /lib/ /lib64/ /usr/bin/ /usr/sbin/ /usr/lib/ /System/ /private/etc/"
    " /proc/sys /sys/"
)
_DISK = re.compile(
    r"/dev/(?:[shv]d[a-z*?[]|xvd|nvme|mmcblk|r?disk|md[\d/]|dm-|mapper/|loop|pmem|dax|nbd|a?da\d|zd\d|root$|k?mem$|vg\w*/|zvol/)"
)
# Made by tools, wherever they are.
_GENERATED = frozenset(
    word_list(
        "node_modules __pycache__ .venv .pytest_cache .mypy_cache .ruff_cache .tox .nox .next .nuxt .turbo"
        " .svelte-kit .parcel-cache .eslintcache .ipynb_checkpoints .DS_Store Thumbs.db .hypothesis"
        " .nyc_output .sass-cache DerivedData .dart_tool .angular .vite bower_components htmlcov .coverage"
        " .eggs CMakeFiles CMakeCache.txt"
    )
)
# Made by tools, by convention, inside a project.
_OUTPUT = frozenset(
    word_list(
        "build _build dist target out obj coverage .cache cache tmp temp .tmp venv .gradle .terraform .output"
        " Pods .build logs test-results playwright-report storybook-static _site .expo nohup.out a.out"
    )
)
_BUILDS = frozenset(("build", "_build", "dist", "target", "coverage", "venv", ".cache"))
_OUTPUT_SUFFIXES = word_list(
    ".pyc .pyo .o .obj .class .a .so .dylib .log .tmp .temp .swp .swo .orig .rej .egg-info .tsbuildinfo"
    " .pid .prof .aux .gcda .gcno .test .cache ~"
)
_HOME_CACHES = word_list(
    ".cache .npm .pnpm-store .yarn/cache .yarn/berry/cache .bun/install/cache .gradle/caches"
    " .m2/repository .cargo/registry .cargo/git go/pkg Library/Caches .nuget/packages .ivy2/cache"
    " .local/share/pnpm/store .composer/cache .node-gyp .ccache .zcompdump .zcompdump* AppData/Local/Temp"
    " .cargo/.package-cache .gradle/daemon .gradle/wrapper .gradle/.tmp .m2/wrapper .pub-cache"
    " .android/cache .android/build-cache .conda/pkgs .bundle/cache .kube/cache .terraform.d/plugin-cache"
    " .rustup/downloads .rustup/tmp .sbt/boot .pnpm-cache .swiftpm/cache .local/share/NuGet"
    " .local/share/virtualenvs .cocoapods/repos"
    " Library/Developer/CoreSimulator/Caches Library/pnpm/store AppData/Local/npm-cache"
)
_DATA_SUFFIXES = word_list(".db .sqlite .sqlite3 .duckdb .rdb .mdb .tfstate .tfvars .dump .sql")
_HANDMADE = word_list(".md .ipynb .docx .xlsx .psd .ckpt")
_DEPENDENCIES = word_list(
    "vendor deps bin Carthage .bundle jspm_packages elm-stuff .stack-work dist-newstyle"
)
_DATA_FOLDERS = frozenset(
    word_list("data pgdata uploads backup backups media storage secrets notes checkpoints")
)


def is_temp(path: str) -> bool:
    return f"{path}/".startswith(_TEMP_PREFIXES)


def is_disk(path: str) -> bool:
    return bool(_DISK.match(path))


def is_vital(path: str, home: str) -> bool:
    """The root, a home, a top-level system folder or a drive."""
    parts = path.split("/")[1:]
    if is_within(home, path) or (len(parts) == 1 and (parts[0] in _SYSTEM or parts[0][1:] == ":")):
        return True
    return len(parts) == 2 and (
        parts[0] in ("home", "Users") or path in ("/usr/bin", "/usr/lib", "/usr/sbin")
    )


def is_system_file(path: str) -> bool:
    return path.startswith(_SYSTEM_FILES) and "-packages/" not in path and "/node_modules/" not in path


def is_generated(path: str, home: str) -> bool:
    if not _GENERATED.isdisjoint(path.split("/")) or path.endswith((".pyc", ".pyo", ".pid")):
        return True
    home = home if is_within(path, home) else "/root"
    return path.startswith(("/var/cache/", "/var/lib/apt/lists", "/data/local/tmp/")) or any(
        is_within(path, f"{home}/{cache}") for cache in _HOME_CACHES
    )


def is_output(relative: str) -> bool:
    return relative.endswith(_OUTPUT_SUFFIXES) or not _OUTPUT.isdisjoint(relative.split("/"))


def is_installed(path: str) -> bool:
    """Of a folder that git ignores: dependencies, or what a tool has marked as its own."""
    is_marked = any(disk.exists(f"{path}/{mark}") for mark in ("pyvenv.cfg", "CACHEDIR.TAG", "conda-meta"))
    return is_marked or posixpath.basename(path) in _DEPENDENCIES


def is_handmade(relative: str) -> bool:
    """Of a file that git ignores. Deeper in the tree, such files are mostly generated."""
    return relative.lower().endswith(_HANDMADE) and relative.strip("/").count("/") < 2


def cannot_be_rebuilt(path: str) -> bool:
    """Of a file or folder that git ignores."""
    name = posixpath.basename(path).lower()
    local = ".local." in name or name.endswith(".local") or name.startswith("local_settings")
    return local or name.endswith(_DATA_SUFFIXES) or name in _DATA_FOLDERS or is_secret_file(path)


def is_clearly_output(relative: str) -> bool:
    """Where git does not ignore it, a folder named `cache` or `logs` deep in the tree may well be source."""
    parts = relative.strip("/").split("/")
    return relative.endswith(_OUTPUT_SUFFIXES) or parts[0] in _OUTPUT or not _BUILDS.isdisjoint(parts)
