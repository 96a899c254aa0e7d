"""A TOML file's bytes, its value, and the edits that give it another value."""

import tomllib
from typing import Any

import tomlkit

from installers.editors.document import BOM, same
from installers.editors.tree import ConfigError, newline_of, too_deep


class TomlDocument:
    def __init__(self, data: bytes) -> None:
        try:
            text = data.decode()
            self.bom = BOM if text.startswith(BOM) else ""
            self._text = text.removeprefix(BOM)
            self.value: dict[str, Any] = tomllib.loads(self._text)
        except UnicodeDecodeError:
            raise ConfigError("is not saved as UTF-8") from None
        except tomllib.TOMLDecodeError as error:
            raise ConfigError(f"is not valid TOML ({error})") from None
        except RecursionError:
            raise too_deep() from None

    def with_value(self, wanted: dict[str, Any]) -> bytes:
        """The result is parsed again, and refused unless it means exactly what was wanted."""
        if same(self.value, wanted):
            return (self.bom + self._text).encode()
        try:
            document = tomlkit.parse(self._text.replace("\r\n", "\n"))
            _edit(document, self.value, wanted)
            text = document.as_string().replace("\n", newline_of(self._text))
            if same(tomllib.loads(text), wanted):
                return (self.bom + text).encode()
        except (ValueError, tomlkit.exceptions.TOMLKitError):
            pass
        raise ConfigError("is laid out in a way that Sentinel cannot edit without changing other settings")


def _edit(table: Any, old: dict[str, Any], new: dict[str, Any]) -> None:
    for key in old.keys() - new.keys():
        del table[key]
    for key, value in new.items():
        if isinstance(value, dict) and isinstance(old.get(key), dict):
            _edit(table[key], old[key], value)
        elif key not in old or not same(old[key], value):
            table[key] = value
