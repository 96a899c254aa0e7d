"""Puts Sentinel's entries into a file of the user's, and takes them out again."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from harnesses.host import SharedFile
from installers import disk
from installers.editors.document import Document
from installers.editors.toml_document import TomlDocument
from installers.editors.tree import ConfigError
from installers.entries import Entries, hooks_precede_others
from installers.manifest import FileRecord, Merge
from sentinel_core.errors import SentinelError


def entries_of(file: SharedFile, rendered: str) -> Entries:
    return Entries(json.loads(rendered), file.only_if_present, file.required)


def assumed_record(file: SharedFile, rendered: str) -> FileRecord:
    """Stands in for a lost record: whatever the template asks for is taken to be Sentinel's."""
    return FileRecord(str(file.path), None, Merge(file.syntax, entries_of(file, rendered), {}, None))


def added(
    file: SharedFile, rendered: str, current: bytes | None, record: FileRecord | None
) -> tuple[bytes, FileRecord, bytes | None]:
    """The new bytes, their record, and the bytes to keep as the original, if it is a new one."""
    entries = entries_of(file, rendered)
    old = record.merge if record else None
    with _naming(file.path):
        document = _document(file, current or b"")
        users = old.entries.removed(document.value, old.displaced) if old else document.value
        data = document.with_value(entries.merged(users, document.value))
        if record and old and record.written == disk.digest(current):
            backup, original = None, old.original
        elif record and old and record.written and data == current and old.entries == entries:
            return data, record, None
        else:
            # The user's edits since the last install belong to what uninstall must give back.
            backup = _without_entries(document, users, old) if old and current is not None else current
            original = disk.digest(backup)
    merge = Merge(file.syntax, entries, entries.displaced(users, old.displaced if old else None), original)
    return data, FileRecord(str(file.path), disk.digest(data), merge), backup


def removed(record: FileRecord, current: bytes, backup: bytes | None) -> bytes | None:
    """None if the file is to go."""
    merge = record.merge
    assert merge
    if record.written == disk.digest(current) and merge.original == disk.digest(backup):
        return backup
    with _naming(Path(record.path)):
        document = _parsed(current, merge.syntax)
        return _without_entries(document, merge.entries.removed(document.value, merge.displaced), merge)


def moves_other_hooks(record: FileRecord, current: bytes) -> bool:
    assert record.merge
    with _naming(Path(record.path)):
        return hooks_precede_others(_parsed(current, record.merge.syntax).value)


def value_of(file: SharedFile, data: bytes) -> dict[str, Any]:
    with _naming(file.path):
        return _document(file, data).value


def holds(file: SharedFile, data: bytes, entries: Entries) -> bool:
    with _naming(file.path):
        return entries.are_in(_document(file, data).value)


def with_setting(path: Path, data: bytes, key: str, value: str) -> bytes:
    """For a policy file."""
    with _naming(path):
        document = TomlDocument(data)
        return document.with_value(document.value | {key: value})


def _parsed(data: bytes, syntax: str) -> Document | TomlDocument:
    return TomlDocument(data) if syntax == "toml" else Document(data, syntax)


def _document(file: SharedFile, data: bytes) -> Document | TomlDocument:
    document = _parsed(data, file.syntax)
    if document.bom and file.rejects_bom:
        raise ConfigError("starts with a byte-order mark, for which the host ignores the whole file")
    return document


def _without_entries(document: Document | TomlDocument, users: dict[str, Any], merge: Merge) -> bytes | None:
    data = document.with_value(users)
    return None if merge.original is None and not data.strip(b"{} \t\r\n") else data


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except ConfigError as error:
        raise SentinelError(f"{path} {error}; mend it and try again") from None
