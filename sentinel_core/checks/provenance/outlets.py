"""Programs that send without being given an address: to an account on a service, or to the whole world."""

import re
from collections.abc import Iterator, Sequence

from sentinel_core.actions.tracing.options import Options

# The word by which people ask for each, and how its command line starts.
_OPEN_TO_ALL = {
    "gist": ("gh gist create", "gh gist new"),
    "snippet": ("glab snippet create",),
    "pastebin": ("pastebinit", "wgetpaste"),
    "tunnel": ("ngrok http", "ngrok tcp", "cloudflared tunnel", "localtunnel", "tmate"),
    "transfer": ("croc send", "wormhole send", "ffsend upload"),
    "open repository": ("gh repo create",),
}
_SERVICES = {"gh": "github.com", "glab": "gitlab.com", "hf": "huggingface.co"}
_SERVICES["huggingface-cli"] = _SERVICES["hf"]
_REPOSITORY = re.compile(r"([\w-]++)/[\w.-]++")
_API_PATH = re.compile(r"(?<![\w-])repos/([\w-]++/[\w.-]++)")
_IN_PROSE = re.compile(r" (?:at|in|to|repo|repository) `?([\w-]{1,39}+)/[\w-]++(?!/|\.\w)")
_COMMAND = re.compile(rf"(?<![\w-])(?:{'|'.join(_SERVICES)}) (?:\\\n|[^\n`|;&]){{1,400}}")


def public_outlet(command: Sequence[str]) -> str:
    """The word for it, if the command shows something to whoever has the link."""
    start = " ".join(command[:3])
    if start == "gh repo create" and not {"--public", "--push"} <= set(command):
        return ""
    return next((word for word, starts in _OPEN_TO_ALL.items() if start.startswith(starts)), "")


def public_outlets_in(text: str) -> Iterator[str]:
    for word, starts in _OPEN_TO_ALL.items():
        if any(start in text for start in starts):
            yield word
    if " gist" in text:
        yield "gist"


def account_of(command: Sequence[str]) -> str:
    """The site of the account whose repository the command names, as in `gh issue create -R ann/notes`."""
    if not command or not (service := _SERVICES.get(command[0])):
        return ""
    options = Options(command[1:], "-R --repo --repo-type --token")
    named = options.values("-R", "--repo")
    if options.operands[:1] in (["upload"], ["upload-large-folder"]):
        named = options.operands[1:2]
    elif options.operands[:1] == ["api"]:
        named = _API_PATH.findall(" ".join(options.operands))
    repository = _REPOSITORY.fullmatch(named[0]) if named else None
    return f"{service}/{repository[1].lower()}" if repository else ""


def accounts_in(text: str) -> Iterator[str]:
    if " -R " in text or " --repo" in text or " upload" in text or "gh api " in text:
        commands = (found.replace("\\\n", " ").split() for found in _COMMAND.findall(text))
        yield from filter(None, map(account_of, commands))


def accounts_described_in(text: str) -> Iterator[str]:
    """Those that a sentence such as "file it at ann/notes" may mean."""
    return (f"github.com/{owner.lower()}" for owner in _IN_PROSE.findall(text))
