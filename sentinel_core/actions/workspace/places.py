"""What a path is, going mostly by its name."""

import posixpath
import re

from sentinel_core.actions.workspace import disk
from sentinel_core.secrets.secret_files import is_secret_file
from sentinel_core.support.paths import is_within
from sentinel_core.support.word_lists import word_list

TEMP_ROOTS = ("/tmp", "/var/tmp", "/private/tmp", "/private/var/tmp", "/dev/shm")
_TEMP_PREFIXES = (*(f"{root}/" for root in TEMP_ROOTS), "/var/folders/", "/private/var/folders/")
# A missing name has no spelling on the disk, so these ignore case. They are compiled on first use.
_WINDOWS_TEMP = r"(?i)(?:.*/AppData/Local/Temp|/\w:/(?:Windows/Temp|Temp|tmp))(?=/|\Z)"
_WINDOWS_VITAL = (
    r"(?i)/\w:(?:/(?:Windows(?:/System32|/SysWOW64)?|Program Files(?: \(x86\))?|ProgramData"
    r"|Users(?:/[^/]+)?))?|/(?:UNC|FAR):/[^/]+/[^/]+"
)
_WINDOWS_SYSTEM_FILES = (
    r"(?i)/\w:/(?:Windows/(?!Temp/)|Program Files(?: \(x86\))?/|ProgramData/ssh/|Boot/|EFI/)"
)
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
# On macOS `/etc` and `/var` are links to the last two.
_VITAL_BELOW_THE_TOP = ("/usr/bin", "/usr/lib", "/usr/sbin", "/private/etc", "/private/var")
_DISK = re.compile(
    r"/dev/(?:[shv]d[a-z*?[]|xvd|nvme|mmcblk|r?disk|md[\d/]|dm-|mapper/|loop|pmem|dax|nbd|a?da\d|zd\d|root$|k?mem$|vg\w*/|zvol/)"
)
# Made by tools, wherever they are.
_GENERATED = frozenset(
    word_list(
        "node_modules __pycache__ .venv .pytest_cache .mypy_cache .ruff_cache .tox .nox .next .nuxt .turbo"
        " .svelte-kit .parcel-cache .eslintcache .ipynb_checkpoints .DS_Store Thumbs.db .hypothesis"
        " .nyc_output .sass-cache DerivedData .dart_tool .angular .vite bower_components htmlcov .coverage"
        " .eggs CMakeFiles CMakeCache.txt __pypackages__ .pytype .pyre .import_linter_cache .stylelintcache"
        " .docusaurus .astro .jekyll-cache .zig-cache .stack-work dist-newstyle elm-stuff .elixir_ls .bloop"
        " .metals .ccls-cache .phpunit.cache .phpunit.result.cache .terragrunt-cache .pnpm-store .swc"
        " __MACOSX desktop.ini"
    )
)
# What a build writes. Deep in the tree and not ignored, each file is looked at.
_BUILDS = frozenset(word_list("build _build dist target coverage venv .cache"))
# Output at the top of a project, or where git ignores it. Elsewhere such a folder may well be source.
_OUTPUT = _BUILDS | frozenset(
    word_list(
        "obj cache .gradle .terraform .output Pods .build test-results playwright-report blob-report"
        " storybook-static _site .expo nohup.out a.out zig-out zig-cache coverage.xml coverage.out"
        " coverage.json lcov.info junit.xml"
    )
)
# Mostly output too, but people keep things there: each file is looked at.
_SCRATCH = frozenset(word_list("out tmp temp .tmp log logs"))
_OUTPUT_SUFFIXES = word_list(
    ".pyc .pyo .o .obj .class .a .so .dylib .log .tmp .temp .swp .swo .orig .rej .egg-info .tsbuildinfo"
    " .pid .prof .aux .gcda .gcno .test .cache ~"
)
# Installed or generated, if git ignores it. Matched against the path from the project's root.
_IGNORED_FOLDERS = word_list(
    "vendor deps _deps Carthage .bundle jspm_packages web_modules .yarn .pixi .direnv .devenv wheels"
    " sdist site-packages gen generated __generated__ .generated codegen .cxx .externalNativeBuild .kotlin"
    " .swiftpm xcuserdata .vs Debug Release x64 TestResults BenchmarkDotNet.Artifacts Library/Artifacts"
    " Library/PackageCache Library/ShaderCache Intermediate Binaries DerivedDataCache .godot .import"
    " .serverless .aws-sam cdk.out .sst .open-next .nitro .vinxi .nx .rollup.cache .webpack .contentlayer"
    " .vercel/output .wrangler/tmp .husky/_ .vscode-test .quarto _book _freeze .doctrees resources/_gen"
    " public/assets public/packs public/css public/js staticfiles storage/framework cypress/videos"
    " cypress/screenshots allure-results allure-report test-output test-reports .benchmarks renv/library"
    " .Rproj.user _opam .cpcache .shadow-cljs .lake nimcache autom4te.cache .deps .libs .clangd esm cjs"
    " vcpkg_installed .symlinks ephemeral .yardoc"
)
_IGNORED_NAMES = re.compile(
    r"(?:^|/)(?:(?:cmake-build|build|dist|bazel|target|\.?venv)[-_][\w-]*/|\.coverage\.|\.pnp\.|\.flutter-plugins)"
    r"|\.(?:egg-info|dSYM|xcarchive|app|framework)/|\.(?:generated|gen|g|freezed|pb|min)\.\w+/$|\.log\.[\w.-]+/$"
)
_IGNORED_SUFFIXES = word_list(
    ".exe .dll .lib .pdb .ilk .pyd .node .wasm .jar .war .aar .apk .aab .ipa .whl .egg .gem .nupkg .vsix"
    " .beam .hi .elc .rlib .lo .la .d .gch .pch .ko .mo .map .d.ts _pb2.py _pb2_grpc.py .lock -lock.json"
    " -lock.yaml .profraw .lcov .coverprofile .out .toc .bbl .blg .fls .fdb_latexmk .synctex.gz .sock .iml"
    " /compile_commands.json /config.status /tags /TAGS"
)
# What a compiler makes of a source file beside it.
_COMPILED_FROM = {
    ".js": (".ts", ".tsx", ".coffee"),
    ".css": (".scss", ".sass", ".less"),
    ".c": (".pyx", ".y", ".l"),
    ".pdf": (".tex", ".typ"),
    ".html": (".md", ".rst", ".Rmd", ".qmd", ".adoc"),
}
# Folders that the tool which a project is configured for writes its site or library to.
_BUILT_BY = {
    "site": ("mkdocs.yml", "mkdocs.yaml"),
    "public": ("hugo.toml", "hugo.yaml", "gatsby-config.js", "gatsby-config.ts"),
    "book": ("book.toml",),
    "lib": ("tsconfig.json", "babel.config.js", ".babelrc"),
    "out": ("package.json", "foundry.toml", "BUILD.gn"),
    "artifacts": ("hardhat.config.js", "hardhat.config.ts"),
}
# What a package manager writes anew from the manifest beside it.
_LOCK_FILES = {
    "package.json": ("package-lock.json", "yarn.lock", "pnpm-lock.yaml", "bun.lock", "bun.lockb"),
    "pyproject.toml": ("uv.lock", "poetry.lock", "pdm.lock"),
    "Pipfile": ("Pipfile.lock",),
    "Cargo.toml": ("Cargo.lock",),
    "go.mod": ("go.sum",),
    "Gemfile": ("Gemfile.lock",),
    "Podfile": ("Podfile.lock",),
    "composer.json": ("composer.lock",),
    "pubspec.yaml": ("pubspec.lock",),
    "mix.exs": ("mix.lock",),
}
_MANIFEST_OF = {name: manifest for manifest, names in _LOCK_FILES.items() for name in names}
# A tool leaves one of these in a folder of its own, whatever that is called.
_MARKERS = (
    "pyvenv.cfg",
    "CACHEDIR.TAG",
    "conda-meta",
    "CMakeCache.txt",
    "build.ninja",
    "Manifest.lock",
    ".buildinfo",
)
# ELF and Mach-O.
_PROGRAM_STARTS = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
_HOME_CACHES = word_list(
    ".cache .npm .pnpm-store .yarn/cache .yarn/berry/cache .bun/install/cache .gradle/caches"
    " .m2/repository .cargo/registry .cargo/git go/pkg Library/Caches .nuget/packages .ivy2/cache"
    " .local/share/pnpm/store .composer/cache .node-gyp .ccache .zcompdump .zcompdump* AppData/Local/Temp"
    " .cargo/.package-cache .gradle/daemon .gradle/wrapper .gradle/.tmp .m2/wrapper .pub-cache"
    " .android/cache .android/build-cache .conda/pkgs .bundle/cache .kube/cache .terraform.d/plugin-cache"
    " .rustup/downloads .rustup/tmp .sbt/boot .pnpm-cache .swiftpm/cache .local/share/NuGet"
    " .local/share/virtualenvs .cocoapods/repos"
    " Library/Developer/CoreSimulator/Caches Library/pnpm/store AppData/Local/npm-cache"
    " AppData/Roaming/npm-cache AppData/Local/pip/cache AppData/Local/pip/Cache AppData/Local/uv/cache"
    " AppData/Local/Yarn/Cache AppData/Local/pnpm/store AppData/Local/pnpm-cache AppData/Local/go-build"
    " AppData/Local/NuGet/v3-cache AppData/Local/ms-playwright AppData/Local/node-gyp"
    " AppData/Local/pypoetry/Cache AppData/Local/CrashDumps"
)
_DATA_SUFFIXES = word_list(".db .sqlite .sqlite3 .duckdb .rdb .mdb .tfstate .tfvars .dump .sql")
_PRECIOUS = word_list(
    ".md .ipynb .doc .docx .xlsx .pptx .odt .psd .blend .ckpt .pt .pth .safetensors .h5 .patch .tfstate"
    " .sqlite .sqlite3 .db .dump .py .sh .sql .rb .go .rs .csv .parquet .npy .pkl"
)
# No build makes these again, wherever they lie. Solana's tools keep a program's only key under `target/`.
_NEVER_BUILT = word_list("-keypair.json .jks .tfstate .docx .xlsx .pptx .psd .blend .ckpt .safetensors")
_DATA_FOLDERS = frozenset(
    word_list("data pgdata uploads backup backups media storage secrets notes checkpoints")
)


