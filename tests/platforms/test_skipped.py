from pathlib import Path

from tests.systems import NOT_ON_WINDOWS


def test_each_test_that_is_skipped_on_windows_exists():
    entries = [entry.partition("::") for names in NOT_ON_WINDOWS.values() for entry in names]
    for file, _, name in entries:
        source = (Path(__file__).parents[1] / file).read_text(encoding="utf-8")
        assert f"def {name.partition('[')[0]}" in source, name
