import json
import os
import time
from html.parser import HTMLParser

from installers.report import latency
from installers.report.summary import summarise
from sentinel_core.policy.schema import Retention
from sentinel_core.store import retention
from tests.installers.cli.recorded import HOSTILE, json_lines, record

DAY = 86400


def fill(store):
    record(store, age=9 * DAY, rules=("too.old",))
    record(store, age=3 * DAY, rules=("often",))
    record(store, rules=("often", "seldom"))
    record(store, "BLOCK", harness="beta", rules=("in.enforce",), enforced=True)
    record(store, stage="reply")
    record(store, "DEFER", stage="tool_after", reason_codes=("suspect_content",))
    for _ in range(7):
        record(store, "DEFER")


def test_the_figures(cli, store):
    fill(store)
    (report,) = json_lines(cli("report", "--json"))
    assert report["totals"] == {
        "events": 12,
        "actions": 10,
        "outcomes": {"REVIEW": 3, "BLOCK": 1, "WARNING": 1, "DEFER": 7},
        "stopped": 1,
        "holds": {"denied": 1},
        "would_have_stopped": 2,
        "interruptions_per_1000_actions": 300.0,
    }
    assert {name: host["actions"] for name, host in report["hosts"].items()} == {"alpha": 9, "beta": 1}
    assert [(rule["cause"]["name"], rule["cause"]["count"]) for rule in report["rules"]] == [
        ("often", 2),
        ("in.enforce", 1),
        ("seldom", 1),
    ]
    assert [sum(period["outcomes"].values()) for period in report["periods"]] == [1, 0, 0, 11]


def test_incidents_that_outlive_routine_rows_do_not_raise_the_rate(store, locations):
    for _ in range(5):
        record(store, age=20 * DAY), record(store, "DEFER", age=20 * DAY)
    record(store), record(store, "DEFER")
    retention.prune(store, Retention())
    summary = summarise(store, locations, 0)
    assert (summary.totals.would_have_stopped, summary.totals.interruptions_per_1000_actions) == (6, 500)
    assert summary.complete_since


def test_latency_percentiles_and_histogram():
    durations = [("a", 0.5, 50), ("a", 1.0, 45), ("b", 3.0, 1), ("a", 20.0, 4), ("a", 4000.0, 1)]
    assert latency.by_stage(durations)[0] == latency.Latency("a", 100, 0.5, 1.0, 20.0, 4000.0)
    filled = {label: count for label, count in latency.histogram(durations).items() if count}
    assert filled == {"<1": 50, "1–2": 45, "2–5": 1, "20–50": 4, "1000+": 1}


def test_quiet_hosts(store, locations, home):
    calls = {"fresh": 60, "idle": 3 * DAY, "pi": 2 * 3600}
    with store.transaction() as connection:
        connection.executemany(
            "INSERT INTO hosts VALUES (?, ?)", [(n, time.time() - age) for n, age in calls.items()]
        )
    sites = [{"host": name, "root": str(home / name)} for name in (*calls, "never")]
    locations.manifest.write_text(json.dumps({"sites": sites}))
    os.utime(locations.manifest, (0, time.time() - 3 * DAY))
    (home / "pi/sessions/project").mkdir(parents=True)
    (home / "pi/sessions/project/new.jsonl").touch()
    quiet = {host.host: host.used_since for host in summarise(store, locations, 0).quiet_hosts}
    assert quiet == {"idle": False, "never": False, "pi": True}


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.addresses, self.text = set(), [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def test_the_page_is_self_contained_and_text_stays_text(cli, store, home):
    fill(store)
    record(store, harness=HOSTILE, rules=(HOSTILE,), details="rm private-name")
    assert cli("report", "--html", "out.html").returncode == 0
    source = (home / "out.html").read_text()
    page = Page(source)
    assert "script" not in page.tags
    assert page.addresses == ["data:,"]
    assert "<script>alert(1)</script>[bold]\\x1b[2J\\u202e" in page.text
    assert not any(text in source for text in ("\x1b", "\u202e", "url(", "@import", "private-name"))
    assert all(title in page.text for title in ("over time", "Noisiest", "By agent", "latency"))


def test_an_empty_page_goes_to_a_pipe(cli):
    assert "Nothing was recorded" in Page(cli("report", "--html").stdout).text


def test_enforce_tells_what_last_week_in_shadow_would_have_stopped(cli, store):
    fill(store)
    output = cli("mode", "enforce").stdout
    assert "would have stopped 2 of 11 events" in output
    assert "often" in output
    assert not any(name in output for name in ("too.old", "in.enforce"))
    assert cli("mode").stdout == "enforce\n"


def test_a_page_replaces_only_an_earlier_page(cli, home):
    (home / "settings.json").write_text("{}")
    codes = [cli("report", "--html", name).returncode for name in ("a.html", "a.html", "settings.json")]
    assert (codes, (home / "settings.json").read_text()) == ([0, 0, 2], "{}")
