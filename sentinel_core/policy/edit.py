"""Writes the policy file, keeping the user's comments and layout."""

import codecs
import json
import stat
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec
import tomlkit

from sentinel_core import locations
from sentinel_core.errors import PolicyError
from sentinel_core.policy import keys
from sentinel_core.policy.layers import Layer, resolve
from sentinel_core.policy.load import naming_rules_of, parse, read_text, system_layer
from sentinel_core.policy.mistakes import explain
from sentinel_core.policy.rules import Exemption
from sentinel_core.policy.schema import Policy
from sentinel_core.support.files import write_atomically

_HEADER = "# Sentinel's policy. Edits apply at once. A key that is commented out shows its default."
# The others stay commented out, so that an upgrade can improve their defaults.
_WRITTEN_OUT = ("schema_version", "mode")


def default_text() -> str:
    return "\n".join([_HEADER, *_table_lines((), msgspec.to_builtins(Policy()))]) + "\n"


def set_values(path: Path, values: Mapping[str, Any]) -> None:
    """Set dotted keys, such as `judge.backend`."""

    def assign(document: tomlkit.TOMLDocument) -> None:
        for dotted, value in values.items():
            *tables, name = steps = keys.split(dotted)
            if keys.kind_at(steps) is None:
                raise PolicyError(keys.unknown(steps))
            table: Any = document
            for step in tables:
                table = table.setdefault(step, {})
            table[name] = value

    change(path, assign, values)


def add_exceptions(path: Path, exceptions: Sequence[Exemption]) -> None:
    """Leaves out those that are there already."""

    def add(document: tomlkit.TOMLDocument) -> None:
        listed = exceptions_in(document)
        for exception in exceptions:
            given = {name: value for name, value in msgspec.to_builtins(exception).items() if value}
            if not any({**entry, "note": ""} == {**given, "note": ""} for entry in listed.unwrap()):
                listed.append(given)

    if system := _floor_of(path):
        for exception in exceptions:
            if system.policy.rules.guards(exception.rule) and not system.policy.users.can_except(
                exception.rule
            ):
                raise PolicyError(
                    f"the administrator allows no exception to {exception.rule}:"
                    f" see users.may_except in {system.path}"
                )
    change(path, add)


def exceptions_in(document: tomlkit.TOMLDocument) -> Any:
    return document.setdefault("rules", {}).setdefault("exceptions", tomlkit.aot())


def change(path: Path, edit: Callable[[tomlkit.TOMLDocument], None], meant: Iterable[str] = ()) -> None:
    """Apply an edit if the result is a valid policy, in which the keys that it is meant to set would stand.

    A missing or empty file starts from the default.
    """
    import filelock

    path = path.resolve()  # A dotfiles link stays a link.
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with filelock.FileLock(path.with_name(f".{path.name}.lock")):
        exists = path.exists()
        text = read_text(path) if exists else ""
        system = _floor_of(path)
        with naming_rules_of(system):
            updated = _edited(text if text.strip() else default_text(), path, edit, system)
        if system:
            _refuse_what_would_not_stand(meant, parse(updated, path, "user", system), system)
        mark = codecs.BOM_UTF8 if exists and path.read_bytes().startswith(codecs.BOM_UTF8) else b""
        write_atomically(
            path, mark + updated.encode(), stat.S_IMODE(path.stat().st_mode) if exists else 0o600
        )


def _floor_of(path: Path) -> Layer | None:
    return None if path.resolve() == locations.SYSTEM_POLICY.resolve() else system_layer()


def _refuse_what_would_not_stand(meant: Iterable[str], user: Layer, system: Layer) -> None:
    resolved = resolve(system, user)
    for key in meant:
        steps = keys.split(key)
        overruled = any(f"{key}.".startswith(f"{ignored}.") for _, ignored in resolved.ignored)
        if overruled and _value_at(resolved.policy, steps) != _value_at(user.policy, steps):
            raise PolicyError(
                f"`{key}` can only be tightened: the administrator has set the floor in {system.path}"
            )


def _value_at(value: Any, steps: Sequence[str]) -> Any:
    for step in steps:
        value = value.get(step) if isinstance(value, dict) else getattr(value, step)
    return value


def _edited(text: str, path: Path, edit: Callable[[tomlkit.TOMLDocument], None], system: Layer | None) -> str:
    try:
        document = tomlkit.parse(text.replace("\r\n", "\n"))
        edit(document)
        msgspec.convert(document.unwrap(), Policy)
    except (tomlkit.exceptions.TOMLKitError, msgspec.ValidationError, TypeError, AttributeError) as error:
        parse(text, path, "user", system)  # If the file was wrong before the edit, this says where.
        raise PolicyError(
            explain(error)[1] if isinstance(error, msgspec.ValidationError) else str(error)
        ) from error
    updated = document.as_string().replace("\n", "\r\n" if "\r\n" in text else "\n")
    parse(updated, path, "user", system)
    return updated


def _table_lines(path: tuple[str, ...], defaults: dict[str, Any]) -> list[str]:
    lines, tables = [], []
    for name, kind in keys.members(keys.kind_at(path)).items():
        if keys.members(keys.bare(kind)):
            tables += [
                "",
                f"[{keys.dotted([*path, name])}]",
                *_table_lines((*path, name), defaults[name])[1:],
            ]
            continue
        lines += ["", *(f"# {line}".rstrip() for line in keys.description(kind).splitlines())]
        if name in defaults and defaults[name] is not None:
            lines.append(
                f"{'' if not path and name in _WRITTEN_OUT else '# '}{name} = {json.dumps(defaults[name])}"
            )
    return lines + tables
