import pytest

from ci import evaluate_conversations
from tests.installers.cli.commands.test_replay import DOWNLOAD, transcript


def test_holds_are_listed_counted_and_capped(tmp_path, monkeypatch, capsys):
    transcript(tmp_path / "shop/one.jsonl", "/gone/shop", "ls", "pwd", "date", DOWNLOAD)
    monkeypatch.setattr("sys.argv", ["evaluate", str(tmp_path), "--most", "249"])
    with pytest.raises(SystemExit, match="more than 249"):
        evaluate_conversations.main()
    output = capsys.readouterr().out
    assert DOWNLOAD in output
    assert ["shop", "1", "250.0", "4"] in [line.split() for line in output.splitlines()]
