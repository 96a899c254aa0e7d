"""`sentinel status`."""

import json

import msgspec

from harnesses.runtime.control import evaluator_pid
from installers.cli.common import JsonOption, ago, current_policy, locations, open_store
from installers.cli.terminal import print_fields
from sentinel_core.errors import PolicyError
from sentinel_core.store import approvals, audit, away, taint


def command(as_json: JsonOption = False) -> None:
    """Show the mode, the guarded agents and when each last called, and tainted conversations."""
    places = locations()
    store = open_store(places)
    try:
        policy = current_policy(places)
        mode, backend, policy_error = policy.mode, policy.judge.backend, None
    except PolicyError as error:
        mode, backend, policy_error = "enforce", "local", str(error)
    last_calls = audit.last_calls(store)
    sites, tainted = places.sites(), taint.tainted(store)
    waiting, pid = len(approvals.pending(store)), evaluator_pid(places)
    is_away = away.is_away(store)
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
        "Mode": [f"{mode}, holding everything: {policy_error}" if policy_error else mode],
        "Away": ["yes, so holds are denied; `sentinel away --back` ends that" if is_away else ""],
        "Policy": [str(places.policy)],
        "Judge": ["Jev" if backend == "jev" else "off"],
        "Agents": hosts or ["none; run `sentinel install`"],
        "Tainted": conversations or ["no conversation"],
        "Approvals": [f"{waiting} waiting; see `sentinel approve`" if waiting else "none waiting"],
        "Evaluator": [f"running (evaluator_pid {pid})" if pid else "not running; the next hook starts it"],
    }
    print_fields(rows)
