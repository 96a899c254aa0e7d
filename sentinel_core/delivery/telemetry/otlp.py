"""Spells entries as OTLP's JSON, under OpenTelemetry's conventional names where there are any."""

import itertools
import json
from collections.abc import Iterable, Mapping
from contextlib import suppress

from sentinel_core.store.stories import Story
from sentinel_core.store.telemetry import Entry

Value = str | bool | tuple[str, ...]
_INFO = (9, "INFO")
_SEVERITIES = {"REVIEW": (13, "WARN"), "BLOCK": (17, "ERROR"), "QUARANTINE": (17, "ERROR")}


def request(entries: Iterable[Entry], user: str, stories: Mapping[str, Story]) -> bytes:
    """`stories`, by event id, are those that may be sent."""
    resources = []
    for (machine, version), group in itertools.groupby(entries, lambda entry: (entry.machine, entry.version)):
        sender = {
            "service.name": "sentinel",
            "service.version": version,
            "host.name": machine,
            "user.name": user,
        }
        records = [_record(entry, stories.get(entry.facts.id)) for entry in group]
        logs = {"scope": {"name": "sentinel", "version": version}, "logRecords": records}
        resources.append({"resource": {"attributes": _attributes(sender)}, "scopeLogs": [logs]})
    return json.dumps({"resourceLogs": resources}, ensure_ascii=False).encode(errors="replace")


def rejected(response: bytes) -> int:
    """How many records a partial success left out. It never says which."""
    with suppress(ValueError, LookupError, TypeError, ArithmeticError, RecursionError):
        return max(0, int(json.loads(response)["partialSuccess"]["rejectedLogRecords"]))
    return 0


def _record(entry: Entry, story: Story | None) -> dict[str, object]:
    name, facts = f"sentinel.{entry.kind}", entry.facts
    attributes: dict[str, Value] = {
        "event.name": name,  # The hosts name their own events so.
        "log.record.uid": entry.uid,
        "session.id": facts.session_id,
        "gen_ai.conversation.id": facts.session_id,
        "gen_ai.tool.call.id": facts.call_id,
        "gen_ai.tool.name": facts.tool_name,
        "security_rule.name": ",".join(facts.rules),
        "sentinel.id": facts.id,
        "sentinel.harness": facts.harness,
        "sentinel.session_ref": facts.session_ref,
        "sentinel.mode": "enforce" if facts.enforced else "shadow",
        "sentinel.stage": facts.stage,
        "sentinel.verdict": facts.decision,
        "sentinel.outcome": facts.outcome,
        "sentinel.rules": facts.rules,
        "sentinel.reason_codes": facts.reason_codes,
        "sentinel.taints": facts.taints,
    }
    if story:
        attributes |= {
            "sentinel.project": story.project,
            "sentinel.source": story.source,
            "sentinel.programs": _distinct(told.program for told in story.findings),
            "sentinel.operands": _distinct(told.operand for told in story.findings),
        }
    number, severity = _SEVERITIES.get(facts.decision, _INFO) if entry.kind == "finding" else _INFO
    nanoseconds = str(int(entry.time * 1e9))
    return {
        "timeUnixNano": nanoseconds,
        "observedTimeUnixNano": nanoseconds,
        "eventName": name,
        "severityNumber": number,
        "severityText": severity,
        "body": _value(" ".join(filter(None, (name, facts.decision, *facts.rules, facts.outcome)))),
        "attributes": _attributes(attributes),
    }


def _distinct(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, texts)))


def _attributes(values: Mapping[str, Value]) -> list[object]:
    return [{"key": key, "value": _value(value)} for key, value in values.items() if value]


def _value(value: Value) -> object:
    if isinstance(value, tuple):
        return {"arrayValue": {"values": list(map(_value, value))}}
    return {"boolValue" if isinstance(value, bool) else "stringValue": value}
