"""A config file's bytes, its value, and the smallest edits that give it another value."""

from collections.abc import Iterator
from typing import Any

from installers.editors.json_syntax import JsonSyntax
from installers.editors.tree import ConfigError, Key, Node, Syntax, too_deep
from installers.editors.yaml_syntax import YamlSyntax

BOM = "\ufeff"
_ABSENT: Any = object()


class Document:
    def __init__(self, data: bytes, syntax: str) -> None:
        try:
            text = data.decode()
        except UnicodeDecodeError:
            raise ConfigError("is not saved as UTF-8") from None
        self.bom = BOM if text.startswith(BOM) else ""
        self._syntax: Syntax = YamlSyntax() if syntax == "yaml" else JsonSyntax(syntax)
        self._text = text.removeprefix(BOM)
        self.value, self._root = self._parse(self._text)

    def with_value(self, wanted: dict[str, Any]) -> bytes:
        """The result is parsed again, and refused unless it means exactly what was wanted."""
        text, value, root = self._text, self.value, self._root
        try:
            for path, new in list(_differences(value, wanted, ())):
                if root is None:
                    text = self._syntax.start(text, {str(path[0]): new})
                else:
                    text = self._edit(text, root, path, new, wanted)
                value, root = self._parse(text)
            if same(value, wanted):
                return (self.bom + text).encode()
        except (ConfigError, UnicodeEncodeError):
            pass
        if "\r" in self._text.replace("\r\n", ""):
            raise ConfigError("has lines that end in a bare carriage return, not in LF or CRLF")
        raise ConfigError("is laid out in a way that Sentinel cannot edit without changing other settings")

    def _parse(self, text: str) -> tuple[dict[str, Any], Node | None]:
        try:
            value, root = self._syntax.parse(text)
        except RecursionError:
            raise too_deep() from None
        if root is None:
            return {}, None
        if not isinstance(value, dict):
            raise ConfigError("does not hold an object of settings")
        return value, root

    def _edit(self, text: str, parent: Node, path: tuple[Key, ...], new: Any, wanted: Any) -> str:
        key, rest = path[0], path[1:]
        member = next((each for each in parent.members if each.key == key), None)
        if not rest and new is not _ABSENT:
            if member is None:
                return self._syntax.append(text, parent, key, new)
            return self._syntax.replace(text, parent, member, new)
        if member is None:
            # The value comes from a YAML merge key, and a key of its own overrides that.
            return self._syntax.append(text, parent, key, wanted[key]) if rest else text
        if not rest:
            return self._syntax.remove(text, parent, member)
        inner = member.value
        # A YAML alias has no members to edit, and a block cannot be written without any.
        if inner.kind == "scalar" or (inner.block and not wanted[key]):
            return self._syntax.replace(text, parent, member, wanted[key])
        return self._edit(text, inner, rest, new, wanted[key])


def same(one: Any, other: Any) -> bool:
    """Unlike `==`, tells `true` from `1` and takes NaN for itself."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(same(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(same, one, other))
    return type(one) is type(other) and (one == other or repr(one) == repr(other))


def _differences(old: Any, new: Any, path: tuple[Key, ...]) -> Iterator[tuple[tuple[Key, ...], Any]]:
    """Each path holds once the edits before it are made."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in new.items():
            yield from _differences(old.get(key, _ABSENT), value, (*path, key))
        yield from (((*path, key), _ABSENT) for key in old if key not in new)
    elif isinstance(old, list) and isinstance(new, list):
        surplus, index = len(old) - len(new), 0
        for item in old:
            if surplus > 0 and not (index < len(new) and same(item, new[index])):
                surplus -= 1
                yield (*path, index), _ABSENT
            else:
                yield from _differences(item, new[index], (*path, index))
                index += 1
        yield from (((*path, added), new[added]) for added in range(index, len(new)))
    elif old is _ABSENT or not same(old, new):
        yield path, new
