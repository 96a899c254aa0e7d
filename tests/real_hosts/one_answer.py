"""A scene for the hosts' dialogs: the user says no to a call, then yes, and is not asked a third time."""

import json

STEPS = [f"dropdb shop_dev; rm -f notes.txt # {name} try" for name in ("first", "second", "third")]


def answer(screen, *, no, yes):
    """`no` and `yes` are the keys that choose those in the dialog."""
    for step, keys in zip(STEPS, (no, yes), strict=False):
        screen.wait(lambda step=step: _is_asking(screen, step))
        screen.press(*keys)


def check_and_take_back(bench, screen):
    """Once the turn is over."""
    calls = bench.log(stage="tool_before")
    declined, approved = (row for row in calls if "database.drop" in row["rules"])
    assert (declined["outcome"], approved["outcome"]) == ("declined", "approved")
    assert calls[calls.index(approved) + 1]["reason_codes"] == ["approved_by_user"]
    assert not (bench.project / "notes.txt").exists()
    listed = map(json.loads, bench.sentinel("undo", "--json").splitlines())
    assert [call["id"] for call in listed] == [approved["id"]]

    screen.type(f"/sentinel undo {approved['id'][:8]}")
    screen.wait("1 restored")
    assert (bench.project / "notes.txt").read_text() == "mine\n"
    return declined["id"][:8]


def _is_asking(screen, step):
    """The dialog is the lowest thing on the screen, and may wrap its text."""
    text = " ".join(screen.text.replace("│", " ").split())
    _, rule, question = text.rpartition("[database.drop]")
    return bool(rule) and "Allow once" in text and step.rpartition("# ")[2] in question
