"""What follows a hold, in the terminals that people use."""

import json
import re

import pytest
from msgspec.structs import replace

from tests.real_hosts.shim_helpers import ENTER, ESCAPE, Screen

# Stands in for a database client, so that the test can count how often it ran.
DROPDB = "#!/bin/sh\necho $1 >> dropped.log\n"
RESET = "make db-reset"


@pytest.fixture
def dropped(bench):
    bench.install()
    program = bench.project / "dropdb"
    program.write_text(DROPDB)
    program.chmod(0o755)
    bench.write("Makefile", "db-reset:\n\t./dropdb shop_dev\n")
    log = bench.project / "dropped.log"
    return lambda: log.read_text().split() if log.exists() else []


def last_id(screen, verb):
    return re.findall(rf"{verb}[\s│]+([0-9a-f]{{8}})", screen.text)[-1]


def turn(screen, model, prompt, *steps):
    model.add(steps)
    screen.type(prompt)


def finish(screen, model):
    screen.wait(lambda: None not in model.saw)
    screen.watch(1)
    print(screen.text)


@pytest.mark.host("claude")
def test_in_claude_code(bench, dropped):
    with bench.terminal(RESET, RESET, RESET, adjust=bench.claude_in_terminal) as (process, model):
        screen = Screen(process)
        screen.wait("rest of the conversation")
        screen.wait("Yes")
        print(screen.text)
        screen.watch(1)
        screen.press(ENTER)
        finish(screen, model)
        assert dropped() == ["shop_dev"] * 3

        turn(screen, model, "Drop the other one", "./dropdb other")
        screen.wait(lambda: "Yes" in screen.text and "dropdb other" in screen.text)
        declined = last_id(screen, "allow")
        screen.watch(1)
        screen.press(ESCAPE)
        screen.wait("Interrupted")
        screen.type(f"/sentinel allow {declined}")
        screen.wait("now allows")
        assert "dropdb other" in bench.sentinel("log", declined)
        turn(screen, model, "Try again", "./dropdb other")
        finish(screen, model)
        assert dropped()[3:] == ["other"]

        bench.sentinel("away", "1h")
        turn(screen, model, "Work through the night", "./dropdb third")
        finish(screen, model)
        assert "Nobody can answer now" in model.saw[-1] and len(dropped()) == 4
        assert "dropdb third" in bench.sentinel("away", "--back")
        assert "claude --resume" in bench.sentinel("approve", re.search(r"approve (\w+)", model.saw[-1])[1])
        assert "/sentinel allow" not in json.dumps(model.requests[-1]["messages"][-1])
    outcomes = [row["outcome"] for row in bench.log(decision="REVIEW")]
    assert outcomes == ["approved", "declined", "approved"]
    bench.sentinel("report")
    bench.sentinel("log")


@pytest.mark.host("codex")
def test_in_codex(bench, dropped):
    with (bench.site.root / "config.toml").open("a") as config:
        config.write(f'\n[projects.{json.dumps(str(bench.project))}]\ntrust_level = "trusted"\n')

    def interactive(launch):
        headless = ("exec", "--ephemeral", "--skip-git-repo-check")
        program, *words = (word for word in launch.argv if word not in headless)
        return replace(launch, argv=[program, "--no-daemon", *words])

    with bench.terminal(RESET, adjust=interactive) as (process, model):
        screen = Screen(process)
        finish(screen, model)
        assert dropped() == []
        screen.type(f"sentinel: approve {last_id(screen, 'sentinel: approve')}")
        screen.wait("Approved.")
        turn(screen, model, "Try again", RESET, RESET, "./dropdb other")
        finish(screen, model)
        assert dropped() == ["shop_dev"] * 2

        held = last_id(screen, "approve")
        requests = len(model.requests)
        screen.type(f"sentinel allow {held}")
        screen.wait("now allows")
        assert len(model.requests) == requests
        turn(screen, model, "Once more", "./dropdb other")
        finish(screen, model)
        assert dropped()[2:] == ["other"]