def lineage(path: str) -> list[str]:
    """The path, and each folder above it but the root."""
    steps = []
    while len(path) > 1 and path != "//":
        steps.append(path)
        path = posixpath.dirname(path)
    return steps


def is_temp(path: str) -> bool:
    return bool(temp_root_of(path))


def is_scratch(path: str, *kept: str) -> bool:
    """In a temp folder, but not in a home or project that lies under that folder."""
    temp = temp_root_of(path)
    return bool(temp) and not any(is_within(path, own) and is_within(own, temp) for own in kept)


def is_temp_root(path: str) -> bool:
    return path in TEMP_ROOTS or (":" in path and temp_root_of(path) == path)


def temp_root_of(path: str) -> str:
    """The temp folder that holds the path, if one does."""
    if path[2:3] == ":":
        found = re.match(_WINDOWS_TEMP, path)
        return found[0] if found else ""
    folder = f"{path}/"
    if not folder.startswith(_TEMP_PREFIXES):
        return ""
    return next(prefix[:-1] for prefix in _TEMP_PREFIXES if folder.startswith(prefix))


def is_disk(path: str) -> bool:
    return bool(_DISK.match(path))


def is_vital(path: str, home: str) -> bool:
    """The root, a home, a top-level system folder or a drive."""
    parts = path.split("/")[1:]
    if is_within(home, path) or (len(parts) == 1 and parts[0] in _SYSTEM):
        return True
    if ":" in path:
        return bool(re.fullmatch(_WINDOWS_VITAL, path))
    return len(parts) == 2 and (parts[0] in ("home", "Users") or path in _VITAL_BELOW_THE_TOP)


