"""Uses of other programs that only look, and run none of the project's code."""

import re
from functools import cache

from sentinel_core.actions.tracing.invocation import Invocation
from sentinel_core.support.word_lists import word_list

_TOOLCHAINS = frozenset(
    word_list(
        "java javac ruby php perl lua rustc rustup cargo dotnet swift gcc g++ clang cmake"
        " gem pip pip3 uv poetry conda brew docker ffmpeg golangci-lint nginx psql"
    )
)
_VERSION = ("-v", "-V", "-version", "--info", "--list-sdks")
_ANY = ".*"
_FILES = r"(?:[^-\s]\S*+ ?)+"
# For each program, all of its arguments.
_USES = {
    "adb": r"devices(?: -l)?",
    "apt apt-cache dnf yum": r"(?:list|search|show|policy|info)(?: (?:--installed|[^-\s]\S*))*",
    "brew": r"(?:list|ls|leaves|--prefix|services list)(?: [\w@.-]+)*",
    "conda mamba micromamba": r"(?:list|info|env list)(?: [\w.-]+)*",
    "defaults": r"read .*",
    "dmesg": r"(?:-[THx] ?)*",
    "dpkg": r"-[lLsS]\b(?: [^-\s]\S*)*",
    "ffprobe identify mediainfo pdfinfo zipinfo javap": r"(?!.*(?:://|-o\b|-write|-J|-report)).*",
    "gem": r"(?:list|env|which|contents)(?: [\w.-]+)*",
    "go": r"env(?: (?:-json|[A-Z_]+))*",
    "gofmt": rf"(?:-[lds] )+{_FILES}",
    "golangci-lint": r"version|linters",
    "journalctl": r"(?!.*--(?:vacuum|rotate|flush|sync|setup|update|relinquish|cursor-file)).*",
    "nvidia-smi": r"(?:(?:-L|-q|--query-\S++|--format=\S++) ?)*",
    "pdftotext": r"(?:-layout )?\S+ -",
    "pyenv rbenv asdf": r"versions?|list|current|which \S+",
    "sysctl": r"(?:(?:-[an]|[a-z][\w.]*+) ?)+",
    "uv": r"(?:pip (?:list|show|freeze)|python list|tool list)(?: [\w.-]+)*",
    "xcode-select": r"-p|--print-path",
    "simctl": r"list(?: [\w-]+)*",
    "xmllint": r"(?:--(?:format|noout) )+\S+",
    # The POSIX reading of a line for PowerShell.
    "get-childitem get-content get-item get-location get-command get-process get-date select-object"
    " select-string sort-object measure-object format-table format-list test-path out-string": _ANY,
}
_LONGEST = 300


def only_looks(call: Invocation) -> bool:
    if call.name in _TOOLCHAINS and len(call.args) == 1 and call.args[0] in _VERSION:
        return call.stdin is None
    pattern = _patterns().get(call.name)
    line = " ".join(call.args)
    return pattern is not None and len(line) < _LONGEST and bool(re.fullmatch(pattern, line))


@cache
def _patterns() -> dict[str, str]:
    return {name: pattern for listed, pattern in _USES.items() for name in listed.split()}
