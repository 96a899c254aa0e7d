"""The methods of strings, lists and dictionaries, under their Python and JavaScript names."""

import re

from sentinel_core.actions import marks
from sentinel_core.actions.languages.run import Call
from sentinel_core.actions.languages.values import Value, derived, items_of, text_of
from sentinel_core.support.word_lists import word_list

_KEEPS = frozenset(
    word_list(
        "strip lstrip rstrip trim trimEnd trimStart encode decode toString read text copy filter sort reverse"
        " flat slice catch finally then"
    )
)
# They answer a question about the data without giving it away.
_SUMMARISES = frozenset(
    word_list(
        "keys count index find rfind indexOf lastIndexOf includes startswith endswith startsWith endsWith"
        " test has some every isdigit isalpha hexdigest digest close exists"
    )
)
_OTHER_HARMLESS = frozenset(
    word_list(
        "lower upper title split rsplit splitlines partition rpartition replace replaceAll ljust rjust center"
        " zfill get items values entries setdefault update add pop insert sort most_common group groups start"
        " end span search match matchAll findall finditer sub readline readlines json map forEach reduce"
        " concat substring substr at toLowerCase toUpperCase padEnd padStart repeat toFixed isoformat"
        " toISOString strftime total_seconds removeprefix removesuffix append push extend join format on set"
    )
)
_HARMLESS = _KEEPS | _SUMMARISES | _OTHER_HARMLESS
_FIELD = re.compile(r"\{(\w*)[^{}]{0,20}\}")
_PERCENT = re.compile(r"%[sdr]")
_MAX_ITEMS = 1000


def call_method(subject: Value, call: Call) -> Value:
    method = call.method
    if method not in _HARMLESS:
        call.run.may_change_things()
    if method in _SUMMARISES:
        return list(subject) if method == "keys" and isinstance(subject, dict) else marks.UNKNOWN
    if method == "join":
        return _joined(subject, call)
    if isinstance(subject, str):
        return _of_text(subject, call)
    if isinstance(subject, dict) and method in ("get", "items", "values"):
        return _of_dictionary(subject, call)
    if isinstance(subject, list) and method in ("append", "push", "extend", "add"):
        _extend(subject, call)
    return subject if method in _KEEPS else derived(subject)


def _extend(items: list[Value], call: Call) -> None:
    call.run.steps_taken += 1
    added = items_of(call.value(0)) if call.method == "extend" else call.args
    items += added[: max(0, _MAX_ITEMS - len(items))]


def _of_dictionary(entries: dict[str, Value], call: Call) -> Value:
    if call.method == "get":
        return entries.get(call.text(0), marks.UNKNOWN)
    if call.method == "items":
        return [[key, value] for key, value in entries.items()]
    return list(entries.values())


def _joined(subject: Value, call: Call) -> str:
    """JavaScript calls `join` on the list, and Python on the separator."""
    parts: Value
    if isinstance(subject, list):
        separator, parts = call.text(0), subject
    else:
        separator, parts = text_of(subject), call.value(0)
    texts = [text_of(part) for part in items_of(parts)[:_MAX_ITEMS]]
    call.scope.trace.spend(0, sum(map(len, texts)) + len(separator) * len(texts))
    return separator.join(texts)


def _of_text(text: str, call: Call) -> Value:
    method = call.method
    if text == marks.ENVIRONMENT and method in ("items", "values"):
        return _of_dictionary({marks.UNKNOWN: text}, call)
    if method == "format":
        return _filled(call, _FIELD, text)
    if marks.known(text) and all(isinstance(arg, str) and marks.known(arg) for arg in call.args):
        if method == "split":
            return list(text.split(call.text(0) or None, _MAX_ITEMS))
        if method in ("replace", "replaceAll") and call.text(0):
            call.scope.trace.spend(0, text.count(call.text(0)) * len(call.text(1)))
            return text.replace(call.text(0), call.text(1))
    if method in ("replace", "replaceAll", "concat"):
        return derived(text, *call.args[-1:])
    return text if method in _KEEPS and method != "slice" else derived(text)


def percent_format(call: Call, template: str) -> str:
    return _filled(call, _PERCENT, template)


def _filled(call: Call, fields: re.Pattern[str], template: str) -> str:
    in_order = iter(call.args)

    def fill(field: re.Match[str]) -> str:
        name = field[1] if field.re.groups else ""
        if name.isdecimal() and len(name) < 4:
            text = call.text(int(name))
        else:
            text = text_of(call.keywords.get(name, marks.UNKNOWN) if name else next(in_order, marks.UNKNOWN))
        call.scope.trace.spend(0, len(text))
        return text

    return fields.sub(fill, template)