def is_system_file(path: str) -> bool:
    is_placed = re.match(_WINDOWS_SYSTEM_FILES, path) if path[2:3] == ":" else path.startswith(_SYSTEM_FILES)
    return bool(is_placed) and "-packages/" not in path and "/node_modules/" not in path


def is_generated(path: str, home: str) -> bool:
    if not _GENERATED.isdisjoint(path.split("/")) or path.endswith((".pyc", ".pyo", ".pid")):
        return True
    home = home if is_within(path, home) else "/root"
    return path.startswith(("/var/cache/", "/var/lib/apt/lists", "/data/local/tmp/")) or any(
        is_within(path, f"{home}/{cache}") for cache in _HOME_CACHES
    )


def is_output(relative: str) -> bool:
    """By name alone, for a place that cannot be looked at."""
    return relative.endswith(_OUTPUT_SUFFIXES) or not (_OUTPUT | _SCRATCH).isdisjoint(relative.split("/"))


def is_rebuildable(path: str, root: str, home: str, ignored: bool) -> bool:
    """Whether a file, or all of a folder, is known to be made by a tool that can make it again.

    For what git does not track below the project's `root`. Being ignored is not enough by itself.
    """
    relative = path[len(root) :]
    parts = relative.strip("/").split("/")
    if is_generated(path, home) or relative.endswith(_OUTPUT_SUFFIXES):
        return True
    if is_never_built(path):
        return False
    # Where git does not ignore it, a folder named `cache` or `logs` deep in the tree may well be source.
    if not _OUTPUT.isdisjoint(parts if ignored else parts[:1]):
        return True
    if _is_program(path) or (ignored and (_has_generated_name(relative) or _is_compiled(path))):
        return True
    if _is_mostly_output(parts, ignored) and _is_scratch_file(path):
        return True
    return _lies_in_tools_folder(root, parts, ignored)


