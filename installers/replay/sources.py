"""Finds transcripts, and the host that wrote each."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from msgspec import Struct

from harnesses import registry
from harnesses.host import Host
from sentinel_core.errors import SentinelError
from sentinel_core.locations import Locations
from sentinel_core.support.strict_json import MAX_BYTES

# What reading a file can raise, a damaged archive included.
READ_ERRORS = (OSError, EOFError, zlib.error)
_SUFFIXES = (".jsonl", ".json", ".jsonl.gz", ".json.gz")
_SAMPLE_LINES = 200
# A line may hold a result of the largest size twice over, and escaped.
_LONGEST_LINE = 4 * MAX_BYTES


class Transcript(Struct, frozen=True):
    path: Path
    # Empty if no plugin can read it.
    host: str
    size: int
    modified: float


def of_hosts(names: Sequence[str], locations: Locations, environment: Mapping[str, str]) -> list[Transcript]:
    """From each host's usual folders, and from any other folder that Sentinel was installed in."""
    found: dict[Path, Transcript] = {}
    for host in map(registry.load, names):
        roots = host.roots(locations.home, environment)
        roots += [root for name, root in locations.sites() if name == host.name]
        for root in dict.fromkeys(roots):
            for path in filter(Path.is_file, host.transcripts(root, locations.home)):
                found.setdefault(path.resolve(), _transcript(path, host.name))
    return list(found.values())


def at_paths(paths: Sequence[Path], names: Sequence[str]) -> list[Transcript]:
    """Files, and the JSON files below folders."""
    hosts = [registry.load(name) for name in names]
    found: dict[Path, Transcript] = {}
    for given in paths:
        for path in _below(given) if given.is_dir() else [given]:
            if not path.is_file():
                raise SentinelError(f"{path} is not a regular file; save the transcript first")
            transcript = _transcript(path, _author(path, hosts))
            if path == given and not transcript.host:
                raise SentinelError(
                    f"{path} holds no conversation that Sentinel can read; give an agent's own transcript"
                    " (JSON or JSON Lines, UTF-8)"
                )
            found.setdefault(path.resolve(), transcript)
    return list(found.values())


def lines_of(path: Path, file: io.BufferedReader) -> Iterator[bytes]:
    """An endless line comes in pieces, which the plugins skip as torn."""
    content = gzip.GzipFile(fileobj=file) if path.suffix == ".gz" else file
    while line := content.readline(_LONGEST_LINE):
        yield line.removeprefix(codecs.BOM_UTF8)


def _below(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.name.endswith(_SUFFIXES) and path.is_file())


def _transcript(path: Path, host: str) -> Transcript:
    status = path.stat()
    return Transcript(path, host, status.st_size, status.st_mtime)


def _author(path: Path, hosts: Sequence[Host]) -> str:
    """The first host whose plugin makes a turn of the file's start."""
    sample: list[bytes] = []
    with suppress(*READ_ERRORS), path.open("rb") as file:
        lines = lines_of(path, file)
        sample += islice(lines, _SAMPLE_LINES)
        if sample and sample[0].strip() == b"{":  # One indented object, which says nothing until it is whole.
            sample += lines
    return next((host.name for host in hosts if any(host.turns(sample))), "")
