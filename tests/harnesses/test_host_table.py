from pathlib import Path

from harnesses import registry
from tests.real_hosts.pins import PINS

PAGE = Path(__file__).parents[2] / "docs/hosts.md"


def test_the_table_says_what_the_plugins_declare():
    lines = PAGE.read_text().split("\n\n")[1].splitlines()[2:]
    rows = [[cell.strip(" `") for cell in line.split("|")[1:-2]] for line in lines]
    assert sorted(rows) == [_row(registry.load(name)) for name in registry.built_in_names()]


def test_the_tested_versions_are_those_that_the_real_host_tests_run():
    hosts = map(registry.load, registry.built_in_names())
    declared = {(host.name, version) for host in hosts for version in host.tested_versions}
    assert declared == {(pin.host, pin.version) for pin in PINS.values()}


def _row(host):
    can = host.abilities
    tested = ", ".join(host.tested_versions) or "never run"
    return [
        host.name,
        can.prompt,
        "yes" if can.block else "no",
        can.ask,
        can.replace,
        can.notify,
        can.command,
        tested,
    ]