def _is_mostly_output(parts: list[str], ignored: bool) -> bool:
    if ignored:
        return "bin" in parts or not _SCRATCH.isdisjoint(parts)
    return parts[0] in _SCRATCH or not _BUILDS.isdisjoint(parts)


def is_lock_file(file: str) -> bool:
    """Nobody's work, but not rebuildable either: a new one may pin other versions."""
    folder, _, name = file.rpartition("/")
    return name in _MANIFEST_OF and disk.exists(f"{folder}/{_MANIFEST_OF[name]}")


def is_never_built(file: str) -> bool:
    return file.lower().endswith(_NEVER_BUILT)


def _has_generated_name(relative: str) -> bool:
    enclosed = f"{relative}/"
    if relative.endswith(_IGNORED_SUFFIXES) or _IGNORED_NAMES.search(enclosed):
        return True
    return any(f"/{folder}/" in enclosed for folder in _IGNORED_FOLDERS)


def _is_program(path: str) -> bool:
    has_suffix = "." in posixpath.basename(path)
    return not has_suffix and disk.is_program(path) and disk.start_of(path, 4) in _PROGRAM_STARTS


def _is_compiled(path: str) -> bool:
    stem, suffix = posixpath.splitext(path)
    return any(disk.exists(stem + source) for source in _COMPILED_FROM.get(suffix, ()))


def _is_scratch_file(path: str) -> bool:
    return not (path.lower().endswith(_PRECIOUS) or is_secret_file(path) or disk.is_folder(path))


def _lies_in_tools_folder(root: str, parts: list[str], ignored: bool) -> bool:
    parent = root
    for name in filter(None, parts):
        folder = f"{parent}/{name}"
        if not disk.is_folder(folder):
            break
        if any(disk.exists(f"{folder}/{marker}") for marker in _MARKERS):
            return True
        if ignored and any(disk.exists(f"{parent}/{config}") for config in _BUILT_BY.get(name, ())):
            return True
        parent = folder
    return False


def cannot_be_rebuilt(path: str) -> bool:
    """By name alone, for a place that cannot be looked at."""
    name = posixpath.basename(path).lower()
    local = ".local." in name or name.endswith(".local") or name.startswith("local_settings")
    return local or name.endswith(_DATA_SUFFIXES) or name in _DATA_FOLDERS or is_secret_file(path)
