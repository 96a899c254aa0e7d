"""Searches of files and pipes, and whether what they find would hold credentials."""

import fnmatch
import posixpath
import re
from collections.abc import Sequence

from sentinel_core.actions import marks
from sentinel_core.actions.programs.filters import inputs
from sentinel_core.actions.self_protection.commands import matches_evaluator
from sentinel_core.actions.tracing.invocation import Invocation
from sentinel_core.actions.tracing.options import Options
from sentinel_core.secrets.holdings import holding_in
from sentinel_core.secrets.naming import is_secret_variable
from sentinel_core.secrets.secret_files import is_dotenv

_GREP_VALUED = (
    "-e -f -m -A -B -C -d -g -t -T -j -M --regexp --file --max-count --include --exclude --exclude-dir --glob"
    " --iglob --type --type-not --context --after-context --before-context --max-depth --pre --replace --sort"
)
_GREP_SILENT = ("-q", "--quiet", "--silent", "-c", "--count")
_GREP_NAMES = ("-l", "--files-with-matches", "--files-without-match", "--files")
# What people search for to find credentials. Unlike a secret's name, that takes in vendors, and not `PWD`.
_CREDENTIAL_WORD = re.compile(
    r"token|secret|passw|key|credential|auth|aws|akia|openai|anthropic|stripe|database", re.I
)
_SAME_LINES = ("-n", "-i", "-E", "-e", "-h", "-H", "-F", "-w", "-s")
_NAMES = re.compile(r"(?:\^?\w{3,40}+=?(?:\\?\|(?=.)|$)){1,12}")
_SETTING = re.compile(r"^(?:export )?(\w{1,80})=\S", re.M)
_NAMES_ONLY = re.compile(r"\^?(?:\[[\w-]{1,20}\][*+]?|\[\^#?=#?\][*+]|\\w[*+]|\w|(?!))*+=?")


def grep(call: Invocation) -> str:
    call.changes_nothing = True
    options = Options(call.args, _GREP_VALUED)
    pattern, files = _pattern_and_files(options)
    if preprocessor := options.value("--pre"):
        call.scope.run([preprocessor, *files])
    recursive = not call.name.endswith("grep") or options.has("-r", "-R", "--recursive")
    if recursive and not files and call.stdin is None:
        files = ["."]
    searched = _narrowed(options, files)
    text = inputs(call, searched, recursive)
    if options.has(*_GREP_SILENT):
        return marks.UNKNOWN
    if _lists_files(call, options):
        return "".join(f"{file}/**\n" if recursive else f"{file}\n" for file in searched)
    if _hides_values(call, options, files, pattern, text):
        return marks.UNKNOWN
    if recursive and (found := _finds_settings(call, options, files, pattern)):
        return call.scope.read(found)
    return _matching_lines(call, options, files, pattern, text)


def _pattern_and_files(options: Options) -> tuple[str, list[str]]:
    patterns, files = options.values("-e", "--regexp"), options.operands
    if not patterns and not options.has("-f", "--file", "--files"):
        patterns, files = files[:1], files[1:]
    return "|".join(patterns), files


def _narrowed(options: Options, files: list[str]) -> list[str]:
    globs = [glob for glob in options.values("--include", "-g", "--glob") if not glob.startswith("!")]
    return [posixpath.join(folder, "**", glob) for folder in files[:8] for glob in globs[:8]] or files


def _lists_files(call: Invocation, options: Options) -> bool:
    # To ripgrep, `-L` means following links.
    return options.has(*_GREP_NAMES) or (options.has("-L") and call.name != "rg")


def _hides_values(call: Invocation, options: Options, files: Sequence[str], pattern: str, text: str) -> bool:
    """Whether the search prints only the names of settings, or only settings that are no secret."""
    if options.has("-o", "--only-matching") and _NAMES_ONLY.fullmatch(pattern[:200]) and pattern[:1] == "^":
        return True
    return marks.SECRET in text and bool(files) and _finds_only_plain_settings(call, options, files, pattern)


def _matching_lines(call: Invocation, options: Options, files: Sequence[str], pattern: str, text: str) -> str:
    if marks.PRIVATE in text and _hunts_credentials(call, files, pattern):
        source = call.scope.trace.sources(marks.PRIVATE)[0][0]
        return call.scope.secret(f"a search of {source} for credentials")
    inverted = options.has("-v", "--invert-match")
    if marks.ENVIRONMENT in text and not inverted and not _finds_credentials(call, pattern):
        return text.replace(marks.ENVIRONMENT, marks.UNKNOWN)
    if files:
        return text
    if matches_evaluator(pattern) and not options.has("-v"):
        return marks.derived_from(text, marks.EVALUATOR)
    return call.stdin or text


def _hunts_credentials(call: Invocation, files: Sequence[str], pattern: str) -> bool:
    return bool(_CREDENTIAL_WORD.search(pattern)) and not (files and _in_here(call, files[0]))


def _finds_only_plain_settings(
    call: Invocation, options: Options, files: Sequence[str], pattern: str
) -> bool:
    """A search of `.env` for a name such as `PORT`, whose output needs no mask, whatever is done with it."""
    if len(files) > 4 or not _NAMES.fullmatch(pattern) or _CREDENTIAL_WORD.search(pattern):
        return False
    if any(name not in _SAME_LINES for name, _ in options.given):
        return False
    wanted = re.findall(r"\w+", pattern.upper())
    return all(_has_no_secret_near(call, file, wanted) for file in files)


def _has_no_secret_near(call: Invocation, file: str, words: Sequence[str]) -> bool:
    text = call.scope.source_of(file) if is_dotenv(file) else None
    if text is None or not marks.known(text):
        return False
    holding = holding_in(file, text.encode())
    found = "\n".join(line for line in text.splitlines() if any(word in line.upper() for word in words))
    telling = [secret.value for secret in holding.secrets]
    telling += [setting.name for setting in holding.settings if is_secret_variable(setting.name)]
    return holding.is_complete and not any(each in found for each in telling)


def _finds_settings(call: Invocation, options: Options, folders: Sequence[str], pattern: str) -> str:
    """The `.env` at the top of a searched folder, if the search is for a credential that it sets."""
    skips_ignored = not call.name.endswith("grep") and not options.has("-u", "--no-ignore", "--unrestricted")
    if skips_ignored or not _CREDENTIAL_WORD.search(pattern) or options.has("-v", "--include", "-g", "-t"):
        return ""
    if any(fnmatch.fnmatch(".env", excluded) for excluded in options.values("--exclude")):
        return ""
    wanted = re.findall(r"\w{3,}", pattern.upper() if options.has("-i", "--ignore-case") else pattern)[:50]
    for file in (posixpath.join(folder, ".env") for folder in folders[:8]):
        for name in _SETTING.findall(call.scope.source_of(file) or ""):
            if is_secret_variable(name) and any(word in name for word in wanted):
                return file
    return ""


def _in_here(call: Invocation, word: str) -> bool:
    return call.scope.path(word).startswith(f"{call.scope.cwd}/") and call.scope.cwd != call.scope.home


def _finds_credentials(call: Invocation, pattern: str) -> bool:
    """Whether a search of the environment is for credentials, or would turn one up."""
    words = re.findall(r"\w{2,}", pattern.upper())[:50]
    present = [name for name in call.scope.trace.environment if is_secret_variable(name)]
    return not words or any(
        _CREDENTIAL_WORD.search(word) or word in ("API", "PASS") or any(word in name for name in present)
        for word in words
    )
