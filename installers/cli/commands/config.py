"""`sentinel config`."""

import json
import os
import shlex
import tomllib
from collections.abc import Iterator
from typing import Annotated, Any

import msgspec
import typer
from msgspec import inspect

from installers.cli.common import JsonOption, locations, policies
from sentinel_core.errors import PolicyError, SentinelError
from sentinel_core.policy import keys
from sentinel_core.policy.layers import Resolved, given_keys
from sentinel_core.policy.load import load
from sentinel_core.policy.schema import Policy
from sentinel_core.policy.sources import project_files
from sentinel_core.support.display import printable

app = typer.Typer(help="Show, change and validate the policy.", no_args_is_help=True, rich_markup_mode=None)
Key = Annotated[str, typer.Argument(help="A dotted key, such as judge.backend.")]


@app.command()
def path() -> None:
    """Print where the policy file is."""
    print(locations().policy)


@app.command()
def show(as_json: JsonOption = False) -> None:
    """Print the policy in force in this folder, with where each value came from."""
    import tomlkit

    resolved = _resolved()
    values, origins = _values(resolved.policy), dict(_origins(resolved))
    if as_json:
        print(json.dumps(values | {"origins": origins}))
        return
    table = ""
    for line in tomlkit.dumps(_without_unset(values)).rstrip().splitlines():
        table = f"{line.strip('[]')}." if line.startswith("[") else table
        key = table + line.partition(" = ")[0] if " = " in line else table.rstrip(".")
        print(printable(f"{line}  # {origins[key]}") if line and key in origins else line)


@app.command()
def get(key: Key, as_json: JsonOption = False) -> None:
    """Print one value."""
    value = _values(_resolved().policy)
    for step in _steps(key):
        if not isinstance(value, dict) or step not in value:
            raise SentinelError(f"`{key}` is not set")
        value = value[step]
    print(value if isinstance(value, str) and not as_json else json.dumps(value))


@app.command("set", context_settings={"ignore_unknown_options": True})
def set_value(
    key: Key,
    value: Annotated[str, typer.Argument(help='TOML, plain text, or "a,b" for a list.')],
    add: Annotated[bool, typer.Option("--add", help="Add to a list, and keep what it holds.")] = False,
    remove: Annotated[bool, typer.Option("--remove", help="Take out of a list.")] = False,
) -> None:
    """Change one value, keeping the file's comments."""
    from sentinel_core.policy.edit import set_values

    kind = keys.kind_at(_steps(key))
    parsed = _parse_value(value, kind)
    is_list = isinstance(kind, inspect.CollectionType) and isinstance(parsed, list)
    if (add or remove) and (add == remove or not is_list):
        raise SentinelError("give one of --add and --remove, and only for a list")
    before = _present_items(key) if is_list else []
    if add:
        parsed = before + [item for item in parsed if item not in before]
    elif remove:
        parsed = [item for item in before if item not in parsed]
    set_values(locations().policy, {key: parsed})
    print(f"{key} = {json.dumps(parsed)}")
    if not remove and (dropped := [item for item in before if item not in parsed]):
        print(
            f"That replaced the list, which no longer holds {json.dumps(dropped)}. --add keeps what is there."
        )


def _present_items(key: str) -> list[Any]:
    """In the user's own file, or by default."""
    path = locations().policy
    try:
        value = _values(load(path) if path.exists() else Policy())
    except PolicyError:  # Setting this very key may be what mends the file.
        return []
    for step in _steps(key):
        value = value.get(step, [])
    return list(value)


@app.command()
def edit() -> None:
    """Open the policy in $VISUAL or $EDITOR, then validate it."""
    import subprocess

    from sentinel_core.policy.edit import set_values

    policy = locations().policy
    if not policy.exists():
        set_values(policy, {})
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ("notepad" if os.name == "nt" else "vi")
    subprocess.run([*shlex.split(editor, posix=os.name != "nt"), policy], check=False)
    validate()


@app.command()
def validate() -> None:
    """Check the policy, and any .sentinel.toml that applies in this folder."""
    places = locations()
    resolved = _resolved()
    if resolved.system:
        print(f"{resolved.system.path} is valid.")
    print(
        f"{places.policy} is valid." if places.policy.exists() else "No policy file yet; the defaults apply."
    )
    if overruled := [key for layer, key in resolved.ignored if layer.scope == "user"]:
        reason = f"{resolved.system.path} overrules" if resolved.system else "Only a system policy can give"
        print(f"{reason} these: {', '.join(overruled)}.")
    for file in project_files(os.getcwd()):
        ignored = [key for layer, key in resolved.ignored if layer.path == file]
        note = f" A project can only tighten, so these are ignored: {', '.join(ignored)}." if ignored else ""
        print(printable(f"{file} is valid.{note}"))


def _resolved() -> Resolved:
    return policies(locations()).resolve(os.getcwd()).sound()


def _origins(resolved: Resolved) -> Iterator[tuple[str, str]]:
    for key in given_keys(_values(resolved.policy), resolved.policy):
        layers = resolved.origins.get(key, ())
        yield key, " and ".join(f"{layer.scope}: {layer.path}" for layer in layers) or "default"


def _values(policy: Policy) -> Any:
    return msgspec.json.decode(msgspec.json.encode(policy))


def _without_unset(value: Any) -> Any:
    """TOML has no null."""
    if isinstance(value, dict):
        return {key: _without_unset(item) for key, item in value.items() if item is not None}
    return [_without_unset(item) for item in value] if isinstance(value, list) else value


def _steps(key: str) -> list[str]:
    steps = keys.split(key)
    if keys.kind_at(steps) is None:
        raise SentinelError(keys.unknown(steps))
    return steps


def _parse_value(text: str, kind: inspect.Type | None) -> Any:
    if isinstance(kind, inspect.StrType) and not text.startswith(('"', "'")):
        return text
    if isinstance(kind, inspect.CollectionType) and not text.lstrip().startswith("["):
        return [item.strip() for item in text.split(",") if item.strip()]
    try:
        return tomllib.loads(f"value = {text.lower() if isinstance(kind, inspect.BoolType) else text}")[
            "value"
        ]
    except tomllib.TOMLDecodeError:
        return text
