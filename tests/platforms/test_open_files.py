"""Sentinel reads the user's files while they work, and must never be in their way."""

import os

import pytest

from sentinel_core.support.files import open_plain, read_start, stamp_from, stamp_of


@pytest.fixture
def note(tmp_path):
    path = tmp_path / "Größe 日本.txt"
    path.write_bytes(b"one\r\n\x1atwo")
    return path


def test_a_file_can_be_written_renamed_and_deleted_while_it_is_read(note):
    with open_plain(note) as file:
        with note.open("ab") as writer:
            writer.write(b"!")
        note.rename(note.with_name("moved")).unlink()
        assert file.read() == b"one\r\n\x1atwo!"
    assert "moved" not in os.listdir(note.parent)


def test_only_plain_files_are_read(note):
    assert read_start(note, 3) == b"one"
    for path in (note.parent, os.devnull, note.with_name("missing")):
        with pytest.raises(OSError):
            read_start(path, 3)


def test_a_listing_gives_the_same_stamp_until_the_file_changes(note):
    with os.scandir(note.parent) as entries:
        listed = next(stamp_from(entry.stat()) for entry in entries if entry.name == note.name)
    assert stamp_of(note) == listed
    note.write_bytes(b"other")
    assert stamp_of(note) not in (listed, ())
    assert stamp_of(note.with_name("missing")) == ()
