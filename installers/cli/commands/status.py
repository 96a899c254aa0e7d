"""`sentinel status`."""

import json
import os
from pathlib import Path

import msgspec

from harnesses.runtime.control import evaluator_pid
from installers.cli.common import JsonOption, ago, locations, open_store, policies
from installers.cli.terminal import print_fields
from installers.scopes import Project
from installers.sites import Machine, all_hosts
from sentinel_core.delivery.telemetry import health
from sentinel_core.errors import SentinelError
from sentinel_core.locations import Locations
from sentinel_core.store import approvals, audit, away, taint
from sentinel_core.unsaved import upkeep


def command(as_json: JsonOption = False) -> None:
    """Show the mode, the guarded agents and when each last called, and tainted conversations."""
    places = locations()
    store = open_store(places)
    resolved = policies(places).resolve(str(_here(places)))
    mode, backend = resolved.policy.mode, resolved.policy.judge.backend
    policy_error = next(iter(resolved.faults), None)
    last_calls = audit.last_calls(store)
    sites, tainted = _sites(places), taint.tainted(store)
    waiting, pid = len(approvals.pending(store)), evaluator_pid(places)
    kept = upkeep.summary(places)
    is_away = away.is_away(store)
    telemetry = health.of(resolved, store, places)
    warnings = _warnings(places, [host for host, _, _ in sites])
    if as_json:
        status = {
            "mode": mode,
            "backend": backend,
            "policy": str(places.policy),
            "system_policy": str(resolved.system.path) if resolved.system else None,
            "policy_error": policy_error,
            "hosts": [
                {"host": host, "root": str(root), "scope": scope, "last_call": last_calls.get(host)}
                for host, root, scope in sites
            ],
            "warnings": warnings,
            "tainted": msgspec.to_builtins(tainted),
            "away": is_away,
            "pending_approvals": waiting,
            "undo": kept._asdict(),
            "telemetry": msgspec.to_builtins(telemetry),
            "evaluator_pid": pid,
        }
        print(json.dumps(status))
        return
    hosts = [_site_line(host, root, scope, last_calls.get(host)) for host, root, scope in sites]
    conversations = [
        f"{item.harness}, {ago(item.last_seen)}: {taint.described(store, item.gravest)}."
        f" To clear: sentinel clear-session {item.session_ref[:8]}"
        for item in tainted
    ]
    rows = {
        "Mode": [mode, _fault_line(mode, policy_error) if policy_error else ""],
        "Away": ["yes, so holds are denied; `sentinel away --back` ends that" if is_away else ""],
        "Policy": [
            str(places.policy),
            f"above the system's {resolved.system.path}" if resolved.system else "",
        ],
        "Judge": ["Jev" if backend == "jev" else "off"],
        "Agents": hosts or ["none; run `sentinel install`"],
        "Warnings": warnings or [""],
        "Tainted": conversations or ["no conversation"],
        "Approvals": [f"{waiting} waiting; see `sentinel approve`" if waiting else "none waiting"],
        "Undo": [upkeep.described(kept)],
        "Telemetry": [telemetry.summary if telemetry else ""],
        "Evaluator": [f"running (evaluator_pid {pid})" if pid else "not running; the next hook starts it"],
    }
    print_fields(rows)


def _sites(places: Locations) -> list[tuple[str, Path, str]]:
    project = Project(Machine(places, os.environ), _here(places))
    return [
        *((host, root, "managed") for host, root in Locations.for_system(places.home).sites()),
        *((host, root, "user") for host, root in places.sites()),
        *((host.name, site.root, "project") for host, site in project.traced(all_hosts())),
    ]


def _warnings(places: Locations, hosts: list[str]) -> list[str]:
    if not hosts:
        return []
    from installers.doctor import scoped  # Slow to import.

    try:
        checks = list(scoped.at_a_glance(Machine(places, os.environ), hosts, _here(places)))
    except SentinelError as error:
        return [str(error)]
    return list(dict.fromkeys("; ".join(filter(None, (check.detail, check.cure))) for check in checks))


def _here(places: Locations) -> Path:
    try:
        return Path.cwd()
    except FileNotFoundError:
        return places.home


def _site_line(host: str, root: Path, scope: str, last_call: float | None) -> str:
    when = f"last call {ago(last_call)}" if last_call else "no call yet"
    return f"{host:9} {root}  ({when if scope == 'user' else f'{scope}, {when}'})"


def _fault_line(mode: str, error: str) -> str:
    effect = "every call is held" if mode == "enforce" else "the defaults apply"
    return f"Until this is mended, {effect}: {error}"
