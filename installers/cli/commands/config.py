"""`sentinel config`."""

import json
import os
import shlex
import tomllib
from typing import Annotated, Any

import msgspec
import typer
from msgspec import inspect

from installers.cli.common import JsonOption, current_policy, locations, policies
from sentinel_core.errors import PolicyError, SentinelError
from sentinel_core.policy import keys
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
    """Print the policy with every default filled in."""
    import tomlkit

    values = _values()
    print(json.dumps(values) if as_json else tomlkit.dumps(_without_unset(values)).rstrip())


@app.command()
def get(key: Key, as_json: JsonOption = False) -> None:
    """Print one value."""
    value = _values()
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
    try:
        value = _values()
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
    resolved = policies(places).resolve(os.getcwd()).sound()
    print(
        f"{places.policy} is valid." if places.policy.exists() else "No policy file yet; the defaults apply."
    )
    for file in project_files(os.getcwd()):
        ignored = [key for layer, key in resolved.ignored if layer.path == file]
        note = f" A project can only tighten, so these are ignored: {', '.join(ignored)}." if ignored else ""
        print(printable(f"{file} is valid.{note}"))


def _values() -> Any:
    return msgspec.json.decode(msgspec.json.encode(current_policy(locations())))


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
