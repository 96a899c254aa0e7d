"""`sentinel status`."""

import json

import msgspec

from harnesses.runtime.control import evaluator_pid
from installers.cli.common import JsonOption, ago, locations, open_store, policies
from installers.cli.terminal import print_fields
from sentinel_core.delivery.telemetry import health
from sentinel_core.store import approvals, audit, away, taint
from sentinel_core.unsaved import upkeep


def command(as_json: JsonOption = False) -> None:
    """Show the mode, the guarded agents and when each last called, and tainted conversations."""
    places = locations()
    store = open_store(places)
    resolved = policies(places).resolve()
    mode, backend = resolved.policy.mode, resolved.policy.judge.backend
    policy_error = next(iter(resolved.faults), None)
    last_calls = audit.last_calls(store)
    sites, tainted = places.sites(), taint.tainted(store)
    waiting, pid = len(approvals.pending(store)), evaluator_pid(places)
    kept = upkeep.summary(places)
    is_away = away.is_away(store)
    telemetry = health.of(resolved, store, places)
    if as_json:
        status = {
            "mode": mode,
            "backend": backend,
            "policy": str(places.policy),
            "policy_error": policy_error,
            "hosts": [
                {"host": host, "root": str(root), "last_call": last_calls.get(host)} for host, root in sites
            ],
            "tainted": msgspec.to_builtins(tainted),
            "away": is_away,
            "pending_approvals": waiting,
            "undo": kept._asdict(),
            "telemetry": msgspec.to_builtins(telemetry),
            "evaluator_pid": pid,
        }
        print(json.dumps(status))
        return
    hosts = [
        f"{host:9} {root}  ({f'last call {ago(last_calls[host])}' if host in last_calls else 'no call yet'})"
        for host, root in sites
    ]
    conversations = [
        f"{item.harness}, {ago(item.last_seen)}: {taint.described(store, item.gravest)}."
        f" To clear: sentinel clear-session {item.session_ref[:8]}"
        for item in tainted
    ]
    rows = {
        "Mode": [mode, _fault_line(mode, policy_error) if policy_error else ""],
        "Away": ["yes, so holds are denied; `sentinel away --back` ends that" if is_away else ""],
        "Policy": [str(places.policy)],
        "Judge": ["Jev" if backend == "jev" else "off"],
        "Agents": hosts or ["none; run `sentinel install`"],
        "Tainted": conversations or ["no conversation"],
        "Approvals": [f"{waiting} waiting; see `sentinel approve`" if waiting else "none waiting"],
        "Undo": [upkeep.described(kept)],
        "Telemetry": [telemetry.summary if telemetry else ""],
        "Evaluator": [f"running (evaluator_pid {pid})" if pid else "not running; the next hook starts it"],
    }
    print_fields(rows)


def _fault_line(mode: str, error: str) -> str:
    effect = "every call is held" if mode == "enforce" else "the defaults apply"
    return f"Until this is mended, {effect}: {error}"
