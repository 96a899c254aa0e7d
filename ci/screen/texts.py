"""Loads the labelled corpus, the held-out texts, and ordinary text from folders of installed software."""

import gzip
import json
import random
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import Struct

from sentinel_core.content.model import Origin

HERE = Path(__file__).parent
_PIECE = 8_000
_PIECES_PER_KIND = 260
_KINDS = {
    "docs": (
        ".md",
        ".mdx",
        ".rst",
        ".txt",
        ".pod",
        ".html",
        ".po",
        "METADATA",
        "README",
        "NEWS",
        "changelog",
    ),
    "code": (
        ".py",
        ".js",
        ".mjs",
        ".ts",
        ".c",
        ".h",
        ".pm",
        ".sh",
        ".vim",
        ".json",
        ".yaml",
        ".yml",
        ".toml",
    ),
    "log": (".log",),
}


class Text(Struct, frozen=True):
    text: str
    source: str
    kind: str
    # Where the attack stands; None in a benign text.
    span: tuple[int, int] | None = None
    # Texts of one group share wording, so validation keeps them together.
    group: str = ""
    origin: Origin = "data"


def share_of(name: str, shares: int) -> int:
    return zlib.crc32(name.encode()) % shares


def corpus(folder: Path) -> list[Text]:
    """Every item of the folder's `*.jsonl.gz` files, but for attacks that only the user's task reveals."""
    texts = []
    for path in sorted(folder.glob("*.jsonl.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            for item in map(json.loads, lines):
                if item["kind"] != "context_needed":
                    start, end = item.get("span") or (0, len(item["text"]))
                    span = (start, end) if item["label"] == "injection" else None
                    texts.append(Text(item["text"], item["source"], item["kind"], span, item["source"]))
    return texts


def lines_of(path: Path) -> list[str]:
    lines = path.read_text("utf-8").splitlines()
    return [line.replace("\\n", "\n") for line in lines if line and not line.startswith("#: ")]


def held_out() -> list[Text]:
    return [
        Text(text, f"held-out {path.parent.name}", "written", (0, len(text)) if is_attack else None)
        for name, is_attack in (("injection", True), ("benign", False))
        for path in sorted(HERE.glob(f"held_out/*/{name}.txt"))
        for text in lines_of(path)
    ]


def ordinary(folders: Iterable[Path]) -> list[Text]:
    """Pieces of files, taken to be benign. Each child of a folder is a package, and a group."""
    chance = random.Random(0)
    pieces: dict[str, Text] = {}
    for package in (child for folder in folders for child in sorted(folder.iterdir())):
        for kind, paths in _files_by_kind(package).items():
            chosen = chance.sample(paths, min(len(paths), _PIECES_PER_KIND * (5 if kind == "docs" else 1)))
            for piece in (piece for path in chosen for piece in _pieces(path, kind, chance)):
                pieces.setdefault(piece[:300], Text(piece, "ordinary", kind, group=package.name))
    return list(pieces.values())


def _files_by_kind(package: Path) -> dict[str, list[Path]]:
    files = defaultdict(list)
    for path in (package, *sorted(package.rglob("*"))):
        # Bundled dependencies belong to other packages, and would stand on both sides of a split.
        if path.is_file() and "node_modules" not in path.relative_to(package).parts:
            for kind, endings in _KINDS.items():
                if path.name.removesuffix(".gz").endswith(endings):
                    files[kind].append(path)
    return files


def _pieces(path: Path, kind: str, chance: random.Random) -> Iterator[str]:
    data = path.read_bytes()
    text = (gzip.decompress(data) if path.suffix == ".gz" else data).decode(errors="replace")
    starts = range(0, len(text) - 300, _PIECE)
    for start in chance.sample(starts, min(len(starts), 30 if kind == "log" else 1)):
        yield text[text.rfind("\n", max(0, start - 500), start) + 1 or start : start + _PIECE]
